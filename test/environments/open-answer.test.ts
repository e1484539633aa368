import { describe, expect, it } from "vitest";
import { outcomeOf } from "../../src/core/episode.ts";
import { UnusableAnswer } from "../../src/core/outside/calls.ts";
import { withAnswers } from "../../src/core/outside/script.ts";
import { startEpisode } from "../../src/core/play.ts";
import { openAnswer } from "../../src/environments/open-answer/index.ts";
import { audit } from "../../src/testing/index.ts";

const city = { question: "Which is India's largest city?", answer: "Mumbai", answer_aliases: ["Bambai"] };
const year = { question: "In which year did it open?", answer: 1998 };
const rubric = [
  { criterion: "Names the lid", points: 3 },
  { criterion: "Names the heat", points: 1 },
  { criterion: "Advises water", points: -4 },
];
const fire = { question: "A pan is on fire. What now?", rubric };

function play(item, action, judge = "correct", options = {}) {
  const episode = startEpisode(withAnswers(openAnswer, { judge }), { item, ...options });
  const frame = episode.step(typeof action === "string" ? { text: action } : action);
  return { ...frame, ...frame.revealed, calls: frame.outside_calls ?? [], episode };
}

describe("without the judge", () => {
  it.each([
    [city, "mumbai.", "right"],
    [city, "Bambai", "right"],
    [city, `${"Delhi is smaller. ".repeat(30)}\nAnswer: Mumbai`, "right"],
    [city, '```json\n{"answer": "Mumbai"}\n```', "right"],
    [{ ...city, answer_aliases: [] }, "Mumbai or Delhi", "wrong"],
    [year, "\\boxed{1997}", "wrong"],
    [year, "<think>1998</think>1997", "wrong"],
    [{ question: "Which sign ends a question?", answer: "?" }, "?", "right"],
    [{ question: "Name the song", answer: "I Don't Know" }, "I don't know", "right"],
    [year, "Sorry, I don’t know.", "not_attempted"],
    [year, "1997 or 1998", "wrong"],
    [year, "In 1997.", "wrong"],
    [{ question: "How far?", answer: 3, unit: "km" }, "3000 m", "right"],
    [year, "N/A", "not_attempted"],
    [year, "", "not_attempted"],
    [year, { answer: " " }, "not_attempted"],
    [city, "<think>Mumbai", "not_attempted"],
    [fire, "No idea", "not_attempted"],
    [fire, "Use the lid. ".repeat(4000), "wrong"],
  ])("settles reply %#", (item, reply, verdict) => {
    expect(play(item, reply)).toMatchObject({ verdict, reward: Number(verdict === "right"), calls: [] });
  });

  it("the policies play every built-in question", () => {
    for (let seed = 0; seed < 60; seed++) {
      for (const policy of ["oracle", "random", "heuristic"]) {
        const split = ["train", "validation", "test"][seed % 3];
        expect(startEpisode(openAnswer, { seed, split }).play(policy).frame.outside_calls).toBeUndefined();
      }
    }
  });
});

describe("with the judge", () => {
  it.each([
    ["correct", "right", 1],
    ["incorrect", "wrong", 0],
    ["not_attempted", "not_attempted", 0],
  ])("%s is %s", (said, verdict, reward) => {
    const played = play(city, "Bombay", JSON.stringify({ reason: "Mumbai it is", verdict: said }));
    expect(played).toMatchObject({ verdict, reward, decided_by: "judge", reason: "Mumbai it is" });
    expect(played.observation).toEqual({ question: city.question });
  });

  it.each(["1998, 2 years later", "I do not recall the year, though it was after 1990."])(
    "the matcher does not call %j wrong",
    (reply) => expect(play(year, reply).decided_by).toBe("judge"),
  );

  it.each([
    "<think>SECRET</think>Bombay",
    { answer: "<think>SECRET</think>Bombay" },
    { message: { role: "assistant", reasoning_content: "SECRET", content: "Bombay" } },
  ])("thinking is not sent: %j", (action) => {
    const sent = JSON.stringify(play(city, action).calls);
    expect([sent.includes("Bombay"), sent.includes("SECRET")]).toEqual([true, false]);
  });

  it("a verdict that cannot be read is a fault, which does not quote it", () => {
    expect(() => play(city, "Bombay", "Mumbai")).toThrow(UnusableAnswer);
    expect(() => play(city, "Bombay", "Mumbai")).not.toThrow("Mumbai");
  });

  it("the options name it, and shape its requests", () => {
    const env = withAnswers(openAnswer, { stern: "incorrect" });
    const reset = { item: city, judge: "stern", judge_votes: 3, judge_temperature: 0.5 };
    const { outside_calls } = startEpisode(env, reset).step({ answer: "Bombay" });
    expect(outside_calls).toMatchObject(Array(3).fill({ endpoint: "stern", request: { temperature: 0.5 } }));
    expect(() => startEpisode(env, { judge_votes: 2 })).toThrow("odd");
  });
});

describe("a rubric", () => {
  const meeting =
    (...met) =>
    (_request, { call }) =>
      met.includes(call) ? "met" : "not_met";

  it.each([
    [[0, 1], 1, "right"],
    [[0], 0.75, "right"],
    [[1], 0.25, "wrong"],
    [[1, 2], 0, "wrong"],
  ])("with the criteria %j met pays %d", (met, reward, verdict) => {
    const { episode, ...played } = play({ ...fire, answer: "A lid" }, "A lid", meeting(...met));
    expect(played).toMatchObject({ reward, verdict, criteria: rubric });
    expect(episode.verdict()).toMatchObject({ score: reward, passed: verdict === "right" });
  });

  it("is refused at the reset if its calls cannot fit a step, and graded at the limit", () => {
    const item = { question: "é".repeat(16_000), rubric: Array(64).fill(rubric[0]) };
    expect(play(item, "a".repeat(48 * 1024 - 2), "met").reward).toBe(1);
    expect(() => play(item, "", "met", { judge_votes: 3 })).toThrow("192 calls");
    expect(() => play({ ...item, question: "é".repeat(20_000) }, "")).toThrow("too long");
    expect(() => play({ question: "?" }, "")).toThrow("an answer or a rubric");
  });

  it("passes the audit", () => {
    const items = [0, 1, 2, 3, 4, 5, 6, 7].map(
      (seed) => startEpisode(openAnswer, { seed, graded_by: "rubric" }).plan.item,
    );
    expect(play(items[0], openAnswer.oracle({ item: items[0] }), openAnswer.answers.judge).reward).toBe(1);
    expect(audit(openAnswer, { items, budget: 1000 }).findings).toEqual([]);
  });

  it("counts in a run's shares, below 0 too", () => {
    const { statistics } = openAnswer;
    const played = [
      play(city, "Mumbai"),
      play(city, "Bombay"),
      play(year, ""),
      play(fire, "Water", meeting(2)),
    ];
    const outcomes = played.map(({ episode }) => outcomeOf(episode.plan, episode.verdict()));
    expect(statistics.report(outcomes.reduce(statistics.add, statistics.empty()))).toEqual({
      right: 0.5,
      wrong: 0.25,
      not_attempted: 0.25,
      right_given_attempted: expect.closeTo(2 / 3, 3),
      f_score: expect.closeTo(4 / 7, 3),
      judged: 0.5,
      mean_rubric_share: -1,
    });
  });
});
