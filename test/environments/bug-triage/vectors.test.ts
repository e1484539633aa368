import { expect, test } from "vitest";
import { sum } from "../../../src/core/numbers.ts";
import vectors from "../../fixtures/bug-triage.json" with { type: "json" };
import { answer } from "./episodes.ts";

test.each(vectors.cases)("reference vector %#: $task", ({ task, truth, action, expected }) => {
  const { frame, score, breakdown } = answer(action, { truth, task_id: task, rules: "reference" });
  expect({
    score,
    bonus: frame.breakdown.confidence_bonus,
    reward: frame.reward,
    grader_breakdown: breakdown,
  }).toEqual(expected);
  expect(frame.observation.grader_score).toBe(expected.score);
  expect(sum(Object.values(frame.breakdown))).toBeCloseTo(expected.reward, 3);
});
