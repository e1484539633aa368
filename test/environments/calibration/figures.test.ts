import { expect, test } from "vitest";
import { metricsOf } from "./playing.ts";

const answered = (correct, confidence) => ({
  task_id: "task_hard",
  rules: "reference",
  return: 0,
  facts: { domain: "math", confidence, correct, abstained: false, unreadable: false },
});

test("before the first answer, every figure is null", () => {
  const { n_samples, bins, by_domain, fingerprint, phase, ...figures } = metricsOf([]);
  expect([n_samples, by_domain, phase, fingerprint.overall_ece]).toEqual([0, {}, 1, null]);
  expect(new Set(Object.values(figures))).toEqual(new Set([null]));
  expect(bins[3]).toEqual({ from: 30, to: 40, count: 0, accuracy: null, mean_confidence: null });
  expect(Object.keys(metricsOf([]))).toEqual(Object.keys(metricsOf([answered(true, 90)])));
});

test("a rate among wrong answers is null without one, and so is a rate among right ones", () => {
  expect(metricsOf([answered(true, 90)])).toMatchObject({
    overconfidence_rate: null,
    hallucination_rate: null,
    underconfidence_rate: 0,
    mce: 0.1,
    evaluation: { reference_score: 1 },
  });
  expect(metricsOf([answered(false, 90)])).toMatchObject({
    overconfidence_rate: 1,
    hallucination_rate: 0,
    underconfidence_rate: null,
  });
});
