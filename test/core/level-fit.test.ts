import { describe, expect, it } from "vitest";
import { times } from "../../src/core/generating.ts";
import { fitLevel50, levelForSkill, skillAfter } from "../../src/core/level-fit.ts";
import { levelDealt } from "../../src/core/levels.ts";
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

it.each([2.5, 4.5, 8.5])(
  "auto gives each large batch passes and failures, at a sharp skill of %f",
  (sharp) => {
    const random = new Random("batches", sharp);
    let skill: ReturnType<typeof skillAfter> | undefined;
    const rates = times(16, () => {
      const levels = times(256, () => levelForSkill(skill, random));
      for (const level of levels) skill = skillAfter(skill, level, level < sharp, 1);
      return mean(levels.map((level) => Number(level < sharp)));
    });
    for (const rate of rates.slice(8)) expect(Math.abs(rate - 0.5)).toBeLessThan(0.4);
  },
);

it.each([1, 2, 3, 4, 10])("a range deals each level once a round, and once to each of %i tasks", (tasks) => {
  const dealt = times(20 * tasks, (draw) => levelDealt("1-10", draw, tasks, "seed"));
  for (let first = 0; first < dealt.length; first += 10)
    expect(new Set(dealt.slice(first, first + 10)).size).toBe(10);
  const pairs = dealt.map((level, draw) => `${draw % tasks} ${level}`);
  for (const half of [pairs.slice(0, 10 * tasks), pairs.slice(10 * tasks)])
    expect(new Set(half).size).toBe(10 * tasks);
});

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
  [[at(2, 0), at(9, 20)], null],
  [[at(1, 20), at(10, 20)], { level: 10, bound: "above", ci95: [expect.any(Number), null] }],
  [[at(5, 20), at(10, 17)], { level: 10, bound: "above" }],
  [[at(1, 0)], { level: 1, bound: "below", ci95: [null, expect.any(Number)] }],
  [[at(4, 20), at(5, 0)], { level: 4.5, bound: null }],
])("the records %j give %j", (records, expected) => {
  expect(fitLevel50(records)).toEqual(expected && expect.objectContaining(expected));
});
