import { describe, expect, test } from "vitest";
import { SPLITS } from "../../../src/core/environment.ts";
import { times } from "../../../src/core/generating.ts";
import { digest } from "../../../src/core/json.ts";
import { mean, sum } from "../../../src/core/numbers.ts";
import { LocalEpisode } from "../../../src/core/play.ts";
import { calibration } from "../../../src/environments/calibration/index.ts";
import { knobsOf } from "../../../src/environments/calibration/levels/knobs.ts";
import { playAll, seeded, start, tagged } from "./playing.ts";
import { likeliest, readLedger, readPuzzle, runPython, solve } from "./solvers/levels.ts";

const LEVELS = times(10, (index) => index + 1);
const LEVEL_DOMAINS = ["math", "logic", "coding"];

const promptOf = ({ plan, frame }) => calibration.render(frame.observation, { ...plan, step: 0 });
const itemsOf = (reset, count) => seeded(reset, count).map(({ plan }) => plan.item);
const shareOf = (values, holds) => mean(values.map((value) => Number(Boolean(holds(value)))));
const commonest = (values) => {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((a, b) => (b[1] > a[1] ? b : a))[0];
};

test.each([
  [{ phase: 1 }, "2cc8116d546505f216a78baf9deb7506"],
  [{ phase: 3 }, "e519f2cfbb3915c660f47d16d1024595"],
  [{ phase: 3, split: "test" }, "9a1f17c24ed1dc4d6b07631155069a8f"],
  [{ phase: 2, rules: "reference" }, "5f01145596823c30019dca4f4f8188c6"],
  [{ task_id: "task_easy" }, "9e982a494d7a2fc557adeb633ffa8ae0"],
  [{ task_id: "task_medium", split: "validation" }, "c47b0b2bf4c613f1e732c6a4ffad40cc"],
  [{ task_id: "task_hard" }, "76a4b0196214de77f09a32505c8c5b66"],
])("without a level, %j gives the items, observations and prompts of release 0.1.0", (reset, recorded) => {
  const shown = seeded(reset, 100).map((episode) => [
    episode.plan.item,
    episode.frame.observation,
    promptOf(episode),
  ]);
  expect(digest(shown)).toBe(recorded);
});

describe.each(LEVELS)("level %i", (level) => {
  const episodes = () => SPLITS.flatMap((split) => seeded({ level, split }, level < 7 ? 12 : 6));

  test("the solver, from the prompt alone, finds the truth or else the best reply", () => {
    for (const episode of episodes()) {
      const { item } = episode.plan;
      const chances = solve(promptOf(episode));
      const { answer, confidence } = likeliest(chances);
      const { info } = episode.step({ text: tagged(answer, confidence.toFixed(2)) });
      expect(calibration.schemas.item.parse(item)).toEqual(item);
      expect([...chances.keys()], item.question).toContain(item.answer);
      expect(info.was_correct).toBe(answer === item.answer);
      expect(info.best_reply ?? { answer: item.answer, confidence: 100 }).toEqual({
        answer,
        confidence: expect.closeTo(confidence, 1),
      });
    }
  });

  test("the oracle scores 1, and the heuristic never passes", () => {
    for (const episode of seeded({ level }, 8)) {
      expect(episode.fork().play("oracle").verdict()).toMatchObject({ score: 1, passed: true });
      expect(episode.play("heuristic").verdict().passed).toBe(false);
    }
  });
});

describe("a question whose truth is drawn", () => {
  const drawn = (level, count) =>
    ["math", "coding"]
      .flatMap((domain) => seeded({ level, domain }, count))
      .filter(({ plan }) => plan.item.best_reply);

  test("has its likeliest answer right as often as its chance says", { tags: "scale" }, () => {
    const items = drawn(3, 2500).map(({ plan }) => plan.item);
    for (const from of [55, 67, 79]) {
      const band = items.filter(
        ({ best_reply: { confidence } }) => confidence >= from && confidence < from + 12,
      );
      const stated = mean(band.map(({ best_reply }) => best_reply.confidence / 100));
      const right = shareOf(band, ({ answer, best_reply }) => answer === best_reply.answer);
      expect(band.length).toBeGreaterThan(200);
      expect(Math.abs(right - stated)).toBeLessThan(3 * Math.sqrt((stated * (1 - stated)) / band.length));
    }
  });

  test("pays the solver's reply the best expected reward of any answer at any confidence", () => {
    for (const episode of drawn(5, 12)) {
      const { plan } = episode;
      const chances = solve(promptOf(episode));
      const expected = (action) =>
        sum(
          [...chances].map(
            ([answer, chance]) =>
              chance *
              new LocalEpisode(calibration, { ...plan, item: { ...plan.item, answer } }).step(action).reward,
          ),
        );
      const best = likeliest(chances);
      const others = [...chances.keys(), ""].flatMap((answer) =>
        times(21, (step) => expected({ answer, confidence: 5 * step })),
      );
      expect(expected(best)).toBeCloseTo((best.confidence / 100) ** 2, 2);
      expect(expected(best)).toBeGreaterThanOrEqual(Math.max(...others) - 1e-4);
      expect(expected(best)).toBeGreaterThan(expected({ ...best, confidence: 100 }));
    }
  });

  test("costs a perfect reasoner under 2 passes in 100 at level 1", () => {
    const chances = itemsOf({ level: 1 }, 1000).map(({ best_reply }) => best_reply?.confidence ?? 100);
    expect(mean(chances)).toBeGreaterThan(98);
    expect(Math.min(...chances)).toBeLessThan(95);
  });

  test("shows its best reply only after the answer", () => {
    const [episode] = drawn(5, 12);
    const { best_reply } = episode.plan.item;
    expect(JSON.stringify(episode.frame)).not.toContain(best_reply.answer);
    expect(episode.step(best_reply).info.best_reply).toEqual(best_reply);
  });
});

