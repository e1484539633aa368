import { describe, expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";
import { call, calling } from "../support/calls.ts";

const settings = { ADMIN_KEYS: "admin", AGENT_KEYS: "agent", HOST_POOL: "2" };
const server = useServer({ entry: RIGGED, key: "admin", settings });
const createRun = async (body = {}) => (await server.post("/runs", { env: "counter", ...body })).run_id;
const begin = async (run_id) => (await server.post("/envs/counter/reset", { run_id })).episode_id;
const step = (episode_id, action, rest = {}, key = "admin") =>
  server.post("/envs/counter/step", { episode_id, action, ...rest }, { key });
const drained = async (run_id) => {
  await expect.poll(async () => (await server.get(`/runs/${run_id}`)).pending, { timeout: 30_000 }).toBe(0);
  return server.get(`/runs/${run_id}`);
};
const usage = { input_tokens: 100, output_tokens: 10, reasoning_tokens: 4, usd: 0.1 };
const times = (count) => ({
  input_tokens: 100 * count,
  output_tokens: 10 * count,
  reasoning_tokens: 4 * count,
  usd: count / 10,
});

describe("usage", () => {
  it("is stored on steps, and summed once on episodes and runs", async () => {
    const recorded = { model: "m", system: "Be brief.", sampling: { temperature: 0.5 } };
    const run_id = await createRun(recorded);
    const id = await begin(run_id);
    const retried = { usage, finish_reason: "length", request_id: "r" };
    await step(id, { text: "<think>and so" }, retried);
    await step(id, { text: "<think>and so" }, retried);
    const [{ function: tool }] = (await server.get("/envs/counter/tools")).tools;
    const twoCalls = calling(call("a", tool.name, { add: 1 }), call("b", tool.name, { add: 1 }));
    await step(id, twoCalls, { usage, finish_reason: "tool_calls" });
    const socket = await server.socket("/envs/counter/ws");
    await socket.ok("reset", { episode_id: id, resume: true });
    await socket.send({ type: "step", data: { stop: true }, usage });

    const trajectory = await server.get(`/episodes/${id}`);
    expect(trajectory.steps.map((each) => [each.usage, each.finish_reason])).toEqual([
      [usage, "length"],
      [usage, "tool_calls"],
      [undefined, undefined],
      [usage, undefined],
    ]);
    expect(trajectory.usage).toEqual(times(3));
    expect(await drained(run_id)).toMatchObject({
      ...recorded,
      usage: times(3),
      judge_usage: null,
      usage_claimed: false,
      usage_share: 1,
      mean_turns: 3,
      unreadable_share: expect.closeTo(1 / 3),
      cut_off_share: 0.5,
    });
    const counted = { turns: 3, unreadable: 1, cut_off: 1, usage: times(3), judge_usage: null };
    expect((await server.get(`/runs/${run_id}/episodes`)).episodes).toMatchObject([counted]);
    expect(await server.get(`/runs/${run_id}/episodes/0`)).toMatchObject(counted);
  });

  it("has no price if one reply has none, and refuses what no reply can cost", async () => {
    const id = await begin();
    await expect(step(id, {}, { usage: { ...usage, usd: -1 } })).rejects.toThrow(/422.*usd/s);
    await expect(step(id, {}, { usage: { prompt_tokens: 1 } })).rejects.toThrow(/422.*input_tokens/s);
    await step(id, {}, { usage });
    await step(id, {}, { usage: { input_tokens: 100, output_tokens: 10 } });
    expect((await server.get(`/episodes/${id}`)).usage).toEqual({
      ...times(2),
      reasoning_tokens: 4,
      usd: null,
    });
  });

  it("is on the leaderboard as measured only if an admin key gave it for every turn", async () => {
    const players = { measured: ["admin", usage], claimed: ["agent", usage], partial: ["agent", undefined] };
    for (const [name, [key, first]] of Object.entries(players)) {
      const run_id = await createRun({ name, sealed: true, episodes: 1 });
      const id = await begin(run_id);
      await step(id, {}, { usage: first }, key);
      await step(id, { stop: true }, { usage });
      await server.post(`/runs/${run_id}/close`);
    }
    const { entries } = (await server.get("/leaderboard")).boards[0];
    expect(entries.map((entry) => [entry.name, entry.usage, entry.claimed_usage])).toEqual([
      ["measured", times(2), null],
      ["claimed", null, times(2)],
      ["partial", null, null],
    ]);
  });
});

describe("a context overflow", () => {
  it.each([
    { sealed: false, mean_score: 0.25 },
    { sealed: true, mean_score: 0 },
  ])("ends an episode as truncated, and is in the mean (sealed: $sealed)", async ({ sealed, mean_score }) => {
    const run_id = await createRun({ sealed });
    const id = await begin(run_id);
    await step(id, { add: 1 });
    await server.post(`/episodes/${id}/settle`, { reason: "context_overflow" });
    expect((await server.get(`/episodes/${id}`)).settlement.metadata.truncated).toBe(true);
    const summary = await drained(run_id);
    expect(summary).toMatchObject({ finished: 1, abandoned: 0, context_overflows: 1, mean_score });
  });
});
