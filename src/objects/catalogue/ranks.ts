import type { Interval } from "../../core/estimates.ts";
import type { Leaderboard } from "../../core/wire.ts";

type Entry = Omit<Leaderboard["boards"][number]["entries"][number], "rank_range">;

/** The interval of `ranked_score`, in which failed episodes are 0. */
function rankedInterval({ ci95, finished, abandoned, failed }: Entry): Interval {
  const scoredShare = (finished + abandoned) / (finished + abandoned + failed);
  return ci95 ? [ci95[0] * scoredShare, ci95[1] * scoredShare] : [0, 1];
}

/** Two runs are told apart only if their intervals do not overlap. */
export function withRankRanges(entries: Entry[]): (Entry & { rank_range: [number, number] })[] {
  const intervals = entries.map(rankedInterval);
  return entries.map((entry) => {
    const [low, high] = rankedInterval(entry);
    const above = intervals.filter(([otherLow]) => otherLow > high).length;
    const below = intervals.filter(([, otherHigh]) => otherHigh < low).length;
    return { ...entry, rank_range: [1 + above, entries.length - below] };
  });
}
