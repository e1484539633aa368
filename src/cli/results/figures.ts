import type { Leaderboard, PairedFigures, RunSummary } from "../../client/index.ts";
import type { Usage } from "../../core/outside/calls.ts";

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

/** Marks a figure that rests on an agent key's word. */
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

/** Whether b is told apart from a, and which way. */
export function verdictOf(figures: PairedFigures, level = SIGNIFICANCE): "better" | "worse" | undefined {
  const { p_value, difference } = figures;
  if (p_value === null || !difference || p_value >= level) return undefined;
  return difference > 0 ? "better" : "worse";
}
