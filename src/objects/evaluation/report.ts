import pMap from "p-map";
import { GymError } from "../../core/errors.ts";
import { shortfallOf } from "../../core/shortfall.ts";
import { reportedUsage, sumUsage } from "../../core/usage.ts";
import type { Evaluation, RunSummary } from "../../core/wire.ts";
import { openLanes } from "../../engine/pace.ts";
import type { Schedule } from "../../engine/schedule.ts";
import { warningsOf } from "../../engine/tally.ts";
import type { Bindings } from "../bindings.ts";
import { CALLS_AT_ONCE } from "../rpc.ts";
import { runStub } from "../run/stub.ts";
import type { EvaluationSettings } from "./settings.ts";
import type { Outcome } from "./store.ts";

const NO_USAGE = { input_tokens: 0, output_tokens: 0, reasoning_tokens: 0, usd: 0 };

/** The report without its runs' summaries. The caller reads those, so that the evaluation never waits for a run. */
export type OwnReport = Omit<Evaluation, "runs" | "judge_usage"> & { run_ids: string[] };

export function ownReport(
  evaluation_id: string,
  { choices, runs, created_at }: EvaluationSettings,
  { state, total, busyLanes }: Schedule,
  outcome: Outcome | undefined,
): OwnReport {
  // It is paused once the calls in flight have returned, and complete once its runs have every episode.
  const isPaused = !outcome && busyLanes.length === 0;
  const hasEnded = outcome && (outcome.isClosed || outcome.status === "cancelled");
  return {
    evaluation_id,
    status: hasEnded ? outcome.status : isPaused ? "paused" : "running",
    reason: outcome ? undefined : state.stopped,
    ...choices,
    created_at: new Date(created_at).toISOString(),
    concurrency: state.pace.most,
    budget: state.budget,
    progress: {
      episodes: total,
      ended: state.ended,
      playing: busyLanes.length,
      set_aside: state.aside.length,
      concurrency: openLanes(state.pace),
    },
    usage: reportedUsage(state.tally.usage) ?? { ...NO_USAGE, usd: state.tally.replies > 0 ? null : 0 },
    warnings: warningsOf(state.tally),
    errors: state.errors.map(([message, count]) => ({ message, count })),
    run_ids: runs.map(({ run_id }) => run_id),
  };
}

/** For a run that somebody has deleted. */
export function ignoreMissing(error: unknown): undefined {
  if (error instanceof GymError && error.code === "not_found") return undefined;
  throw error;
}

/** Episodes may have failed, and a run may have been closed by its own route. */
function shortfallsOf(runs: RunSummary[]): string[] {
  return runs.flatMap((run) => {
    const shortfall = shortfallOf(run);
    return shortfall ? [`In the run of ${run.env}, ${shortfall}`] : [];
  });
}

export async function withRuns(bindings: Bindings, { run_ids, ...own }: OwnReport): Promise<Evaluation> {
  const read = (id: string): Promise<RunSummary | undefined> =>
    runStub(bindings, id).summary().catch(ignoreMissing);
  const runs = (await pMap(run_ids, read, { concurrency: CALLS_AT_ONCE })).filter((run) => run !== undefined);
  const warnings = [
    ...own.warnings,
    ...(own.status === "complete" ? shortfallsOf(runs) : []),
    ...(runs.length < run_ids.length ? [`${run_ids.length - runs.length} of its runs were deleted`] : []),
  ];
  const judge_usage = reportedUsage(sumUsage(runs.map((run) => run.judge_usage)));
  return { ...own, warnings, judge_usage, runs };
}
