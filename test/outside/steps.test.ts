import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { connect } from "../protocols/mcp-client.ts";
import { call, calling } from "../support/calls.ts";
import { says, sends } from "../support/mock-endpoint.ts";
import { AGENT, echoesVerdict, hold, JUDGE_KEY, useEssays } from "./rig.ts";

const { server, judge, marker, reset, step, read } = await useEssays();
const USAGE = { input_tokens: 10, output_tokens: 2, reasoning_tokens: 0, usd: 0.02 };

describe("answers", () => {
  test("are stored with their step, and the trajectory shows each call and the usage", async () => {
    const id = await reset({ examiner: "judge" });
    expect((await step(id, { essay: "0.75", by: "in turn" })).body.reward).toBe(0.5);
    const { initial, steps, judge_usage } = await read(id);
    expect(initial).toMatchObject({
      observation: { topic: "topic" },
      outside_calls: [{ endpoint: "judge" }],
    });
    expect(steps[0].outside_calls).toEqual([
      {
        kind: "model",
        endpoint: "judge",
        request: { messages: judge.requests[1].body.messages },
        answer: { role: "assistant", content: "0.75" },
        model: "small",
        finish_reason: "stop",
        usage: USAGE,
      },
      { kind: "service", endpoint: "marker", request: { essay: "0.75" }, answer: { mark: 0.5 } },
    ]);
    expect(judge_usage).toMatchObject({ input_tokens: 20, usd: 0.04 });
    expect(judge.requests[1].authorization).toBe(`Bearer ${JUDGE_KEY}`);
  });

  test("are not asked for again by a retry or a fork", async () => {
    const options = { examiner: "judge", request_id: "once" };
    const id = await reset(options);
    const first = await step(id, { essay: "1" }, { request_id: "a" });
    expect(await reset(options)).toBe(id);
    expect((await step(id, { essay: "1" }, { request_id: "a" })).text).toBe(first.text);
    const { results } = await server.post(`/episodes/${id}/fork`, { count: 2 });
    const inherited = (await read(results[1].episode_id)).steps[0].outside_calls;
    expect(inherited).toEqual((await read(id)).steps[0].outside_calls);
    expect(judge.requests).toHaveLength(2);
    expect((await step(results[1].episode_id, { essay: "0.25" })).body).toMatchObject({
      step: 2,
      reward: 0.25,
    });
  });

  test("reach each tool call of a message, and none is stored if a later one fails", async () => {
    const id = await reset();
    const [{ function: tool }] = (await server.get("/envs/essay/tools")).tools;
    const message = (...essays) =>
      calling(...essays.map((essay, at) => call(`c${at}`, tool.name, { essay })));
    expect((await step(id, message("1", "junk"))).status).toBe(503);
    expect((await step(id, message("1", "0.5"))).body).toMatchObject({ step: 2, reward: 1.5 });
    const { steps } = await read(id);
    expect(steps.map(({ outside_calls }) => outside_calls.map(({ answer }) => answer.content))).toEqual([
      ["1"],
      ["0.5"],
    ]);
  });

  test("reach an unreadable turn", async () => {
    const { episode_id } = await server.post("/envs/lenient/reset");
    const { reward } = await server.post("/envs/lenient/step", { episode_id, action: { text: "no JSON" } });
    expect(reward).toBe(0.5);
  });

  test("come over a socket and over MCP alike", async () => {
    const socket = await server.socket("/envs/essay/ws");
    await socket.ok("reset", { examiner: "judge" });
    const frames = [socket.ok("step", { essay: "0.25" }), socket.ok("state")];
    expect(await Promise.all(frames)).toMatchObject([{ reward: 0.25 }, { step_count: 1 }]);
    expect((await socket.send({ type: "step", data: { essay: "junk" } })).type).toBe("error");
    socket.ws.close();
    const mcp = await connect(server, "/envs/essay/mcp");
    const { episode_id } = await mcp.data("start_episode");
    expect((await mcp.data("act", { episode_id, essay: "0.75" })).reward).toBe(0.75);
  });
});

