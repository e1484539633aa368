import { expect, it } from "vitest";
import { addValue, boundedIntervalOf, emptySums } from "../../src/core/estimates.ts";
import { times } from "../../src/core/generating.ts";
import { mean } from "../../src/core/numbers.ts";
import { Random } from "../../src/core/random.ts";
import fixture from "../fixtures/statistics.json";

const RATES = times(49, (index) => 0.02 * (index + 1));

/** Each item is a list of its tries' scores. */
function intervalOf(items) {
  const sums = emptySums();
  for (const tries of items) {
    const before = { count: 0, sum: 0 };
    for (const score of tries) {
      addValue(sums, score, before);
      before.count += 1;
      before.sum += score;
    }
  }
  return boundedIntervalOf(sums, [0, 1]);
}

const covers = ([low, high], truth) => low <= truth && truth <= high;

it.each(fixture.binomial)("%i passes of %i have scipy's exact interval", (passes, count, low, high) => {
  const interval = intervalOf(times(count, (index) => [Number(index < passes)]));
  expect(interval).toEqual([expect.closeTo(low, 7), expect.closeTo(high, 7)]);
});

// Every number of passes is weighed by its chance, so this is the simulation's limit, with no noise.
it.each([
  [0, 1],
  [0.095, 0.995],
  [0.33, 1],
])("covers the mean 93%% of the time for 3 to 200 episodes that score %f or %f", (failed, passed) => {
  let worst = 1;
  for (let count = 3; count <= 200; count += count < 30 ? 1 : 5) {
    const intervals = times(count + 1, (passes) =>
      intervalOf(times(count, (index) => [index < passes ? passed : failed])),
    );
    for (const rate of RATES) {
      let [coverage, logChance] = [0, count * Math.log(1 - rate)];
      for (const [passes, interval] of intervals.entries()) {
        if (covers(interval, failed + rate * (passed - failed))) coverage += Math.exp(logChance);
        logChance += Math.log(((count - passes) / (passes + 1)) * (rate / (1 - rate)));
      }
      worst = Math.min(worst, coverage);
    }
  }
  expect(worst).toBeGreaterThanOrEqual(0.93);
});

it.each([3, 10, 60].flatMap((items) => [0.02, 0.3, 0.9].map((rate) => [items, rate])))(
  "covers it for %i items in groups of unequal size, whose members agree, at the rate %f",
  (items, rate) => {
    const random = new Random("groups", items, rate);
    const group = () => Array(random.pick([1, 2, 8])).fill(Number(random.chance(rate)));
    expect(
      mean(times(500, () => Number(covers(intervalOf(times(items, group)), rate)))),
    ).toBeGreaterThanOrEqual(0.93);
  },
);

it("is as narrow as Student's for many values of little spread", () => {
  const [low, high] = intervalOf(times(10_000, (index) => [0.4 + 0.2 * (index % 2)]));
  expect(high - low).toBeCloseTo((2 * 1.96 * 0.1) / 100, 3);
});
