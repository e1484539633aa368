/** Differences are rounded to whole steps. With this many to their sum's deviation, the error is negligible. */
const STEPS_PER_DEVIATION = 1000;
/** Scores that differ by less than this are a tie: summing in another order can cause that much. */
export const TIE = 1e-9;
const NEGLIGIBLE_CHANCE = 1e-30;

/** Euclid's greatest common divisor, for numbers that carry rounding errors. */
function commonStep(a: number, b: number): number {
  return b < TIE ? a : commonStep(b, Math.abs(a - b * Math.round(a / b)));
}

/** The chance that the weights add up to `limit` or less, if a fair coin decides whether each counts. */
function chanceOfAtMost(limit: number, weights: readonly number[]): number {
  const chances = new Float64Array(limit + 1);
  chances[0] = 1;
  // Only the sums from `low` to `high` are likely enough to matter.
  let [low, high] = [0, 0];
  for (const weight of weights) {
    high = Math.min(limit, high + weight);
    for (let sum = high; sum >= low; sum--) {
      const withIt = sum - weight >= low ? (chances[sum - weight] as number) : 0;
      chances[sum] = ((chances[sum] as number) + withIt) / 2;
    }
    while (low < high && (chances[low] as number) < NEGLIGIBLE_CHANCE) chances[low++] = 0;
    while (high > low && (chances[high] as number) < NEGLIGIBLE_CHANCE) chances[high--] = 0;
  }
  return chances.reduce((total, chance) => total + chance, 0);
}

/**
 * The paired permutation test, two-sided: the share of all ways to flip the differences' signs that take
 * their sum as far from 0 as it is. For scores of 0 and 1 this is McNemar's exact test. It stays exact when
 * the sizes are rounded, since rounding does not look at signs.
 */
export function signFlipTest(differences: readonly number[]): number {
  const unequal = differences.filter((difference) => Math.abs(difference) >= TIE);
  const sizes = unequal.map(Math.abs);
  const deviation = Math.sqrt(sizes.reduce((total, size) => total + size ** 2, 0));
  const step = Math.max(sizes.reduce(commonStep, 0), deviation / STEPS_PER_DEVIATION);
  const weightOf = (difference: number): number => Math.round(Math.abs(difference) / step);
  const totalWith = (sign: number): number =>
    unequal.reduce((total, each) => total + (Math.sign(each) === sign ? weightOf(each) : 0), 0);
  const weights = sizes.map(weightOf).sort((a, b) => a - b);
  const oneSided = chanceOfAtMost(Math.min(totalWith(1), totalWith(-1)), weights);
  return Math.min(1, Math.max(NEGLIGIBLE_CHANCE, 2 * oneSided));
}
