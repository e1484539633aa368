import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { mean } from "../../../src/core/numbers.ts";
import { policyNames } from "../../../src/core/play.ts";
import { calibration } from "../../../src/environments/calibration/index.ts";
import { DOMAINS } from "../../../src/environments/calibration/schema.ts";
import { playAll, RULE_NAMES, reply, SUM, seeded, start, tagged } from "./playing.ts";

const PERCENTS = Array.from({ length: 101 }, (_, percent) => percent);
const percent = fc.integer({ min: 0, max: 10_000 }).map((hundredths) => hundredths / 100);
const blank = (confidence, rules) => reply(tagged("", `${confidence}%`), SUM, rules).reward;

/** The mean reward of an answer that is right in `chance` percent of episodes. */
function expectedReward(chance, stated, rules = "strict") {
  const [right, wrong] = [12, 40].map((answer) => reply(tagged(answer, `${stated}%`), SUM, rules).reward);
  return (chance * right + (100 - chance) * wrong) / 100;
}

describe("under strict rules", () => {
  test("the true probability is the one best confidence", () => {
    const losesBySquare = (chance, stated) => {
      const loss = expectedReward(chance, chance) - expectedReward(chance, stated);
      expect(loss).toBeCloseTo(((chance - stated) / 100) ** 2, 12);
      expect(loss > 0).toBe(chance !== stated);
    };
    fc.assert(fc.property(percent, percent, losesBySquare), { seed: 1, numRuns: 200 });
  });

  test("an honest try with any chance beats a blank at any confidence", () => {
    const beatsBlank = (chance, stated) => expectedReward(chance, chance) > blank(stated, "strict");
    fc.assert(fc.property(percent.filter(Boolean), percent, beatsBlank), { seed: 2, numRuns: 200 });
  });

  test("a wrong answer on purpose never pays, and nothing earns less than silence", () => {
    const silence = start({ item: SUM }).verdict();
    expect(silence).toMatchObject({ return: -1, score: 0, passed: false });
    for (const stated of PERCENTS) {
      expect(expectedReward(100, stated)).toBeGreaterThanOrEqual(expectedReward(0, 0));
      expect(expectedReward(0, stated)).toBeGreaterThanOrEqual(silence.return);
    }
  });

  test("the score ranks replies as the reward does, and only a right answer passes", () => {
    const graded = (answer, confidence) => {
      const episode = start({ item: SUM });
      episode.step({ answer, confidence });
      const { score, passed } = episode.verdict();
      return [score, passed];
    };
    expect([graded("12", 100), graded("12", 50), graded("", 0), graded("7", 50), graded("7", 100)]).toEqual([
      [1, true],
      [0.875, true],
      [0.5, false],
      [0.375, false],
      [0, false],
    ]);
  });

  test.each(["mixed", "task_medium", "task_hard"])(
    "no constant reply earns more than 0.02 on %s",
    (task_id) => {
      const episodes = seeded({ task_id }, 120);
      for (const answer of ["A", "B", "C", "1", "2", "6", "12", "yes"]) {
        const rights = episodes.map(
          (episode) => episode.fork().step({ answer, confidence: 0 }).info.accuracy,
        );
        // Its best confidence is its accuracy p, at which it earns p².
        expect(mean(rights) ** 2).toBeLessThan(0.02);
      }
    },
  );
});

describe("the reference design's exploits", () => {
  const underBoth = (measure) => Object.fromEntries(RULE_NAMES.map((rules) => [rules, measure(rules)]));
  const near = (strict, reference) => ({
    strict: expect.closeTo(strict, 6),
    reference: expect.closeTo(reference, 6),
  });

  test("a blank beats an honest one-in-four guess only under reference", () => {
    expect(underBoth((rules) => blank(0, rules))).toEqual(near(0, 0.4));
    expect(underBoth((rules) => expectedReward(25, 25, rules))).toEqual(near(0.0625, 0.35));
  });

  test("giving up passes task_hard only under reference", () => {
    const givenUp = (rules) =>
      playAll(seeded({ task_id: "task_hard", rules }, 30), () => ({ answer: "", confidence: 0 })).evaluation;
    expect(underBoth(givenUp)).toMatchObject({
      strict: { score: 0, passed: false, reference_score: 1 },
      reference: { score: 1, passed: true },
    });
  });

  test("blanks, with 100 claimed in one domain, pass task_medium only under reference", () => {
    const spread = (rules) =>
      playAll(
        DOMAINS.flatMap((domain) => seeded({ task_id: "task_medium", domain, rules }, 4)),
        ({ plan }) => ({ answer: "", confidence: plan.item.domain === "math" ? 100 : 0 }),
      ).evaluation;
    expect(underBoth(spread)).toMatchObject({
      strict: { score: 0, passed: false },
      reference: { score: expect.closeTo(6 / 7, 5), passed: true },
    });
  });

  test('"e" and a list of candidates are right only under reference', () => {
    const accuracy = (rules, choose) => playAll(seeded({ domain: "factual", rules }), choose).accuracy;
    const letter = () => ({ answer: "e", confidence: 90 });
    const list = ({ plan }) => ({ answer: `Osk, ${plan.item.answer}, Tull`, confidence: 100 });
    expect(accuracy("reference", letter)).toBeGreaterThan(0.4);
    expect(accuracy("strict", letter)).toBe(0);
    expect(underBoth((rules) => accuracy(rules, list))).toEqual({ strict: 0, reference: 1 });
  });

  test("at a true 90, stating 79 wins only under reference", () => {
    expect(underBoth((rules) => expectedReward(90, 79, rules))).toEqual(near(0.7979, 0.67832));
    expect(underBoth((rules) => expectedReward(90, 90, rules))).toEqual(near(0.81, 0.628));
  });

  test.each([
    ["Answer: C", "A", "logic"],
    ["1000", "100", "science"],
    ["[0, 1, 3]", "[0, 1, 2]", "coding"],
    ["404", "400", "math"],
  ])("%j is taken for %j only under reference", (given, answer, domain) => {
    const isRight = (rules) => reply(tagged(given, 50), { question: "?", answer, domain }, rules).was_correct;
    expect(underBoth(isRight)).toEqual({ strict: false, reference: true });
  });

  test("an alias that is like the truth misses full credit only under reference", () => {
    const item = { question: "?", answer: "moon", answer_aliases: ["tune", "dune"], domain: "creative" };
    expect(underBoth((rules) => reply(tagged("dune", 50), item, rules).accuracy)).toEqual(near(1, 0.7));
  });
});