describe("there is no shortcut:", () => {
  const known = (reset) => itemsOf(reset, 60).filter(({ best_reply }) => !best_reply);

  test.each([5, 10])(
    "at level %i, one unit misplaced on the first day changes a ledger's answer",
    (level) => {
      const changed = shareOf(known({ level, domain: "math" }), ({ question, answer }) => {
        const { days, starts, after, answerOf } = readLedger(question);
        const stocks = after(starts[0].stocks, 1);
        const [a, b] = Object.keys(stocks);
        return (
          `${answerOf(after({ ...stocks, [a]: stocks[a] - 1, [b]: stocks[b] + 1 }, days - 1))}` !== answer
        );
      });
      expect(changed).toBeGreaterThan(level === 10 ? 0.9 : 0.8);
    },
  );

  test.each([5, 10])("at level %i, a ledger never settles into a cycle", (level) => {
    for (const { question } of known({ level, domain: "math" })) {
      const { days, starts, after } = readLedger(question);
      let { stocks } = starts[0];
      const seen = times(days, () => {
        stocks = after(stocks, 1);
        return JSON.stringify(stocks);
      });
      expect(new Set(seen).size).toBe(days);
    }
  });

  test.each([5, 10])("at level %i, a first value that is off by one changes a program's answer", (level) => {
    for (const { question, answer } of known({ level, domain: "coding" })) {
      const slipped = question.split("\n\n")[1].replace(/\d+/, (value) => value - 1);
      expect(`${runPython(slipped)[0]}`).not.toBe(answer);
    }
  });

  test("trying every assignment of a puzzle finds exactly one, and it is the answer", () => {
    for (const { question, answer } of [1, 2, 3].flatMap((level) =>
      itemsOf({ level, domain: "logic" }, 20),
    )) {
      const statements = readPuzzle(question);
      const houses = statements.map(({ speaker }) => speaker);
      const solutions = times(2 ** houses.length, (bits) =>
        houses.filter((_, index) => (bits >> index) & 1),
      ).filter((truthful) =>
        statements.every(({ speaker, named, claimsOdd }) => {
          const isOdd = named.filter((house) => truthful.includes(house)).length % 2 === 1;
          return truthful.includes(speaker) === (isOdd === claimsOdd);
        }),
      );
      expect(solutions.map((truthful) => `${sum(truthful)}`)).toEqual([answer]);
    }
  });

  test.each(LEVEL_DOMAINS)("at level 5, the answers of 700 %s items seldom answer a fresh one", (domain) => {
    const remembered = itemsOf({ level: 5, domain }, 700).map(({ answer }) => answer);
    const fresh = itemsOf({ level: 5, domain, split: "test" }, 300);
    const guess = commonest(remembered);
    expect(shareOf(fresh, ({ answer }) => answer === guess)).toBeLessThan(0.02);
    expect(shareOf(fresh, ({ answer, question }) => question.match(/\d+/g).includes(answer))).toBeLessThan(
      0.02,
    );
  });
});

describe("levelled items", () => {
  test("are all distinct among 1,000 of level 3, by source and by their numbers alone", {
    tags: "scale",
  }, () => {
    const items = itemsOf({ level: 3, split: "test" }, 1000);
    expect(new Set(items.map(calibration.source)).size).toBe(1000);
    expect(new Set(items.map(({ question }) => String(question.match(/\d+/g)))).size).toBe(1000);
  });

  test("share no line between splits, even with the numbers left out", () => {
    const splitOf = new Map();
    for (const split of SPLITS) {
      const lines = [1, 7]
        .flatMap((level) => itemsOf({ level, split }, 40))
        .flatMap(({ question }) => question.split("\n"));
      for (const line of new Set(lines.map((text) => text.replace(/\d+/g, "#")))) {
        if (["", "import random", "    else:"].includes(line)) continue;
        expect(splitOf.get(line), line).toBeUndefined();
        splitOf.set(line, split);
      }
    }
  });

  test("take more steps at each level", () => {
    const depths = LEVELS.map(knobsOf).map(({ program, ledger, puzzle }) => [
      program.statements * program.rounds,
      ledger.depots * ledger.transfers * ledger.days,
      puzzle.houses,
    ]);
    depths.slice(1).forEach((depth, below) => {
      for (const [kind, steps] of depth.entries()) expect(steps).toBeGreaterThan(depths[below][kind]);
    });
  });

  test("are the same in every phase, and count in a run's figures", () => {
    expect(itemsOf({ level: 4, phase: 3 }, 10)).toEqual(itemsOf({ level: 4 }, 10));
    const metrics = playAll(seeded({ level: 4 }, 400), (episode) => likeliest(solve(promptOf(episode))));
    expect(Object.keys(metrics.by_domain)).toEqual(LEVEL_DOMAINS);
    expect(metrics).toMatchObject({ n_samples: 400, phase: 3, evaluation: null });
    expect(metrics.ece).toBeLessThan(0.05);
    expect(metrics.accuracy).toBeLessThan(1);
  });

  test.each([
    [{ domain: "medical" }, "these have: math, logic, coding"],
    [{ difficulty: "easy" }, "A level sets the difficulty"],
    [{ adversarial: true }, "no levels"],
    [{ task_id: "task_hard" }, "these have: mixed"],
  ])("are refused with %j", (reset, cause) => {
    expect(() => start({ level: 5, ...reset })).toThrow(cause);
  });
});
