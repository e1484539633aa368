// What a run's score leaves out.
import type { Interval } from "./estimates.ts";
import type { RunSummary } from "./wire.ts";

type Counts = Pick<RunSummary, "finished" | "abandoned" | "failed">;

/** With more failed episodes than this, a score says too little about the agent. */
const MAX_FAILED_SHARE = 0.1;

export function hasTooManyFailures({ finished, abandoned, failed }: Counts): boolean {
  return failed > MAX_FAILED_SHARE * (finished + abandoned + failed);
}

export function unendedIn({ episodes, pending, finished, abandoned, failed }: RunSummary): number {
  return Math.max(pending, (episodes ?? 0) - finished - abandoned - failed);
}

/** Why the run's score cannot stand for all its items, if it cannot. */
export function shortfallOf(run: RunSummary): string | undefined {
  const unended = unendedIn(run);
  const ofAll = `of ${run.finished + run.abandoned + run.failed + unended} episodes`;
  if (unended > 0) return `${unended} ${ofAll} have not ended`;
  return hasTooManyFailures(run) ? `${run.failed} ${ofAll} failed, and the score leaves them out` : undefined;
}

/** The interval of a leaderboard's `ranked_score`, in which failed episodes are 0. */
export function rankedInterval(entry: Counts & Pick<RunSummary, "ci95">): Interval | null {
  const { ci95, finished, abandoned, failed } = entry;
  const scoredShare = (finished + abandoned) / (finished + abandoned + failed);
  return ci95 && [ci95[0] * scoredShare, ci95[1] * scoredShare];
}
