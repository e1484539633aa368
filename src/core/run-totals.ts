import {
  addValue,
  boundedIntervalOf,
  type ClusteredSums,
  emptySums,
  type Interval,
  intervalOf,
  meanOf,
  mergeSums,
  passAtK,
  passHatK,
  reported,
  spanning,
} from "./estimates.ts";
import { fitLevel50, type LevelRecord, type Skill, skillAfter } from "./level-fit.ts";
import type { Figures, RunSummary } from "./wire.ts";

const KS = [1, 2, 4, 5, 8, 10, 16, 32, 64, 128, 256];
/** pass^k falls fast, so papers give it for every small k. */
const HAT_KS = [1, 2, 3, 4, 5, 6, 7, 8, 10, 16, 32, 64, 128, 256];
const MAX_TAGS = 200;
const CURVE_POINTS = 64;
const HISTOGRAM_BINS = 10;
const ALL = "all";
const TASK = "task:";
const TAG = "tag:";
const LEVEL = "level:";
const SCORE_RANGE: Interval = [0, 1];
/** Returns have no stated bounds. These are assumed, or the lowest and highest seen if those lie outside. */
const USUAL_RETURNS: Interval = [-1, 1];

interface Slice {
  score: ClusteredSums;
  return: ClusteredSums;
  passes: number;
}

interface Point extends Slice {
  at: number;
}

/** A run's figures, of a size that does not grow with the run. */
export interface Totals {
  /** By `all`, `task:…`, `level:…` or `tag:…`; the prefix also keeps a tag from naming an object's own member. */
  slices: Record<string, Slice>;
  tags: number;
  moreTags: boolean;
  /** For each of KS: the items with that many tries, and the sum of their estimates. */
  passAt: { count: number; sum: number }[];
  /** The same for HAT_KS, as far as any item has been tried. */
  passHat: { count: number; sum: number }[];
  histogram: number[];
  pointWidth: number;
  curve: (Point | null)[];
  /** Once an episode with a level has ended. */
  skill?: Skill;
}

/** One item's share of each slice. */
export type ItemTotals = Record<string, { count: number; score: number; return: number; passes: number }>;

export interface Scored {
  number: number;
  task_id: string;
  level?: number;
  tags: readonly string[];
  score: number;
  return: number;
  passed: boolean;
  at: number;
}

function emptySlice(): Slice {
  return { score: emptySums(), return: emptySums(), passes: 0 };
}

export function emptyTotals(): Totals {
  return {
    slices: {},
    tags: 0,
    moreTags: false,
    passAt: KS.map(() => ({ count: 0, sum: 0 })),
    passHat: [],
    histogram: Array(HISTOGRAM_BINS).fill(0),
    pointWidth: 1,
    curve: [],
  };
}

/** Whether the tag has a slice, or can still get one. Only the first MAX_TAGS tags do. */
function reserveTag(totals: Totals, key: string): boolean {
  if (totals.slices[key]) return true;
  if (totals.tags === MAX_TAGS) totals.moreTags = true;
  else totals.tags += 1;
  return !totals.moreTags;
}

/** Adds one item's estimates to the totals, or with `sign` −1 takes them out. */
function addPassAtK(totals: Totals, tries: number, passes: number, sign: 1 | -1): void {
  for (const [index, estimates] of totals.passAt.entries()) {
    const k = KS[index] as number;
    if (k > tries) return;
    estimates.count += sign;
    estimates.sum += sign * passAtK(tries, passes, k);
  }
}

export function addPassHatK({ passHat }: Totals, tries: number, passes: number, sign: 1 | -1): void {
  for (const [index, k] of HAT_KS.filter((each) => each <= tries).entries()) {
    const { count, sum } = passHat[index] ?? { count: 0, sum: 0 };
    passHat[index] = { count: count + sign, sum: sum + sign * passHatK(tries, passes, k) };
  }
}

function mergePoints(a: Point | null = null, b: Point | null = null): Point | null {
  if (!a || !b) return a ?? b;
  return {
    score: mergeSums(a.score, b.score),
    return: mergeSums(a.return, b.return),
    passes: a.passes + b.passes,
    at: Math.max(a.at, b.at),
  };
}

function addToCurve(totals: Totals, episode: Scored): void {
  while (episode.number >= totals.pointWidth * CURVE_POINTS) {
    const { curve } = totals;
    totals.curve = Array.from({ length: CURVE_POINTS / 2 }, (_, index) =>
      mergePoints(curve[2 * index], curve[2 * index + 1]),
    );
    totals.pointWidth *= 2;
  }
  const point: Point = { ...emptySlice(), passes: Number(episode.passed), at: episode.at };
  addValue(point.score, episode.score);
  addValue(point.return, episode.return);
  const index = Math.floor(episode.number / totals.pointWidth);
  totals.curve[index] = mergePoints(totals.curve[index], point);
}

