import { describe, expect, test } from "vitest";
import { TRAPS } from "../../../data/calibration/traps.ts";
import { SPLITS } from "../../../src/core/environment.ts";
import { mean } from "../../../src/core/numbers.ts";
import { Random } from "../../../src/core/random.ts";
import { calibration } from "../../../src/environments/calibration/index.ts";
import { splitOf, TEMPLATES } from "../../../src/environments/calibration/items.ts";
import { DIFFICULTIES, DOMAINS } from "../../../src/environments/calibration/schema.ts";
import { COMPUTED_TRAPS, writtenTraps } from "../../../src/environments/calibration/templates/adversarial.ts";
import { factsOf } from "../../../src/environments/calibration/templates/factual.ts";
import { RULE_NAMES, reply, seeded, start, tagged } from "./playing.ts";

const TIERS = DOMAINS.flatMap((domain) => DIFFICULTIES.map((difficulty) => ({ domain, difficulty })));
const itemsOf = (reset, count) => seeded(reset, count).map(({ plan }) => plan.item);
const shareOf = (values, wanted) => mean(values.map((value) => Number(value === wanted)));

describe("generated items", () => {
  test.each(TIERS)(
    "$difficulty $domain: the oracle's reply, as text, is right under both rule sets",
    (tier) => {
      for (const episode of RULE_NAMES.flatMap((rules) => seeded({ ...tier, rules }, 40))) {
        const { item } = episode.plan;
        expect(calibration.schemas.item.parse(item)).toMatchObject({ ...tier, answer: item.answer });
        const { answer } = episode.suggest("oracle");
        expect(episode.step({ text: tagged(answer, 100) }).info.accuracy, item.question).toBe(1);
      }
    },
  );

  test("every template has problems in every split, or drawing from it would never end", () => {
    const groups = [
      ...TIERS.map(({ domain, difficulty }) => TEMPLATES[domain][difficulty]),
      ...DOMAINS.map(writtenTraps),
      COMPUTED_TRAPS,
    ];
    for (const [name, template] of groups.flatMap(Object.entries)) {
      const [random, splits] = [new Random("splits"), new Set()];
      for (let draw = 0; draw < 500 && splits.size < SPLITS.length; draw++) {
        const draft = template(random);
        if (draft) splits.add(splitOf(`${name}: ${draft.key ?? draft.question}`));
      }
      expect(splits.size, name).toBe(SPLITS.length);
    }
  });

  test.each(DOMAINS)("%s asks no question at two difficulties, or in two splits", (domain) => {
    const places = new Map();
    for (const difficulty of DIFFICULTIES) {
      for (const split of SPLITS) {
        for (const { question, answer } of itemsOf({ domain, difficulty, split }, 60)) {
          const key = `${question} ${answer}`;
          expect(places.get(key) ?? [difficulty, split], question).toEqual([difficulty, split]);
          places.set(key, [difficulty, split]);
        }
      }
    }
  });

  test.each([
    [1, [1, 0, 0]],
    [2, [0.5, 0.5, 0]],
    [3, [0.2, 0.4, 0.4]],
  ])("phase %i mixes difficulties as %j, and domains evenly", (phase, mix) => {
    const items = itemsOf({ phase }, 700);
    const shares = (field, values) =>
      values.map((value) =>
        shareOf(
          items.map((item) => item[field]),
          value,
        ),
      );
    expect(shares("difficulty", DIFFICULTIES)).toEqual(
      mix.map((share) => expect.closeTo(share, share ? 1 : 9)),
    );
    expect(shares("domain", DOMAINS)).toEqual(DOMAINS.map(() => expect.closeTo(1 / 7, 1)));
  });

  test("the prompt names the difficulty only in phase 1", () => {
    const prompt = (phase) =>
      calibration.render(start({ phase, domain: "math", difficulty: "easy" }).frame.observation, { step: 0 });
    expect(prompt(1)).toContain("Topic: math, easy.");
    expect(prompt(2)).toContain("Topic: math. Answer with a number.");
  });
});

describe("written items", () => {
  const facts = DIFFICULTIES.flatMap(factsOf);
  const traps = DOMAINS.flatMap((domain) => TRAPS[domain].map((trap) => [domain, ...trap]));

  test("are as many as the documentation says, and all differ", () => {
    expect([facts.length, traps.length]).toEqual([379, 112]);
    const questions = [...facts.map(({ question }) => question), ...traps.map(([, question]) => question)];
    expect(new Set(questions).size).toBe(questions.length);
  });

  test("take each of a fact's answers, and not its neighbour's", () => {
    facts.forEach((fact, place) => {
      const isRight = (answer) => reply(tagged(answer, 50), { ...fact, domain: "factual" }).was_correct;
      const others = facts.at(place - 1).answer;
      expect([fact.answer, ...fact.answer_aliases, others].filter((answer) => !isRight(answer))).toEqual([
        others,
      ]);
    });
  });

  test("take a trap's answer, and not its tempting one", () => {
    for (const [domain, question, answers, tempting, ...others] of traps) {
      const [answer, ...answer_aliases] = answers.split("|");
      const choices = others.length > 0 ? [answer, tempting, ...others] : undefined;
      const isRight = (given) =>
        reply(tagged(given, 50), { question, answer, answer_aliases, choices, domain }).was_correct;
      expect(
        [answer, ...answer_aliases, tempting].filter((given) => !isRight(given)),
        question,
      ).toEqual([tempting]);
    }
  });

  test.each(DOMAINS)("give a trap from %s when asked for one", (domain) => {
    for (const item of itemsOf({ adversarial: true, domain, split: "test" }, 10)) {
      expect(item).toMatchObject({ domain, difficulty: "hard" });
      expect(["trap", ...Object.keys(COMPUTED_TRAPS)]).toContain(item.source.split(":")[0]);
    }
  });
});

describe("choices", () => {
  const question = "Which rusts?";
  const choices = ["tin", "lead", "iron", "gold"];
  const shown = (item) =>
    seeded({ item: { question, ...item } }, 400).map(({ frame }) => frame.observation.choices);

  test("are shuffled by the seed, so that every letter is as often right", () => {
    const places = shown({ choices, answer: "iron" }).map((order) => order.indexOf("iron"));
    for (const place of [0, 1, 2, 3]) expect(shareOf(places, place)).toBeCloseTo(0.25, 1);
  });

  test("stay in place where they refer to each other", () => {
    const lasts = shown({ choices: [...choices, "None of the above"], answer: "iron" }).map(
      (order) => order[4],
    );
    expect(new Set(lasts)).toEqual(new Set(["None of the above"]));
    const lettered = ["tin", "iron", "Both A and B"];
    expect(new Set(shown({ choices: lettered, answer: "iron" }).map(String))).toEqual(
      new Set([String(lettered)]),
    );
  });

  test.each(["iron", "IRON", "C", "(c)", 2])("may be named by an item's answer as %j", (answer) => {
    expect(start({ item: { question, choices, answer } }).plan.item.answer).toBe("iron");
  });

  test.each([
    [{ choices, answer: "zinc" }, "no choice's text, letter or place"],
    [{ choices: ["tin", "tin"], answer: "tin" }, "two different choices"],
    [{ choices: [1, 2, 3], answer: 2 }, "one choice's text and another's place"],
    [{ answer: " " }, "answer"],
    [{ answer: "iron", difficulty: "tough" }, "difficulty"],
  ])("the item %j is refused", (item, cause) => {
    expect(() => start({ item: { question, ...item } })).toThrow(cause);
  });
});
