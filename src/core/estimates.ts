import { betaQuantile } from "./beta.ts";
import { round } from "./numbers.ts";

/** Sums taken in another order differ in the last bits; reported figures do not. */
const REPORTED_DECIMALS = 9;

const NORMAL_975 = 1.959963984540054;
/** Student's t at 97.5% for 1 to 12 degrees of freedom, where the series below is too coarse. */
const STUDENT_975 = [
  12.706204736, 4.30265273, 3.182446305, 2.776445105, 2.570581836, 2.446911851, 2.364624252, 2.306004135,
  2.262157163, 2.228138852, 2.20098516, 2.17881283,
];

/** The Cornish-Fisher series, Abramowitz and Stegun 26.7.5. */
export function studentCritical(freedom: number): number {
  const x = NORMAL_975;
  const terms = [
    x,
    (x ** 3 + x) / 4,
    (5 * x ** 5 + 16 * x ** 3 + 3 * x) / 96,
    (3 * x ** 7 + 19 * x ** 5 + 17 * x ** 3 - 15 * x) / 384,
    (79 * x ** 9 + 776 * x ** 7 + 1482 * x ** 5 - 1920 * x ** 3 - 945 * x) / 92160,
  ];
  return STUDENT_975[freedom - 1] ?? terms.reduce((total, term, power) => total + term / freedom ** power, 0);
}

export function reported(value: number): number {
  return round(value, REPORTED_DECIMALS);
}

/** The values of one cluster so far. */
export interface Cluster {
  count: number;
  sum: number;
}

/** All that a mean and its cluster-robust interval need, in constant space. */
export interface ClusteredSums extends Cluster {
  clusters: number;
  countSquares: number;
  sumSquares: number;
  countTimesSum: number;
  /** The lowest and highest value. Sums stored in format 1 have none. */
  range?: Interval;
}

export type Interval = [low: number, high: number];

export function emptySums(): ClusteredSums {
  return { count: 0, sum: 0, clusters: 0, countSquares: 0, sumSquares: 0, countTimesSum: 0 };
}

export function spanning(a: Interval, b: Interval): Interval {
  return [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
}

/** Adds a value to a cluster that held `before`; by default it is a cluster of its own. */
export function addValue(sums: ClusteredSums, value: number, before: Cluster = { count: 0, sum: 0 }): void {
  const count = before.count + 1;
  const sum = before.sum + value;
  if (sums.count === 0 || sums.range) sums.range = spanning(sums.range ?? [value, value], [value, value]);
  sums.count += 1;
  sums.sum += value;
  sums.clusters += before.count === 0 ? 1 : 0;
  sums.countSquares += count ** 2 - before.count ** 2;
  sums.sumSquares += sum ** 2 - before.sum ** 2;
  sums.countTimesSum += count * sum - before.count * before.sum;
}

/** Right only for sums that share no cluster. */
export function mergeSums(a: ClusteredSums, b: ClusteredSums): ClusteredSums {
  const merged = emptySums();
  for (const key of Object.keys(merged) as Exclude<keyof ClusteredSums, "range">[])
    merged[key] = a[key] + b[key];
  return { ...merged, range: a.range && b.range && spanning(a.range, b.range) };
}

export function meanOf({ count, sum }: Cluster): number | null {
  return count === 0 ? null : reported(sum / count);
}

/** Rounding leaves about this share of the squares behind when the true spread is nil. */
const CANCELLATION = 1e-13;

/** The sum over clusters of the squared distance from what this mean predicts. */
function spreadAround(sums: ClusteredSums, mean: number): number {
  const spread = sums.sumSquares - 2 * mean * sums.countTimesSum + mean ** 2 * sums.countSquares;
  return spread > CANCELLATION * sums.sumSquares ? spread : 0;
}

/** Student's t, for values with no known bounds. */
export function intervalOf(sums: ClusteredSums): Interval | null {
  const { count, clusters } = sums;
  if (clusters < 2) return null;
  const mean = sums.sum / count;
  const variance = (spreadAround(sums, mean) * clusters) / (clusters - 1);
  // Equal values give no estimate of the spread, and an interval of zero width would claim certainty.
  if (variance === 0) return null;
  const margin = (studentCritical(clusters - 1) * Math.sqrt(variance)) / count;
  return [reported(mean - margin), reported(mean + margin)];
}

const TAIL = 0.025;
/** A share of the range that only rounding can leave. */
const NEGLIGIBLE = 1e-12;

/** How far the mean's bound lies from `end` toward `otherEnd`, as a share of the way. */
function boundFrom(sums: ClusteredSums, end: number, otherEnd: number): number {
  // The weight of the unseen item: the mean size of the cluster that a value belongs to.
  const unseen = sums.countSquares / sums.count;
  const count = sums.count + unseen;
  const mean = (sums.sum + unseen * end) / count;
  const share = (mean - end) / (otherEnd - end);
  if (share < NEGLIGIBLE) return 0;
  const spread = spreadAround(sums, mean) + (unseen * (end - mean)) ** 2;
  // The effective number of clusters, which is lower when their sizes are unequal.
  const clusters = count / unseen;
  const variance = (spread / (count * (otherEnd - end)) ** 2) * (clusters / (clusters + 1));
  const size = Math.max((share * (1 - share)) / variance - 1, clusters);
  return betaQuantile(TAIL, share * size, (1 - share) * size);
}

/**
 * For values that lie within `range`. Each end allows for one more item, not yet seen, at that end of
 * the range (Gaffke's bound), through a beta distribution of the same mean and variance. So equal
 * values still give a width, and passes and failures alone give Clopper and Pearson's interval.
 */
export function boundedIntervalOf(sums: ClusteredSums, [low, high]: Interval): Interval | null {
  if (sums.clusters < 2) return null;
  const width = high - low;
  return [
    reported(low + width * boundFrom(sums, low, high)),
    reported(high - width * boundFrom(sums, high, low)),
  ];
}

/** The chance that `k` of an item's tries, drawn without replacement, include a pass. */
export function passAtK(tries: number, passes: number, k: number): number {
  let allFail = 1;
  for (let drawn = 0; drawn < k && allFail > 0; drawn++)
    allFail *= (tries - passes - drawn) / (tries - drawn);
  return 1 - allFail;
}

/** The chance that they all pass: pass^k. */
export function passHatK(tries: number, passes: number, k: number): number {
  return 1 - passAtK(tries, tries - passes, k);
}
