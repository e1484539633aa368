import { expect, test } from "vitest";
import { rankedInterval, shortfallOf } from "../../src/core/shortfall.ts";

const run = { episodes: 1000, pending: 0, finished: 900, abandoned: 0, failed: 100 };

test("a score stands with up to a tenth of its episodes failed", () => {
  expect(shortfallOf(run)).toBeUndefined();
  expect(shortfallOf({ ...run, finished: 899, failed: 101 })).toMatch(/^101 of 1000 episodes failed/);
});

test("a ranked score's interval counts failed episodes as 0, as the score does", () => {
  expect(rankedInterval({ ...run, ci95: [0.5, 1] })).toEqual([0.45, 0.9]);
});