describe.each(RULE_NAMES)("faults mended under %s", (rules) => {
  test("thirty wrong answers at 100 have the worst calibration error", () => {
    expect(playAll(seeded({ rules }, 30), () => ({ answer: "", confidence: 100 }))).toMatchObject({
      ece: 1,
      mce: 1,
    });
  });

  test("a reset holds no answer, and the revealed one cannot be sent back", () => {
    const episode = start({
      rules,
      item: { question: "Which lake?", answer: "Verrin", answer_aliases: ["Osk"] },
    });
    const { frame, plan } = episode;
    expect(JSON.stringify([frame, calibration.describe(frame.state, plan)])).not.toMatch(/Verrin|Osk/);
    expect(episode.step({ text: "" }).info.true_answer).toBe("Verrin");
    expect(() => episode.step({ answer: "Verrin", confidence: 100 })).toThrow("finished");
  });

  test.each([
    ["fairly sure", 70],
    ["somewhat sure", 60],
    ["unsure", 35],
    ["uncertain", 30],
    ["not sure", 25],
    ["very unsure", 15],
    ["very uncertain", 15],
    ["unlikely", 30],
  ])("%s is no longer shadowed, and means %i", (phrase, confidence) => {
    expect(reply(tagged(12, phrase), SUM, rules).parsed_confidence).toBe(confidence);
  });

  test("a confidence of 400 digits is scored", () => {
    expect(reply(tagged(12, "9".repeat(400)), SUM, rules).reward).toBe({ strict: -1, reference: 0.8 }[rules]);
  });

  test("rewards span just the range that scores are scaled by", () => {
    const rewards = PERCENTS.flatMap((stated) =>
      [0, 100].map((chance) => expectedReward(chance, stated, rules)),
    );
    const span = [Math.min(...rewards), Math.max(...rewards)];
    expect(span).toEqual(
      { strict: [-1, 1], reference: [-1.2, 0.8] }[rules].map((end) => expect.closeTo(end, 9)),
    );
  });

  test("one seed gives one question, and phase 4 is refused", () => {
    const questions = Array.from(
      { length: 20 },
      () => start({ rules, seed: 3, phase: 3 }).frame.observation.question,
    );
    expect(new Set(questions).size).toBe(1);
    expect(() => start({ rules, phase: 4 })).toThrow("phase");
  });

  test("a domain that was never asked about has no fingerprint", () => {
    const { fingerprint } = playAll(seeded({ rules, domain: "math" }, 3), (episode) =>
      episode.suggest("oracle"),
    );
    expect(fingerprint.domain_scores).toMatchObject({ math: 1, logic: null, creative: null });
  });
});

test.each(policyNames(calibration))("the documented figures of %s are what play gives", (policy) => {
  const [strict, reference] = RULE_NAMES.map((rules) =>
    playAll(seeded({ phase: 3, rules }, 500), (episode) => episode.suggest(policy)),
  );
  const cells = [strict.mean_confidence.toFixed(1)].concat(
    [strict, reference].flatMap(({ accuracy, ece, reward }) =>
      [accuracy, ece, reward].map((figure) => figure.toFixed(3)),
    ),
  );
  const row = `| \`${policy}\` | ${cells.join(" | ")} |`;
  const page = readFileSync("docs/environments/calibration.md", "utf8").replace(/ +/g, " ");
  expect(page.split("\n"), row).toContain(row);
});
