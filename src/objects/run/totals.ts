import type { Environment } from "../../core/environment.ts";
import { outcomeOf } from "../../core/episode.ts";
import { meanOf } from "../../core/estimates.ts";
import type { JsonObject } from "../../core/json.ts";
import { describeWindow, normalizeReturn, type Recent, slideWindow } from "../../core/normalizer.ts";
import { addReplyCounts, type ReplyCounts, reportReplies } from "../../core/reply-counts.ts";
import {
  addEpisode,
  emptyTotals,
  type ItemTotals,
  reportTotals,
  type Totals,
} from "../../core/run-totals.ts";
import { reportedUsage } from "../../core/usage.ts";
import type { RunEpisode, RunSummary } from "../../core/wire.ts";
import { logError } from "../log.ts";
import type { RunCounters } from "./counters.ts";
import { countedVerdict, type Delivery } from "./delivery.ts";
import type { RunSettings } from "./settings.ts";

/** The sums over the episodes that a run has received. Its size does not grow with them. */
export interface RunTotals {
  finished: number;
  abandoned: number;
  failed: number;
  totals: Totals;
  /** Sums over finished and abandoned episodes alike. */
  settled: { score: number; return: number };
  /** Of all ended episodes, and of those that are in the mean. */
  replies?: ReplyCounts;
  scoredReplies?: ReplyCounts;
  /** In a regrade, the abandoned episodes that could not be followed. They are in the mean, as 0. */
  unfollowed?: number;
  window: Recent[];
  tally?: unknown;
  history?: unknown;
  /** The environment's report, kept so that the run can be read after the environment has changed. */
  metrics: JsonObject;
  /** Some episodes arrived under another revision of the environment than the run's. */
  mixed_revisions?: boolean;
}

export function emptyRunTotals(env: Environment): RunTotals {
  const tally = env.statistics?.empty();
  return {
    finished: 0,
    abandoned: 0,
    failed: 0,
    totals: emptyTotals(),
    settled: { score: 0, return: 0 },
    window: [],
    tally,
    history: env.history?.empty(),
    metrics: env.statistics?.report(tally) ?? {},
  };
}

/** A fault in the environment's own code must not stop the run from admitting and counting. */
export function loggingFaults(work: () => void): void {
  try {
    work();
  } catch (error) {
    logError("environment_failed", error);
  }
}

export function listedReplies(
  replies?: ReplyCounts,
): Pick<RunEpisode, "turns" | "unreadable" | "cut_off" | "context_overflow" | "usage" | "judge_usage"> {
  return {
    turns: replies?.turns ?? null,
    unreadable: replies?.unreadable ?? null,
    cut_off: replies?.with_finish_reason ? replies.cut_off : null,
    context_overflow: Boolean(replies?.context_overflows),
    usage: reportedUsage(replies?.usage ?? null),
    judge_usage: reportedUsage(replies?.judge_usage ?? null),
  };
}

/** Counts one episode into `runTotals` and `item`, and returns its line in the run's list. */
export function countEpisode(
  env: Environment | undefined,
  sealed: boolean,
  runTotals: RunTotals,
  item: ItemTotals,
  delivery: Delivery,
): RunEpisode {
  const { number, episode_id, task_id, level, item_id, seed, tags, step_count, replies, unfollowed } =
    delivery;
  // Left out of the mean, overflows would flatter a model that talks until its context is full.
  const abandoned = delivery.settled && !replies?.context_overflows;
  const verdict = countedVerdict(delivery, sealed);
  const now = Date.now();
  const status = !verdict ? "failed" : abandoned ? "abandoned" : "finished";
  runTotals[status] += 1;
  if (replies) runTotals.replies = addReplyCounts(runTotals.replies, replies);
  const listed: RunEpisode = {
    number,
    episode_id,
    status,
    task_id,
    level,
    item_id,
    bank: delivery.bank,
    seed,
    tags,
    step_count,
    score: verdict?.score ?? null,
    passed: verdict?.passed ?? null,
    return: verdict?.return ?? null,
    normalized_return: null,
    ...listedReplies(replies),
    unfollowed,
    facts: verdict?.facts,
    ended_at: new Date(now).toISOString(),
  };
  if (!verdict || task_id === null) return listed;
  runTotals.settled.score += verdict.score;
  runTotals.settled.return += verdict.return;
  if (unfollowed) runTotals.unfollowed = (runTotals.unfollowed ?? 0) + 1;
  else if (abandoned && !sealed) return listed;
  if (replies) runTotals.scoredReplies = addReplyCounts(runTotals.scoredReplies, replies);

  const { score, passed } = verdict;
  addEpisode(runTotals.totals, item, {
    number,
    task_id,
    level,
    tags,
    score,
    passed,
    return: verdict.return,
    at: now,
  });
  const recent = { number, return: verdict.return, length: step_count };
  runTotals.window = slideWindow(runTotals.window, recent);
  const outcome = outcomeOf({ task_id, rules: delivery.rules }, verdict);
  if (outcome) {
    loggingFaults(() => {
      runTotals.tally = env?.statistics ? env.statistics.add(runTotals.tally, outcome) : runTotals.tally;
      runTotals.history = env?.history ? env.history.add(runTotals.history, outcome) : runTotals.history;
    });
  }
  return { ...listed, normalized_return: normalizeReturn(runTotals.window, recent) };
}

export function pendingCount({ begun }: RunCounters, { finished, abandoned, failed }: RunTotals): number {
  return begun - finished - abandoned - failed;
}

export function summaryOf(
  run_id: string,
  settings: RunSettings,
  counters: RunCounters,
  runTotals: RunTotals,
): RunSummary {
  const { env, env_version, revision, name, model, sealed, episodes, reset } = settings;
  const { finished, abandoned, failed, settled } = runTotals;
  const pending = pendingCount(counters, runTotals);
  const figures = reportTotals(runTotals.totals);
  const unended = counters.regrade ? "open" : "closing";
  const ended = counters.closed ? (pending > 0 ? unended : "closed") : "open";
  return {
    run_id,
    env,
    env_version,
    revision,
    mixed_revisions: runTotals.mixed_revisions ?? false,
    name,
    model,
    system: settings.system ?? null,
    sampling: settings.sampling ?? null,
    sealed,
    locked: sealed || settings.locked === true,
    episodes,
    epochs: settings.epochs ?? 1,
    tasks: settings.tasks ?? null,
    reset,
    created_at: new Date(settings.created_at).toISOString(),
    status: counters.begun === episodes && pending === 0 ? "complete" : ended,
    finished,
    pending,
    abandoned,
    failed,
    ...figures,
    ...reportReplies(runTotals.replies, runTotals.scoredReplies, figures.count),
    with_abandoned: {
      mean_score: meanOf({ count: finished + abandoned, sum: settled.score }),
      mean_return: meanOf({ count: finished + abandoned, sum: settled.return }),
    },
    regrade: settings.regrade && {
      of: settings.regrade.of,
      endpoints: settings.regrade.endpoints,
      unfollowed: runTotals.unfollowed ?? 0,
      asked: counters.regrade?.asked ?? 0,
      error: counters.regrade?.error,
    },
    normalizer: describeWindow(runTotals.window),
    metrics: runTotals.metrics,
  };
}
