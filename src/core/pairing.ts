import { addValue, boundedIntervalOf, emptySums, meanOf } from "./estimates.ts";
import { groupBy } from "./group-by.ts";
import { mean, sum } from "./numbers.ts";
import { signFlipTest, TIE } from "./sign-flip.ts";
import type { PairedFigures } from "./wire.ts";

const P_VALUE_DIGITS = 6;

/** An episode that has a score. It is a tuple to stay small, since a whole run's episodes are sent in one message. */
export type ScoredEpisode = [number: number, item: string, task_id: string, score: number];

/** What two runs did on one item under one task, each in the order that its episodes began. */
export interface Matchup {
  item: string;
  task_id: string;
  a: ScoredEpisode[];
  b: ScoredEpisode[];
}

export function meanScore(episodes: readonly ScoredEpisode[]): number {
  return mean(episodes.map(([, , , score]) => score));
}

export function matchupsOf(a: readonly ScoredEpisode[], b: readonly ScoredEpisode[]): Matchup[] {
  const keyOf = ([, item, task_id]: ScoredEpisode): string => JSON.stringify([item, task_id]);
  const ofB = groupBy(b, keyOf);
  return [...groupBy(a, keyOf)].flatMap(([key, episodes]) => {
    const [, item, task_id] = episodes[0];
    const others = ofB.get(key);
    return others ? [{ item, task_id, a: episodes, b: others }] : [];
  });
}

export function isUneven({ a, b }: Matchup): boolean {
  return a.length !== b.length;
}

function withEqualTries(matchup: Matchup): Matchup {
  const tries = Math.min(matchup.a.length, matchup.b.length);
  return { ...matchup, a: matchup.a.slice(0, tries), b: matchup.b.slice(0, tries) };
}

/** The matchups of each item. An item is one pair, however often and under however many tasks it was played. */
export function byItem(matchups: readonly Matchup[]): Matchup[][] {
  return [...groupBy(matchups, ({ item }) => item).values()];
}

export function scoreOf(side: "a" | "b", ofItem: readonly Matchup[]): number {
  return mean(ofItem.map((matchup) => meanScore(matchup[side])));
}

export function differenceOf(ofItem: readonly Matchup[]): number {
  const difference = scoreOf("b", ofItem) - scoreOf("a", ofItem);
  return Math.abs(difference) < TIE ? 0 : difference;
}

function pValueOf(items: readonly Matchup[][]): number {
  const withAllTries = signFlipTest(items.map(differenceOf));
  // The test assumes symmetric differences, but one try minus the mean of several is skewed even for equal
  // policies. So the difference must also be significant when both runs are cut to equally many tries.
  const withEquallyMany = items.some((ofItem) => ofItem.some(isUneven))
    ? signFlipTest(items.map((ofItem) => differenceOf(ofItem.map(withEqualTries))))
    : 0;
  return Number(Math.max(withAllTries, withEquallyMany).toPrecision(P_VALUE_DIGITS));
}

export function pairedFigures(matchups: readonly Matchup[]): PairedFigures {
  const items = byItem(matchups);
  const differences = items.map(differenceOf);
  const sums = emptySums();
  for (const difference of differences) addValue(sums, difference);
  const meanOfSide = (side: "a" | "b"): number | null =>
    meanOf({ count: items.length, sum: sum(items.map((ofItem) => scoreOf(side, ofItem))) });
  return {
    pairs: items.length,
    mean_a: meanOfSide("a"),
    mean_b: meanOfSide("b"),
    difference: meanOf(sums),
    ci95: boundedIntervalOf(sums, [-1, 1]),
    p_value: items.length > 0 ? pValueOf(items) : null,
    wins: differences.filter((difference) => difference > 0).length,
    losses: differences.filter((difference) => difference < 0).length,
    ties: differences.filter((difference) => difference === 0).length,
  };
}

export function figuresByTask(matchups: readonly Matchup[]): Record<string, PairedFigures> {
  const tasks = [...groupBy(matchups, ({ task_id }) => task_id)].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(tasks.map(([task_id, ofTask]) => [task_id, pairedFigures(ofTask)]));
}
