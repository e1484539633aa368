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
}

export function emptySums(): ClusteredSums {
  return { count: 0, sum: 0, clusters: 0, countSquares: 0, sumSquares: 0, countTimesSum: 0 };
}

/** Adds a value to a cluster that held `before`; by default it is a cluster of its own. */
export function addValue(sums: ClusteredSums, value: number, before: Cluster = { count: 0, sum: 0 }): void {
  const count = before.count + 1;
  const sum = before.sum + value;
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
  for (const key of Object.keys(merged) as (keyof ClusteredSums)[]) merged[key] = a[key] + b[key];
  return merged;
}

export function meanOf({ count, sum }: Cluster): number | null {
  return count === 0 ? null : reported(sum / count);
}

/** Rounding leaves about this share of the squares behind when the true spread is nil. */
const CANCELLATION = 1e-13;

export function intervalOf(sums: ClusteredSums): [number, number] | null {
  const { count, clusters } = sums;
  if (clusters < 2) return null;
  const mean = sums.sum / count;
  const spread = sums.sumSquares - 2 * mean * sums.countTimesSum + mean ** 2 * sums.countSquares;
  const residual = spread > CANCELLATION * sums.sumSquares ? spread : 0;
  const margin = (studentCritical(clusters - 1) * Math.sqrt((residual * clusters) / (clusters - 1))) / count;
  return [reported(mean - margin), reported(mean + margin)];
}

/** The chance that `k` of an item's tries, drawn without replacement, include a pass. */
export function passAtK(tries: number, passes: number, k: number): number {
  let allFail = 1;
  for (let drawn = 0; drawn < k && allFail > 0; drawn++)
    allFail *= (tries - passes - drawn) / (tries - drawn);
  return 1 - allFail;
}
