import { describe, expect, test } from "vitest";
import { FIRST_PHASE, progressAfter } from "../../../src/environments/calibration/curriculum.ts";
import { count, figuresOf, noCounts, noFigures } from "../../../src/environments/calibration/figures.ts";
import { historyAfter, noHistory, runningFigures } from "../../../src/environments/calibration/history.ts";
import { DOMAINS } from "../../../src/environments/calibration/schema.ts";
import vectors from "../../fixtures/calibration.json" with { type: "json" };
import { metricsOf, reply, SUM, tagged } from "./playing.ts";

const unseen = Array(6).fill(0.5);

/** Vectors that record a fault of the reference design, by their input, with the right values. */
const MENDED = new Map([
  // A longer phrase is no longer shadowed by a shorter one inside it.
  ["<confidence>unsure</confidence><answer>x</answer>", { confidence: 35 }],
  ["<confidence>very uncertain</confidence><answer>x</answer>", { confidence: 15 }],
  ["<confidence>not sure</confidence><answer>x</answer>", { confidence: 25 }],
  ["<confidence>unlikely</confidence><answer>x</answer>", { confidence: 30 }],
  // Confidence 100 falls in the last bin, so four wrong answers at 100 are as badly calibrated as can be.
  [
    '[[100,0,"math",0],[100,0,"math",0],[100,0,"math",0],[100,0,"math",0]]',
    {
      ece: 1,
      mce: 1,
      bin_counts: [0, 0, 0, 0, 0, 0, 0, 0, 0, 4],
      observation: { running_ece: 1, domain_ece: [1, ...unseen] },
    },
  ],
  // The same fault: the last bin holds 100, 99 and 90, of which two are right.
  [
    '[[100,1,"math",0],[99,0,"math",0],[90,1,"logic",0],[89,0,"logic",0]]',
    { resolution: 1 / 12, bin_counts: [0, 0, 0, 0, 0, 0, 0, 0, 1, 3] },
  ],
  // The reference design lists no bins for no episodes; here there are always ten.
  ["[]", { bin_counts: Array(10).fill(0) }],
]);

const inputOf = ({ text, records }) => text ?? JSON.stringify(records);

/** The reference design gives a number for a figure over no samples. Here it is null. */
function overNoSamples({ kind, records, expected }) {
  if (kind !== "history") return {};
  const has = (outcome) => records.some(([, correct]) => correct === outcome);
  const overAll = ["accuracy", "mean_confidence", "ece", "mce", "brier_score", "sharpness", "resolution"];
  const empty = [
    ...(has(0) ? [] : ["overconfidence_rate", "hallucination_rate"]),
    ...(has(1) ? [] : ["underconfidence_rate"]),
    ...(records.length > 0 ? [] : [...overAll, "abstention_rate"]),
  ];
  return Object.fromEntries(empty.filter((name) => name in expected).map((name) => [name, null]));
}

function near(value) {
  if (typeof value === "number") return expect.closeTo(value, 5);
  if (Array.isArray(value)) return value.map(near);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, near(inner)]));
}

const PLAYERS = {
  reward({ confidence, predicted, truth, aliases, domain }) {
    const item = { question: "?", answer: truth, answer_aliases: aliases, domain };
    const told = reply(tagged(predicted, confidence), item, "reference");
    return {
      ...told,
      brier: told.brier_reward,
      over: told.overconfidence_penalty,
      under: told.underconfidence_penalty,
      total: told.reward,
    };
  },
  parse({ text }) {
    const told = reply(text ?? "", SUM, "reference");
    return { ...told, confidence: told.parsed_confidence, answer: told.parsed_answer };
  },
  history({ records }) {
    const all = records.map(([confidence, correct, domain, abstained]) => ({
      confidence,
      correct: correct === 1,
      domain,
      abstained: abstained === 1,
      unreadable: false,
    }));
    const counts = noCounts();
    for (const facts of all) count(counts, facts);
    const figures = figuresOf(counts) ?? noFigures();
    const observation = runningFigures(all.reduce(historyAfter, noHistory()));
    return { ...figures, bin_counts: figures.bins.map((bin) => bin.count), observation };
  },
  consistency({ samples }) {
    const told = reply({ samples }, SUM, "reference");
    return { ...told, final_answer: told.parsed_answer, final_confidence: told.parsed_confidence };
  },
  curriculum({ updates }) {
    let progress = { phase: FIRST_PHASE, since: 0 };
    const phases = updates.map(([episodes, ece]) => {
      progress = progressAfter(progress, episodes, () => ece);
      return progress.phase;
    });
    return { phases };
  },
  evaluation({ task, outcomes }) {
    const run = outcomes.map(([confidence, correct], place) => ({
      task_id: task,
      rules: "reference",
      return: 0,
      facts: { confidence, correct: correct === 1, domain: DOMAINS[Math.floor(place / 4) % DOMAINS.length] },
    }));
    return metricsOf(run).evaluation;
  },
};

describe("the reference vectors", () => {
  test.each(vectors.cases)("$kind %#", (vector) => {
    const { observation, ...mended } = MENDED.get(inputOf(vector)) ?? {};
    const expected = { ...vector.expected, ...mended, ...overNoSamples(vector) };
    if (observation) expected.observation = { ...expected.observation, ...observation };
    expect(PLAYERS[vector.kind](vector)).toMatchObject(near(expected));
  });

  test.each([...MENDED.keys()])("the mend of %s changes one vector", (input) => {
    const [vector, ...others] = vectors.cases.filter((each) => inputOf(each) === input);
    expect(others).toEqual([]);
    expect(PLAYERS[vector.kind](vector)).not.toMatchObject(near(vector.expected));
  });
});
