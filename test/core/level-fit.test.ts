import { describe, expect, it } from "vitest";
import { times } from "../../src/core/generating.ts";
import { fitLevel50, levelForSkill } from "../../src/core/level-fit.ts";
import { mean } from "../../src/core/numbers.ts";
import { Random } from "../../src/core/random.ts";
import { addEpisode, emptyTotals, reportTotals } from "../../src/core/run-totals.ts";

/** An agent of known skill. The levels of a whole batch are chosen before any of it ends. */
function simulate({ skill, slope, episodes, batch = 1, auto = false, seed = 0 }) {
  const random = new Random("agent", skill, slope, seed);
  const totals = emptyTotals();
  for (let first = 0; first < episodes; first += batch) {
    const levels = times(batch, (index) =>
      auto ? levelForSkill(totals.skill, random) : 1 + ((first + index) % 10),
    );
    for (const [index, level] of levels.entries()) {
      const passed = random.chance(1 / (1 + Math.exp(slope * (level - skill))));
      const score = Number(passed);
      addEpisode(
        totals,
        {},
        { number: first + index, task_id: "a", level, tags: [], score, return: score, passed, at: 0 },
      );
    }
  }
  return reportTotals(totals);
}

describe.each([2, 4.5, 7.3, 9].flatMap((skill) => [0.7, 1.5, 6].map((slope) => ({ skill, slope }))))(
  "an agent of skill $skill and slope $slope",
  (agent) => {
    it("gets its level back within half a level", () => {
      const { level_50, by_level } = simulate({ ...agent, episodes: 1000 });
      expect(Math.abs(level_50.level - agent.skill)).toBeLessThan(0.5);
      expect(Object.keys(by_level)).toEqual(times(10, (index) => String(index + 1)));
    });

    it.each([1, 32])("is held near a half by auto, %i at a time", (batch) => {
      const { level_50, pass_rate } = simulate({ ...agent, episodes: 480, batch, auto: true });
      expect(Math.abs(pass_rate - 0.5)).toBeLessThan(0.15);
      expect(Math.abs(level_50.level - agent.skill)).toBeLessThan(0.5);
    });
  },
);

it("the interval holds the true level about 95 times in 100", () => {
  const holds = (seed) => {
    const [low, high] = simulate({ skill: 6.2, slope: 0.8, episodes: 50, seed }).level_50.ci95;
    return Number((low ?? -Infinity) <= 6.2 && 6.2 <= (high ?? Infinity));
  };
  expect(mean(times(150, holds))).toBeGreaterThan(0.9);
});

const at = (level, passes) => ({ level, count: 20, passes });

it.each([
  [[], null],
  [[at(5, 15)], null],
  [[at(1, 20), at(2, 20)], null],
  [[at(1, 20), at(10, 20)], { level: 10, bound: "above", ci95: [expect.any(Number), null] }],
  [[at(5, 20), at(10, 17)], { level: 10, bound: "above" }],
  [[at(1, 0)], { level: 1, bound: "below", ci95: [null, expect.any(Number)] }],
  [[at(4, 20), at(5, 0)], { level: 4.5, bound: null }],
])("the records %j give %j", (records, expected) => {
  expect(fitLevel50(records)).toEqual(expected && expect.objectContaining(expected));
});
