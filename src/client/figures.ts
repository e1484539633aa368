// How the command line and the console word a run's figures.
import { unendedIn } from "../core/shortfall.ts";
import type { Leaderboard, Level50, PairedFigures, RunSummary, Usage } from "./types.ts";

export { rankedInterval } from "../core/shortfall.ts";

export const SIGNIFICANCE = 0.05;
const SHORT_ID_CHARS = 12;

/** A table as text, for the terminal, Markdown and HTML alike. */
export interface Table {
  header: string[];
  rows: string[][];
}

export function signed(value: number | null): string {
  return value === null ? "-" : `${value > 0 ? "+" : ""}${value.toFixed(3)}`;
}

export function percent(share: number | null | undefined): string {
  if (share == null) return "-";
  // Rounding must not turn a few into none, or nearly all into all.
  if (share > 0 && share < 0.001) return "<0.1%";
  return share > 0.999 && share < 1 ? ">99.9%" : `${(share * 100).toFixed(1)}%`;
}

export function pValue(p: number | null): string {
  return p === null ? "-" : p < 0.001 ? p.toExponential(1) : p.toFixed(3);
}

export function tokens(usage: Usage | null | undefined): string {
  return usage ? (usage.input_tokens + usage.output_tokens).toLocaleString("en") : "-";
}

export function dollars(usage: Usage | null | undefined): string {
  const usd = usage?.usd;
  return usd == null ? "-" : `$${usd >= 1 || usd === 0 ? usd.toFixed(2) : usd.toPrecision(2)}`;
}

/** Marks a figure that an agent key reported, and that the server could not check. */
export function claimed(figure: string, isClaimed: boolean): string {
  return isClaimed && figure !== "-" ? `${figure} (claimed)` : figure;
}

export function rankOf({ rank, rank_range }: Leaderboard["boards"][number]["entries"][number]): string {
  // A server of release 0.1.0 gives no range.
  const [best, worst] = rank_range ?? [rank, rank];
  return best === worst ? `${rank}` : `${rank} (${best}–${worst})`;
}

export function labelOf({ run_id, name, model, regrade }: RunSummary): string {
  const words = [...new Set([model, name, regrade && "regraded"])].filter(Boolean);
  return words.length > 0 ? words.join(", ") : shortId(run_id);
}

export function shortId(runId: string): string {
  return runId.slice(0, SHORT_ID_CHARS);
}

/** Whether b is significantly better or worse than a. */
export function verdictOf(figures: PairedFigures, level = SIGNIFICANCE): "better" | "worse" | undefined {
  const { p_value, difference } = figures;
  if (p_value === null || !difference || p_value >= level) return undefined;
  return difference > 0 ? "better" : "worse";
}

export function describeLevel50({ level, bound, ci95: [low, high] }: Level50): string {
  const ends = [low !== null && `from ${low}`, high !== null && `up to ${high}`].filter(Boolean);
  const interval = `(95%: ${ends.join(" ") || "any level"})`;
  return bound
    ? `The level at which half would pass is ${bound} ${level} ${interval}`
    : `Half the episodes pass at level ${level} ${interval}`;
}

/** What a reader must know before quoting a run's figures. */
export function caveatsOf(run: RunSummary): string[] {
  const { finished, abandoned, failed, context_overflows, usage_share } = run;
  const unended = unendedIn(run);
  const unfollowed = run.regrade?.unfollowed ?? 0;
  const leftOut = finished + abandoned - run.count;
  const repeats = run.locked && !run.sealed && run.reset.bank ? run.count - run.items * run.epochs : 0;
  return [
    unended > 0 && `Episodes that have not ended: ${unended}`,
    leftOut > 0 &&
      `Abandoned, and left out: ${leftOut}; with them the score is ${run.with_abandoned.mean_score?.toFixed(3)}`,
    abandoned > leftOut + unfollowed && `Abandoned, and scored 0: ${abandoned - leftOut - unfollowed}`,
    unfollowed > 0 && `Could not be followed in the regrade, and scored 0: ${unfollowed}`,
    failed > 0 && `Failed, on the server or at the endpoint, and left out: ${failed}`,
    repeats > 0 && `Extra plays of items, since the bank has fewer than were asked for: ${repeats}`,
    context_overflows > 0 && `Ended by a full context: ${context_overflows}`,
    run.mixed_revisions && "Its episodes are of more than one revision of the environment",
    run.usage !== null &&
      (usage_share ?? 1) < 1 &&
      `Tokens and cost cover ${percent(usage_share)} of the turns`,
  ].filter((caveat) => caveat !== false);
}
