import { addValue, boundedIntervalOf, emptySums, meanOf } from "./estimates.ts";
import { signFlipTest, TIE } from "./sign-flip.ts";
import type { PairedFigures } from "./wire.ts";

const P_VALUE_DIGITS = 6;

/** An episode that has a score. Small, since all of a run's travel in one message. */
export type ScoredEpisode = [number: number, item: string, task_id: string, score: number];

/** What two runs did on one item under one task, each in the order that its episodes began. */
export interface Meeting {
  item: string;
  task_id: string;
  a: ScoredEpisode[];
  b: ScoredEpisode[];
}

function groupBy<T>(values: readonly T[], keyOf: (value: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const value of values) {
    const group = groups.get(keyOf(value)) ?? [];
    group.push(value);
    groups.set(keyOf(value), group);
  }
  return groups;
}

function mean(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0) / values.length;
}

export function meanScore(episodes: readonly ScoredEpisode[]): number {
  return mean(episodes.map(([, , , score]) => score));
}

export function meetingsOf(a: readonly ScoredEpisode[], b: readonly ScoredEpisode[]): Meeting[] {
  const keyOf = ([, item, task_id]: ScoredEpisode): string => JSON.stringify([item, task_id]);
  const ofB = groupBy(b, keyOf);
  return [...groupBy(a, keyOf)].flatMap(([key, episodes]) => {
    const [, item, task_id] = episodes[0] as ScoredEpisode;
    const others = ofB.get(key);
    return others ? [{ item, task_id, a: episodes, b: others }] : [];
  });
}

export function isUneven({ a, b }: Meeting): boolean {
  return a.length !== b.length;
}

function evened(meeting: Meeting): Meeting {
  const tries = Math.min(meeting.a.length, meeting.b.length);
  return { ...meeting, a: meeting.a.slice(0, tries), b: meeting.b.slice(0, tries) };
}

/** The meetings of each item. An item is one pair, however often and under however many tasks it was played. */
export function byItem(meetings: readonly Meeting[]): Meeting[][] {
  return [...groupBy(meetings, ({ item }) => item).values()];
}

export function scoreOf(side: "a" | "b", ofItem: readonly Meeting[]): number {
  return mean(ofItem.map((meeting) => meanScore(meeting[side])));
}

export function differenceOf(ofItem: readonly Meeting[]): number {
  const difference = scoreOf("b", ofItem) - scoreOf("a", ofItem);
  return Math.abs(difference) < TIE ? 0 : difference;
}

function pValueOf(items: readonly Meeting[][]): number {
  const ofAll = signFlipTest(items.map(differenceOf));
  // One try against the mean of several is lopsided even for equal policies, which the test would take
  // for a difference. So the difference must also show in equal numbers of tries.
  const ofEven = items.some((ofItem) => ofItem.some(isUneven))
    ? signFlipTest(items.map((ofItem) => differenceOf(ofItem.map(evened))))
    : 0;
  return Number(Math.max(ofAll, ofEven).toPrecision(P_VALUE_DIGITS));
}

export function pairedFigures(meetings: readonly Meeting[]): PairedFigures {
  const items = byItem(meetings);
  const differences = items.map(differenceOf);
  const sums = emptySums();
  for (const difference of differences) addValue(sums, difference);
  const meanOfSide = (side: "a" | "b"): number | null =>
    meanOf({ count: items.length, sum: items.reduce((total, ofItem) => total + scoreOf(side, ofItem), 0) });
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

export function figuresByTask(meetings: readonly Meeting[]): Record<string, PairedFigures> {
  const tasks = [...groupBy(meetings, ({ task_id }) => task_id)].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(tasks.map(([task_id, ofTask]) => [task_id, pairedFigures(ofTask)]));
}
