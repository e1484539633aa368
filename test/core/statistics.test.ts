import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { nextTask } from "../../src/core/curriculum.ts";
import { studentCritical } from "../../src/core/estimates.ts";
import { describeWindow, normalizeReturn, slideWindow } from "../../src/core/normalizer.ts";
import { advantages, round } from "../../src/core/numbers.ts";
import { Random } from "../../src/core/random.ts";
import { addEpisode, emptyTotals, reportTotals } from "../../src/core/run-totals.ts";
import fixture from "../fixtures/statistics.json";

const nearly = (value) => {
  if (typeof value === "number") return expect.closeTo(value, 5);
  if (Array.isArray(value)) return value.map(nearly);
  return value && Object.fromEntries(Object.entries(value).map(([key, child]) => [key, nearly(child)]));
};

function report(episodes) {
  let totals = emptyTotals();
  const items = {};
  for (const episode of episodes) {
    items[episode.item] ??= {};
    addEpisode(totals, items[episode.item], { ...episode, passed: episode.score >= 0.5, at: 0 });
    totals = JSON.parse(JSON.stringify(totals));
  }
  return reportTotals(totals);
}

it("Student's t agrees with scipy", () => {
  for (const [freedom, value] of Object.entries(fixture.student)) {
    expect(studentCritical(Number(freedom))).toBeCloseTo(value, 5);
  }
});

describe.each(fixture.cases)("$episodes.length episodes", (known) => {
  const episodes = known.episodes.map((episode, number) => ({ ...episode, number }));
  const shuffled = new Random("order").shuffle(episodes);

  it("have the figures that numpy and scipy give", () => {
    expect(report(episodes)).toMatchObject(nearly(known.summary));
    const window = shuffled.reduce(slideWindow, []);
    expect(describeWindow(window)).toMatchObject(nearly(known.normalizer));
    expect(normalizeReturn(window, episodes.at(-1))).toBeCloseTo(known.last_normalized, 3);
    expect(advantages(window.slice(0, 8).map((episode) => episode.return))).toEqual(nearly(known.advantages));
  });

  it("have the same figures in any order, and a curve that covers them all", () => {
    const { curve, ...rest } = report(shuffled);
    expect({ curve, ...rest }).toEqual(report(episodes));
    for (const { first, last, count, mean_score } of curve) {
      const within = episodes.slice(first, last + 1);
      expect([count, mean_score]).toEqual(
        nearly([within.length, within.reduce((sum, { score }) => sum + score, 0) / within.length]),
      );
    }
    expect(curve.length).toBeLessThanOrEqual(64);
  });
});

it("equal values have no advantage, and still an interval", () => {
  const episodes = Array.from({ length: 30 }, (_, number) => ({
    number,
    item: number,
    task_id: "a",
    tags: [],
    score: 0.1,
    return: 0.1,
  }));
  expect(report(episodes).ci95).toEqual([expect.closeTo(0.09, 2), expect.closeTo(0.19, 2)]);
  expect(advantages([0.1, 0.1, 0.1])).toEqual([0, 0, 0]);
});

it("a run keeps figures for 200 tags, and says that there are more", () => {
  const episodes = Array.from({ length: 210 }, (_, number) => ({
    number,
    item: 0,
    task_id: "a",
    tags: ["all", `t${number}`],
    score: 1,
    return: 1,
  }));
  const { by_tag, more_tags } = report(episodes);
  expect([Object.keys(by_tag).length, by_tag.all.count, more_tags]).toEqual([200, 210, true]);
});

it.each([
  [0.5, 0, 0],
  [1.5, 0, 2],
  [-2.5, 0, -2],
  [0.125, 2, 0.12],
  [2.675, 2, 2.67],
  [0.03125, 4, 0.0312],
  [-0.00001, 4, 0],
])("%d rounded to %i decimals is %d, as in Python", (value, decimals, expected) => {
  expect(round(value, decimals)).toBe(expected);
});

it("rounds any other value as its exact decimal digits do", () => {
  const values = fc.oneof(
    fc.double({ min: -1e15, max: 1e15, noNaN: true }),
    fc.integer().map((whole) => whole / 2000),
  );
  const property = fc.property(values, fc.integer({ min: 0, max: 12 }), (value, decimals) => {
    fc.pre(Math.abs(value * 2 ** (decimals + 1)) % 2 !== 1);
    expect(round(value, decimals)).toBe(Number(value.toFixed(decimals)) + 0);
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

describe("the curriculum", () => {
  const tasks = ["easy", "medium", "hard"].map((difficulty) => ({ task_id: difficulty, difficulty }));
  const shares = (rates) => {
    const drawn = Array.from({ length: 2000 }, (_, seed) =>
      nextTask(
        [{ task_id: "exam", difficulty: "easy", episodes: 30 }, ...tasks],
        new Map(Object.entries(rates)),
        new Random(seed),
      ),
    );
    return tasks.map(({ task_id }) => drawn.filter((id) => id === task_id).length / 2000);
  };
  it.each([
    [{}, [1, 0, 0]],
    [{ easy: 0.2 }, [1, 0, 0]],
    [{ easy: 0.9, hard: 0.8 }, [0.2, 0.8, 0]],
    [{ easy: 0.5, medium: 0.5, hard: 0.5 }, [0.2 + (0.8 * 3) / 17, (0.8 * 6) / 17, (0.8 * 8) / 17]],
  ])("at pass rates %j draws %j", (rates, expected) => {
    expect(shares(rates)).toEqual(expected.map((share) => expect.closeTo(share, 1)));
  });
});
