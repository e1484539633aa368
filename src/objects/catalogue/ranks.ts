import type { Interval } from "../../core/estimates.ts";
import { rankedInterval } from "../../core/shortfall.ts";
import type { Leaderboard } from "../../core/wire.ts";

type Entry = Omit<Leaderboard["boards"][number]["entries"][number], "rank_range">;

function intervalOf(entry: Entry): Interval {
  return rankedInterval(entry) ?? [0, 1];
}

/** Two runs are told apart only if their intervals do not overlap. */
export function withRankRanges(entries: Entry[]): (Entry & { rank_range: [number, number] })[] {
  const intervals = entries.map(intervalOf);
  return entries.map((entry) => {
    const [low, high] = intervalOf(entry);
    const above = intervals.filter(([otherLow]) => otherLow > high).length;
    const below = intervals.filter(([, otherHigh]) => otherHigh < low).length;
    return { ...entry, rank_range: [1 + above, entries.length - below] };
  });
}
