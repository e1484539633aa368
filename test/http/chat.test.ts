import { describe, expect, it } from "vitest";
import { useServer } from "../server.ts";
import { call, calling } from "../support/calls.ts";

const server = useServer({
  entry: "test/support/worker-chat.ts",
  settings: { ADMIN_KEYS: "admin-key", AGENT_KEYS: "agent-key" },
  key: "admin-key",
});
const AGENT = { key: "agent-key" };
const RESET = { item: { target: 6 }, chat: true };
const add = (id, amount, stop = null) => call(id, "act", { add: amount, stop, echo: null, fail: null });
const THREE = calling(add("a", 1), add("b", 2), add("c", 3));
const reset = (options = RESET, as = undefined) => server.post("/envs/counter/reset", options, as);
const step = ({ episode_id }, action, request_id = undefined, as = undefined) =>
  server.post("/envs/counter/step", { episode_id, action, request_id }, as);
const idsOf = ({ metadata }) => metadata.messages.map(({ tool_call_id }) => tool_call_id);

describe("chat", () => {
  it("opens with a user message and the tools, and adds nothing unless asked", async () => {
    const { metadata } = await reset();
    expect(metadata.tools).toEqual((await server.get("/envs/counter/tools", { key: null })).tools);
    expect(metadata.messages).toEqual([{ role: "user", content: expect.stringContaining("calling a tool") }]);
    expect(metadata.ignored).toEqual([]);
    const plain = await reset({ seed: 1, chat: [{ role: "user" }] });
    expect(plain.metadata).not.toHaveProperty("messages");
    expect(plain.metadata.ignored).toEqual(["chat"]);
    expect((await server.request("POST", "/envs/counter/reset", { chat: "yes" })).status).toBe(422);
  });

  it("takes several calls as steps, and a retry gets the same sum, also after a crash", async () => {
    const episode = await reset();
    const first = await step(episode, THREE, "r");
    expect(first).toMatchObject({ step: 3, reward: -0.375, observation: { total: 6 } });
    expect(idsOf(first)).toEqual(["a", "b", "c"]);
    expect(await step(episode, THREE, "r")).toEqual(first);
    await server.post("/rig", { id: episode.episode_id, crash: true });
    expect(await step(episode, THREE, "r")).toEqual(first);
    expect(await reset({ episode_id: episode.episode_id, resume: true })).toEqual(first);
    const other = { episode_id: episode.episode_id, action: calling(add("c", 3)), request_id: "r" };
    expect((await server.request("POST", "/envs/counter/step", other)).status).toBe(409);
  });

  it("takes a message with as many calls as an episode has steps", async () => {
    const calls = Array.from({ length: 1000 }, (_, index) => add(`c${index}`, 1));
    expect(await step(await reset(), calling(...calls))).toMatchObject({ step: 1000, done: true });
  });

  it("answers the calls after the end without running them", async () => {
    const ended = await step(
      await reset(),
      calling(add("a", 1), add("b", 5, true), add("c", 1), add("d", 1)),
    );
    expect(ended).toMatchObject({ step: 2, done: true, reward: 0.75, metadata: { score: 1 } });
    expect(idsOf(ended)).toEqual(["a", "b", "c", "d"]);
    expect(ended.metadata.messages[3].content).toContain("not run");
  });

  it("stores a step for each call, which forks, policies and rollouts go on from", async () => {
    const episode = await reset();
    const message = { ...THREE.message, reasoning_content: "Let me see." };
    await step(episode, { message, tokens_used: 128 });
    const path = `/episodes/${episode.episode_id}`;
    const { steps, reset: options } = await server.get(path);
    expect(steps.map(({ reward }) => reward)).toEqual([-0.25, -0.125, -0.125]);
    expect(steps.map(idsOf)).toEqual([["a"], ["b"], ["c"]]);
    expect(steps[0].action.message.reasoning_content).toBe("Let me see.");
    const [fork] = (await server.post(`${path}/fork`, { at_step: 2 })).results;
    const { action } = await server.post(`/episodes/${fork.episode_id}/suggest`, { policy: "oracle" });
    expect(action).toEqual({ add: 3, stop: true });
    const { rollouts } = await server.post("/envs/counter/rollouts", {
      rollouts: [steps.map((taken) => taken.action), [{ message, tokens_used: 128 }]].map((actions) => ({
        reset: { ...options, ...RESET },
        actions,
      })),
    });
    expect(rollouts.map((rollout) => rollout.steps.map(({ reward }) => reward))).toEqual([
      [-0.25, -0.125, -0.125],
      [-0.5],
    ]);
    expect(rollouts[1]).toMatchObject({
      unused_actions: 0,
      normalized_return: rollouts[0].normalized_return,
    });
    expect(rollouts[1].initial.metadata.tools).toHaveLength(1);
  });

  it("takes none of a message's steps if the environment fails at one", async () => {
    const { episode_id } = await reset();
    const action = calling(add("a", 1), call("b", "act", { fail: "throw" }));
    expect((await server.request("POST", "/envs/counter/step", { episode_id, action })).status).toBe(500);
    expect((await server.get(`/envs/counter/state?episode_id=${episode_id}`)).step_count).toBe(0);
  });

  it.each([
    [call("x", "subtract"), 'Unknown tool "subtract"; use act'],
    [call("x", "act", '{"add": 1'), "arguments is not JSON"],
    [call("x", "act", "[1]"), "must be one JSON object"],
    [call("x", "act", { add: "many" }), "add: Invalid input"],
    [call("x", "act", { tokens_used: 0 }), 'no argument "tokens_used"'],
    [{ id: "x", type: "custom" }, "Unknown tool"],
  ])("scores the bad call %j, says why, and goes on", async (bad, why) => {
    const result = await step(await reset(), calling(bad, add("y", 2)));
    expect(result).toMatchObject({ step: 2, reward: -0.625, observation: { total: 2 } });
    expect(result.metadata.messages[0]).toMatchObject({
      role: "tool",
      content: expect.stringContaining(why),
    });
  });

  it("reads a message with no call as text, and never its reasoning", async () => {
    const episode = await reset();
    const said = await step(episode, { message: { content: [{ type: "text", text: 'So {"add": 4}' }] } });
    expect(said).toMatchObject({ observation: { total: 4 }, metadata: { messages: [{ role: "user" }] } });
    const thought = await step(episode, {
      message: { content: null, reasoning: '{"add": 1}', tool_calls: [] },
    });
    expect(thought).toMatchObject({ reward: -0.5, observation: { total: 4 } });
    const malformed = { episode_id: episode.episode_id, action: { message: { role: "user", content: "" } } };
    const { body } = await server.request("POST", "/envs/counter/step", malformed);
    expect(body.detail[0].loc).toEqual(["action", "message", "role"]);
  });

  it("works on a socket and in a group", async () => {
    const socket = await server.socket("/envs/counter/ws");
    await socket.ok("reset", RESET);
    expect(idsOf(await socket.ok("step", THREE))).toEqual(["a", "b", "c"]);
    socket.ws.close();
    const { group_id, results } = await server.post("/envs/counter/groups", { size: 3, reset: RESET });
    const request = { actions: [THREE, calling(add("a", 6, true)), THREE], request_id: "g" };
    const stepped = await server.post(`/groups/${group_id}/step`, request);
    expect(stepped.results.map(({ reward }) => reward)).toEqual([-0.375, 0.875, -0.375]);
    await server.post("/rig", { id: results[0].episode_id, crash: true });
    expect(await server.post(`/groups/${group_id}/step`, request)).toEqual(stepped);
    expect((await step(results[2], calling(add("d", 0, true)))).metadata.score).toBe(1);
  });

  it("is allowed in a sealed run, where no message holds the truth", async () => {
    const { run_id } = await server.post("/runs", { env: "counter", sealed: true, episodes: 2 });
    const episode = await reset({ run_id, chat: true }, AGENT);
    const ended = await step(episode, calling(add("a", 1), add("b", 1, true)), undefined, AGENT);
    const trajectory = await server.get(`/episodes/${episode.episode_id}`, AGENT);
    expect(trajectory.reset.chat).toBe(true);
    const { target } = (await server.get(`/episodes/${episode.episode_id}`)).steps[1].observation;
    expect(target).toBeGreaterThan(0);
    expect(JSON.stringify([episode, ended, trajectory])).not.toContain(String(target));
    const open = await step(await reset(), calling(add("a", 1, true)));
    expect(open.metadata.messages[0].content).toContain("target");
  });

  it("leaves an environment its own message, chat and tools", async () => {
    const { episode_id, observation, metadata } = await server.post("/envs/namesake/reset", {
      chat: "lobby",
    });
    expect([observation.heard, metadata.messages]).toEqual(["lobby", undefined]);
    const heard = async (action) =>
      (await server.post("/envs/namesake/step", { episode_id, action })).observation.heard;
    expect(await heard({ message: "hello" })).toBe("hello");
    expect(await heard(calling(call("a", "act", { message: "by tool" })))).toBe("by tool");
    expect(await server.get("/envs/namesake/tools")).toEqual({ hammer: true });
    const { run_id } = await server.post("/runs", { env: "namesake", sealed: true });
    expect((await server.request("POST", "/envs/namesake/reset", { run_id, chat: "x" }, AGENT)).status).toBe(
      403,
    );
  });
});
