import { afterEach, describe, expect, test } from "vitest";
import { says } from "../support/mock-endpoint.ts";
import { echoesVerdict, hold, useEssays } from "./rig.ts";

const { server, judge, marker, step, read } = await useEssays();
const group = (size) => server.post("/envs/essay/groups", { size });
const stepGroup = ({ group_id }, essays, fields = {}) =>
  server.request("POST", `/groups/${group_id}/step`, {
    actions: essays.map((essay) => (typeof essay === "string" ? { essay } : essay)),
    ...fields,
  });
const rewardsOf = ({ body }) => body.results.map((result) => result && (result.code ?? result.reward));

afterEach(async () => {
  const { outside, outsideWaiting } = await server.get("/rig/peaks");
  expect(outside).toBeLessThanOrEqual(50);
  expect(outsideWaiting).toBeLessThanOrEqual(6);
});

describe("a group", () => {
  test("of 64 has all its calls under way at once, and a copy of the request adds none", async () => {
    const made = await group(64);
    const marks = made.results.map((_, member) => member / 64);
    const held = hold(judge);
    const copies = [1, 2].map(() => stepGroup(made, marks.map(String), { request_id: "same" }));
    await held.asked(64);
    held.release();
    const [first, second] = await Promise.all(copies);
    expect(rewardsOf(first)).toEqual(marks);
    expect(second.text).toBe(first.text);
    expect((await stepGroup(made, marks.map(String), { request_id: "same" })).text).toBe(first.text);
    expect(judge.requests).toHaveLength(64);
    expect((await read(made.results[16].episode_id)).steps[0].outside_calls[0].answer.content).toBe("0.25");
  });

  test("takes no step if one answer fails, and its retry asks only for that one", async () => {
    const made = await group(8);
    const essays = ["1", "1", "0.5", "1", "1", "1", "1", { essay: "", by: "nobody" }];
    judge.answer = (request) =>
      /0.5$/.test(request.body.messages[0].content) ? says("?") : echoesVerdict(request);
    const failed = await stepGroup(made, essays, { request_id: "a" });
    expect([failed.status, failed.body.detail]).toEqual([
      503,
      expect.stringMatching(/^actions\.2: .*no verdict/),
    ]);
    expect((await read(made.results[0].episode_id)).step_count).toBe(0);
    judge.answer = echoesVerdict;
    const retried = await stepGroup(made, essays.with(1, "0"), { request_id: "a" });
    expect(rewardsOf(retried)).toEqual([1, 0, 0.5, 1, 1, 1, 1, 0]);
    expect(judge.requests).toHaveLength(7 + 2);
  });

  test("holds only the members that step, and goes on without those that end meanwhile", async () => {
    const made = await group(5);
    const ids = made.results.map(({ episode_id }) => episode_id);
    const held = hold(judge);
    const waiting = stepGroup(made, ["1", "1", "1", { essay: "", by: "nobody" }, null]);
    await held.asked(3);
    const behind = step(ids[0], { essay: "", by: "nobody" });
    expect((await step(ids[4], { essay: "", by: "marker" })).body.step).toBe(1);
    await server.ok("DELETE", `/episodes/${ids[1]}`);
    for (const id of [ids[2], ids[3]]) await server.post(`/episodes/${id}/settle`);
    held.release();
    expect(rewardsOf(await waiting)).toEqual([1, "not_found", "finished", "finished", null]);
    expect((await behind).body.step).toBe(2);
  });
});

describe("rollouts", () => {
  const rollout = (seed, ...essays) => ({ reset: { seed }, actions: essays.map((essay) => ({ essay })) });

  test("ask side by side, and show their calls and usage", async () => {
    const held = hold(judge);
    const rollouts = Array.from({ length: 30 }, (_, at) => rollout(at % 2, String(at / 32), "1"));
    const scoring = server.post("/envs/essay/rollouts", { rollouts });
    await held.asked(30);
    held.release();
    const { rollouts: scored, stats } = await scoring;
    expect(scored.map(({ steps }) => steps.map(({ reward }) => reward))).toEqual(
      rollouts.map((_, at) => [at / 32, 1]),
    );
    expect(scored[8].steps[0].outside_calls).toMatchObject([{ answer: { content: "0.25" } }]);
    expect(stats.judge_usage).toMatchObject({ input_tokens: 600, usd: 1.2 });
  });

  test("ask again for an unusable answer, and after three fail as a whole", async () => {
    judge.answer = (request) => (judge.requests.length < 3 ? says("?") : echoesVerdict(request));
    const { rollouts } = await server.post("/envs/essay/rollouts", { rollouts: [rollout(1, "1")] });
    expect(rollouts[0].steps[0].reward).toBe(1);
    const failed = await server.request("POST", "/envs/essay/rollouts", {
      rollouts: [rollout(1, "1"), rollout(1, "junk")],
    });
    expect([failed.status, failed.body.detail]).toEqual([
      503,
      expect.stringMatching(/^rollouts\.1: actions\.0/),
    ]);
  });

  test("that carry their item forward wait for the earlier ones of that item", async () => {
    const rollouts = [1, 2, 1, 1].map((seed) => rollout(seed, "1", "1", "1"));
    const scored = (await server.post("/envs/carrying/rollouts", { rollouts })).rollouts;
    const carried = ({ steps }) =>
      steps[0].outside_calls[0].request.messages[0].content.split("+").length - 1;
    expect(scored.map(carried)).toEqual([0, 0, 1, 2]);
  });

  test("are refused before any call if one of them is malformed", async () => {
    const rollouts = [rollout(1, "1"), { reset: { seed: 1 }, actions: [{ essay: 5 }] }];
    expect((await server.request("POST", "/envs/essay/rollouts", { rollouts })).status).toBe(422);
    expect(judge.requests).toEqual([]);
  });
});

test("a baseline asks the real endpoints", async () => {
  expect((await server.post("/envs/essay/baseline", { episodes: 4 })).mean_score).toBe(0.5);
  expect(marker.requests).toHaveLength(12);
});
