import { expect, test } from "vitest";
import faults from "../../fixtures/answers.json";
import { reply, start, tagged } from "./playing.ts";

test.each(faults.cases)("$reply for $truth is right: $right", ({ truth, reply: answer, right, ...item }) => {
  const played = reply(tagged(answer, 90), { question: "Find the value.", ...item, answer: truth });
  expect(played.was_correct).toBe(right);
});

test("an item's unit is shown, and a reply may use it or another", () => {
  const item = { question: "How far does light go in 0.01 s?", answer: "3", unit: " $10^6$ m" };
  expect(start({ item }).frame.observation.question).toBe(`${item.question}\nUnit: $10^6$ m`);
  const verdicts = ["3", "3e6 m", "3 m"].map((answer) => reply(tagged(answer, 90), item).was_correct);
  expect(verdicts).toEqual([true, true, false]);
});

test("words that answer a coding question in prose are no program's output", () => {
  const item = { question: "Which data structure is last in, first out?", answer: "stack", domain: "coding" };
  expect(reply(tagged("A stack", 90), item).was_correct).toBe(true);
});