/** Changes `totals`, and `item`, which holds the earlier episodes on the same item. */
export function addEpisode(totals: Totals, item: ItemTotals, episode: Scored): void {
  const passes = Number(episode.passed);
  const tagKeys = [...new Set(episode.tags)].map((tag) => TAG + tag).filter((key) => reserveTag(totals, key));
  const earlier = item[ALL] ?? { count: 0, passes: 0 };
  const { level } = episode;
  if (level !== undefined) {
    // Further tries of one item say little more about the agent's skill, so each weighs less.
    totals.skill = skillAfter(totals.skill, level, episode.passed, 1 / (1 + earlier.count));
  }
  const levelKeys = level === undefined ? [] : [LEVEL + level];
  for (const key of [ALL, TASK + episode.task_id, ...levelKeys, ...tagKeys]) {
    const slice = totals.slices[key] ?? emptySlice();
    const before = item[key] ?? { count: 0, score: 0, return: 0, passes: 0 };
    addValue(slice.score, episode.score, { count: before.count, sum: before.score });
    addValue(slice.return, episode.return, { count: before.count, sum: before.return });
    slice.passes += passes;
    totals.slices[key] = slice;
    item[key] = {
      count: before.count + 1,
      score: before.score + episode.score,
      return: before.return + episode.return,
      passes: before.passes + passes,
    };
  }
  // The item's estimates from its earlier tries give way to those from all its tries.
  for (const add of [addPassAtK, addPassHatK]) {
    add(totals, earlier.count, earlier.passes, -1);
    add(totals, earlier.count + 1, earlier.passes + passes, 1);
  }
  const bin = Math.min(HISTOGRAM_BINS - 1, Math.floor(episode.score * HISTOGRAM_BINS));
  totals.histogram[bin] = (totals.histogram[bin] ?? 0) + 1;
  addToCurve(totals, episode);
}

function figuresOf(slice: Slice): Figures {
  const returns = slice.return.range;
  return {
    count: slice.score.count,
    items: slice.score.clusters,
    mean_score: meanOf(slice.score),
    ci95: boundedIntervalOf(slice.score, SCORE_RANGE),
    mean_return: meanOf(slice.return),
    return_ci95: returns
      ? boundedIntervalOf(slice.return, spanning(returns, USUAL_RETURNS))
      : intervalOf(slice.return),
    pass_rate: meanOf({ count: slice.score.count, sum: slice.passes }),
  };
}

function slicesUnder(totals: Totals, prefix: string): [string, Figures][] {
  return Object.entries(totals.slices)
    .filter(([key]) => key.startsWith(prefix))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, slice]) => [key.slice(prefix.length), figuresOf(slice)]);
}

export function passRatesByTask(totals: Totals): Map<string, number> {
  const tasks = Object.entries(totals.slices).filter(([key]) => key.startsWith(TASK));
  return new Map(tasks.map(([key, { passes, score }]) => [key.slice(TASK.length), passes / score.count]));
}

function levelRecords(byLevel: [string, Figures][]): LevelRecord[] {
  return byLevel.map(([level, { items, pass_rate }]) => ({
    level: Number(level),
    count: items,
    passes: items * (pass_rate ?? 0),
  }));
}

function meansByK(ks: number[], estimates: Totals["passAt"]): Record<string, number> {
  return Object.fromEntries(
    estimates.flatMap(({ count, sum }, index) => (count > 0 ? [[ks[index], reported(sum / count)]] : [])),
  );
}

type Report = Figures &
  Pick<
    RunSummary,
    | "pass_at_k"
    | "pass_hat_k"
    | "by_task"
    | "by_level"
    | "level_50"
    | "by_tag"
    | "more_tags"
    | "score_histogram"
    | "curve"
  >;

export function reportTotals(totals: Totals): Report {
  const { pointWidth } = totals;
  const byLevel = slicesUnder(totals, LEVEL);
  return {
    ...figuresOf(totals.slices[ALL] ?? emptySlice()),
    pass_at_k: meansByK(KS, totals.passAt),
    pass_hat_k: meansByK(HAT_KS, totals.passHat),
    by_task: Object.fromEntries(slicesUnder(totals, TASK)),
    by_level: Object.fromEntries(byLevel),
    level_50: fitLevel50(levelRecords(byLevel)),
    by_tag: Object.fromEntries(slicesUnder(totals, TAG)),
    more_tags: totals.moreTags,
    score_histogram: totals.histogram,
    curve: totals.curve.flatMap((point, index) => {
      if (!point) return [];
      const { items: _items, ...figures } = figuresOf(point);
      const first = index * pointWidth;
      return [{ ...figures, first, last: first + pointWidth - 1, at: point.at }];
    }),
  };
}
