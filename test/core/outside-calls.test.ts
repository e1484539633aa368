import { expect, it } from "vitest";
import { ask, defineEnvironment, UnusableAnswer, z } from "../../src/index.ts";
import { audit, contractChecks, startEpisode } from "../../src/testing/index.ts";
import { essay } from "../support/essay.ts";

const answers = {
  judge: ({ messages }) => (messages[0].content.endsWith(": good") ? "1" : "0"),
  marker: (request) => ({ mark: request.essay === "good" ? 0.5 : 0 }),
};

function withStep(step, more = {}) {
  const schemas = { action: z.object({}), observation: z.unknown() };
  return defineEnvironment({ schemas, start: () => ({ state: 0, observation: 0 }), step, ...more });
}
const shows = (observation) => ({ state: 0, observation, reward: 0, done: true });

it("answers start and step from a script, and keeps each call beside its step", () => {
  const episode = startEpisode(essay, { examiner: "user" }, { answers: { ...answers, user: "Bees" } });
  expect(episode.frame).toMatchObject({
    observation: { topic: "Bees" },
    outside_calls: [{ endpoint: "user" }],
  });
  expect(episode.step({ essay: "good", by: "both" })).toMatchObject({
    reward: 0.5,
    outside_calls: [
      { kind: "model", endpoint: "judge", answer: { role: "assistant", content: "1" } },
      { kind: "service", endpoint: "marker", request: { essay: "good" }, answer: { mark: 0.5 } },
    ],
  });
  expect(episode.fork().step({ essay: "good" }).reward).toBe(1);
  expect(episode.step({ essay: "good", by: "nobody" }).outside_calls).toBeUndefined();
});

it("gives each of several generators its own answers, however many rounds they take", () => {
  function* chain(length) {
    const seen = [];
    while (seen.length < length) seen.push(yield* ask.service("echo", `${length}.${seen.length}`));
    return seen;
  }
  const env = withStep(function* () {
    return shows(yield* ask.all([chain(2), chain(0), ask.all([chain(1), chain(3)]), ask.all([])]));
  });
  const { observation } = startEpisode(env, {}, { answers: { echo: (request) => request } }).step({});
  expect(observation).toEqual([["2.0", "2.1"], [], [["1.0"], ["3.0", "3.1", "3.2"]], []]);
});

it("stores a request as it was sent, and sets a reply's thinking apart", () => {
  const env = withStep(function* () {
    const messages = [];
    messages.push(yield* ask.model("user", { messages }));
    return shows(messages);
  });
  const frame = startEpisode(env, {}, { answers: { user: "<think>hm</think>Hi" } }).step({});
  expect(frame.observation).toEqual([{ role: "assistant", content: "Hi", reasoning_content: "hm" }]);
  expect(frame.outside_calls[0].request).toEqual({ messages: [] });
});

it.each([
  ["judge", "splendid", "is no verdict"],
  ["judge", "", "is empty"],
  ["judge", "<think>1", "is only reasoning"],
  ["marker", { mark: "high" }, "answer.mark"],
])("spends no step when %s answers %j", (by, answer, reason) => {
  const episode = startEpisode(essay, {}, { answers: { [by]: answer } });
  expect(() => episode.step({ essay: "x", by })).toThrow(UnusableAnswer);
  expect(() => episode.step({ essay: "x", by })).toThrow(reason);
  expect(episode.frames).toHaveLength(1);
});

it("settles without asking, where unreadable text would ask", () => {
  function* judged() {
    return { ...shows(0), reward: yield* ask.service("marker", {}) };
  }
  const episode = startEpisode(
    withStep(judged, { unreadable: judged, maxSteps: 1, answers: { marker: 0.25 } }),
  );
  expect(episode.fork().verdict().return).toBe(-1);
  expect(episode.step({ text: "no action" }).reward).toBe(0.25);
});

it("names what cannot be replayed, and a step that asks without end", () => {
  expect(() => withStep(async () => shows(0))).toThrow("async step");
  expect(() => withStep(async function* () {})).toThrow("async step");
  expect(() => withStep(shows, { *grade() {} })).toThrow("grade of environment must be a plain function");
  const stepping = (step) => () => startEpisode(withStep(step, { answers: { a: 1 } })).step({});
  expect(stepping(() => Promise.resolve(shows(0)))).toThrow("async step");
  expect(
    stepping(function* () {
      yield ask.service("a", {});
    }),
  ).toThrow("with the star");
  expect(
    stepping(function* () {
      for (;;) yield* ask.service("a", {});
    }),
  ).toThrow("limit of 64");
});

it.each(contractChecks(essay, { answers, seeds: 2, rules: ["strict"] }))(
  "keeps the contract: $name",
  ({ run }) => run(),
);

it("audits under a script: a lenient judge pays for chance, and a missing one is named", () => {
  const randomReturn = (given) =>
    audit(essay, { budget: 1000, answers: given }).policies.find(({ policy }) => policy === "random")
      .mean_return;
  expect(randomReturn(answers)).toBe(0);
  expect(randomReturn({ ...answers, judge: "1" })).toBeGreaterThan(0);
  expect(() => audit(essay, { budget: 1000 })).toThrow('"judge" was asked');
});