describe("while a step waits", () => {
  test("ten copies of it ask once, and other episodes and reads go on", async () => {
    const [id, other] = [await reset(), await reset()];
    const held = hold(judge);
    const copies = Array.from({ length: 10 }, () => step(id, { essay: "1" }, { request_id: "same" }));
    await held.asked();
    expect((await step(other, { essay: "x", by: "marker" })).body.reward).toBe(0.5);
    expect((await read(id)).step_count).toBe(0);
    held.release();
    const replies = await Promise.all(copies);
    expect(new Set(replies.map(({ text }) => text)).size).toBe(1);
    expect(replies[0].body).toMatchObject({ step: 1, reward: 1 });
    expect(judge.requests).toHaveLength(1);
  });

  test("copies share its failure", async () => {
    const socket = await server.socket("/envs/essay/ws");
    const { episode_id } = await socket.ok("reset");
    const held = hold(judge);
    const copies = Array.from({ length: 10 }, () =>
      step(episode_id, { essay: "junk" }, { request_id: "same" }),
    );
    await held.asked();
    await Promise.all(Array.from({ length: 10 }, () => socket.ok("state")));
    held.release();
    expect((await Promise.all(copies)).map(({ status }) => status)).toEqual(Array(10).fill(503));
    expect(judge.requests.length).toBeLessThan(3);
    socket.ws.close();
  });

  test("other steps of its episode come after it", async () => {
    const id = await reset();
    const held = hold(judge);
    const first = step(id, { essay: "1" }, { request_id: "a" });
    await held.asked();
    const others = [
      step(id, { essay: "", by: "nobody" }),
      step(id, { essay: "0" }, { at_step: 0 }),
      step(id, { essay: "0" }, { request_id: "a" }),
    ];
    expect((await read(id)).step_count).toBe(0);
    held.release();
    expect(await Promise.all([first, ...others])).toMatchObject([
      { body: { step: 1, reward: 1 } },
      { body: { step: 2 } },
      { status: 409 },
      { status: 409 },
    ]);
    expect(judge.requests).toHaveLength(1);
  });

  test("its socket answers pings, by which clients tell a dead server", async () => {
    const socket = await server.socket("/envs/essay/ws");
    await socket.ok("reset");
    const held = hold(judge);
    const waiting = socket.ok("step", { essay: "1" });
    await held.asked();
    socket.ws.ping();
    await once(socket.ws, "pong", { signal: AbortSignal.timeout(10_000) });
    const state = socket.ok("state");
    held.release();
    expect(await Promise.all([waiting, state])).toMatchObject([{ reward: 1 }, { step_count: 1 }]);
    socket.ws.close();
  });

  test("a caller that hangs up cannot take it back", async () => {
    const id = await reset();
    const held = hold(judge);
    const gone = new AbortController();
    const body = JSON.stringify({ episode_id: id, action: { essay: "0" } });
    const headers = { authorization: "Bearer admin" };
    const sent = fetch(`${server.url}/envs/essay/step`, {
      method: "POST",
      body,
      headers,
      signal: gone.signal,
    });
    await held.asked();
    gone.abort();
    await sent.catch(() => {});
    const next = step(id, { essay: "1", by: "nobody" });
    await read(id);
    held.release();
    expect((await next).body.step).toBe(2);
  });

  test.each([
    ["a settlement", 409, ({ id }) => server.post(`/episodes/${id}/settle`)],
    ["a close", 409, ({ run_id }) => server.post(`/runs/${run_id}/close`)],
    ["a delete", 409, ({ id }) => server.ok("DELETE", `/episodes/${id}`)],
  ])("%s ends it at once, and the run counts the episode once", async (_, status, end) => {
    const { run_id } = await server.post("/runs", { env: "essay" });
    const id = await reset({ run_id });
    const held = hold(judge);
    const waiting = step(id, { essay: "1" });
    await held.asked();
    await end({ id, run_id });
    expect((await waiting).status).toBe(status);
    held.release();
    expect(await server.post(`/runs/${run_id}/close`)).toMatchObject({
      abandoned: 1,
      finished: 0,
      failed: 0,
    });
  });

  test("its answer never reaches a new episode of the same name", async () => {
    const id = await reset({ episode_id: "named" });
    const held = hold(judge);
    const waiting = step(id, { essay: "1" });
    await held.asked();
    await server.ok("DELETE", `/episodes/${id}`);
    expect((await waiting).status).toBe(404);
    await reset({ episode_id: "named" });
    held.release();
    expect((await step(id, { essay: "0.5" })).body).toMatchObject({ step: 1, reward: 0.5 });
  });
});

describe("while a reset waits", () => {
  test("copies of it ask once", async () => {
    const held = hold(judge);
    const copies = Array.from({ length: 10 }, () => reset({ examiner: "judge", request_id: "copied" }));
    await held.asked();
    held.release();
    expect(new Set(await Promise.all(copies)).size).toBe(1);
    expect(judge.requests).toHaveLength(1);
  });

  test("its run closes without it", async () => {
    const { run_id } = await server.post("/runs", { env: "essay", reset: { examiner: "judge" } });
    const held = hold(judge);
    const waiting = server.request("POST", "/envs/essay/reset", { run_id });
    await held.asked();
    expect(await server.post(`/runs/${run_id}/close`)).toMatchObject({
      status: "closed",
      failed: 0,
      pending: 0,
    });
    expect((await waiting).status).toBe(503);
    held.release();
  });
});

describe("an agent key", () => {
  const sealedEpisode = async () => {
    const { run_id } = await server.post("/runs", { env: "essay", sealed: true, episodes: 1 });
    return { run_id, id: await reset({ run_id }, AGENT) };
  };

  test("causes no call outside a run", async () => {
    const { run_id } = await server.post("/runs", { env: "essay" });
    const [alone, inRun] = [await reset({}, AGENT), await reset({ run_id }, AGENT)];
    const { results } = await server.post(`/episodes/${inRun}/fork`, {}, AGENT);
    const { group_id } = await server.post("/envs/essay/groups", { size: 1 }, AGENT);
    const action = { essay: "1" };
    const refused = [
      ["/envs/essay/reset", { examiner: "judge" }],
      ["/envs/essay/step", { episode_id: alone, action }],
      ["/envs/essay/step", { episode_id: results[0].episode_id, action }],
      [`/groups/${group_id}/step`, { actions: [action] }],
      ["/envs/essay/rollouts", { rollouts: [{ reset: { seed: 1 }, actions: [action] }] }],
      ["/envs/essay/baseline", {}],
    ];
    for (const [path, body] of refused) {
      const reply = await server.request("POST", path, body, AGENT);
      expect([path, reply.status, reply.body.detail]).toEqual([
        path,
        403,
        expect.stringContaining("inside a run"),
      ]);
    }
    expect([...judge.requests, ...marker.requests]).toEqual([]);
    expect((await step(alone, { essay: "", by: "nobody" }, {}, AGENT)).status).toBe(200);
    expect((await step(inRun, action, {}, AGENT)).body.reward).toBe(1);
  });

  test("sees no call in a sealed run, whose summary has the judge's usage", async () => {
    const { run_id, id } = await sealedEpisode();
    const seen = [];
    judge.answer = ({ body }) => says(body.messages[0].content);
    seen.push(await step(id, { essay: "1" }, {}, AGENT));
    judge.answer = ({ body }) => sends(400, { error: body.messages[0].content });
    seen.push(await step(id, { essay: "1" }, {}, AGENT));
    judge.answer = echoesVerdict;
    for (let turn = 0; turn < 3; turn++) seen.push(await step(id, { essay: "1" }, {}, AGENT));
    expect(seen.map(({ status }) => status)).toEqual([503, 503, 200, 200, 200]);
    expect(JSON.stringify([seen, await read(id, AGENT)])).not.toMatch(/secret-|outside_calls|judge_usage/);
    expect(JSON.stringify(await read(id))).toContain("secret-");
    await expect
      .poll(() => server.get(`/runs/${run_id}`))
      .toMatchObject({ finished: 1, judge_usage: { input_tokens: 30, usd: 0.06 } });
  });

  test("gets no second guess in a sealed run by making the judge fail, and no score for giving up", async () => {
    const { run_id, id } = await sealedEpisode();
    expect((await step(id, { essay: "junk" }, {}, AGENT)).status).toBe(503);
    expect((await step(id, { essay: "1" }, {}, AGENT)).status).toBe(409);
    expect(judge.requests).toHaveLength(1);
    const summary = await server.post(`/runs/${run_id}/close`);
    expect(summary).toMatchObject({ failed: 1, abandoned: 0, mean_score: null });
  });
});
