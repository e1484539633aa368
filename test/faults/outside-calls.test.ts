import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { hold, useEssays } from "../outside/rig.ts";

/** An idle object leaves memory after 10 s. */
const LONGER_THAN_IDLE_MS = 13_000;

describe("a server whose endpoints take their time", async () => {
  const { server, judge, reset, step, read } = await useEssays({ settings: { HOST_POOL: "0" } });

  it("takes a step once if it is killed during the call, and never asks again after the step", async () => {
    const id = await reset();
    const send = () => step(id, { essay: "1" }, { request_id: "a" });
    const held = hold(judge);
    const lost = send().catch(() => "lost");
    await held.asked();
    await server.restart();
    held.release();
    expect(await lost).toBe("lost");
    expect((await read(id)).step_count).toBe(0);
    const taken = await send();
    expect(taken.body).toMatchObject({ step: 1, reward: 1 });

    await server.restart();
    expect((await send()).text).toBe(taken.text);
    const { results } = await server.post(`/episodes/${id}/fork`);
    expect((await read(results[0].episode_id)).steps).toMatchObject([
      { outside_calls: [{ endpoint: "judge" }] },
    ]);
    expect(judge.requests).toHaveLength(2);
  });

  it("steps all of a group or none across a kill", async () => {
    const { group_id } = await server.post("/envs/essay/groups", { size: 8 });
    const send = () =>
      server.post(`/groups/${group_id}/step`, { actions: Array(8).fill({ essay: "1" }), request_id: "a" });
    const held = hold(judge);
    const lost = send().catch(() => "lost");
    await held.asked(8);
    await server.restart();
    held.release();
    expect(await lost).toBe("lost");
    const taken = await send();
    expect(taken.results.map(({ step }) => step)).toEqual(Array(8).fill(1));
    await server.restart();
    expect(await send()).toEqual(taken);
    expect(judge.requests).toHaveLength(16);
  });

  it("keeps hosts and relays awake for their answers, also once the caller has hung up", async () => {
    const socket = await server.socket("/envs/essay/ws");
    await socket.ok("reset");
    const { group_id } = await server.post("/envs/essay/groups", { size: 8 });
    const held = hold(judge);
    const waiting = [
      socket.ok("step", { essay: "1" }),
      server.post(`/groups/${group_id}/step`, { actions: Array(8).fill({ essay: "1" }) }),
    ];
    const [left, gone] = [await reset(), new AbortController()];
    const body = JSON.stringify({ episode_id: left, action: { essay: "0" } });
    const init = { method: "POST", body, headers: { authorization: "Bearer admin" }, signal: gone.signal };
    fetch(`${server.url}/envs/essay/step`, init).catch(() => {});
    await held.asked(10);
    gone.abort();
    await sleep(LONGER_THAN_IDLE_MS);
    held.release();
    expect(await Promise.all(waiting)).toMatchObject([
      { reward: 1 },
      { results: Array(8).fill({ reward: 1 }) },
    ]);
    await expect.poll(async () => (await read(left)).step_count).toBe(1);
    expect(judge.requests).toHaveLength(10);
    socket.ws.close();
  });
});

describe("an episode that expires", async () => {
  const { server, judge, reset, step } = await useEssays({
    settings: { RETENTION_DAYS: String(3 / 86_400) },
  });

  it("ends its waiting step, and its run counts it once", async () => {
    const { run_id } = await server.post("/runs", { env: "essay" });
    const held = hold(judge);
    const replies = await Promise.all(
      [{}, { run_id }].map(async (options) => step(await reset(options), { essay: "1" })),
    );
    expect(replies.map(({ body }) => body.code)).toEqual(["not_found", "finished"]);
    expect(judge.requests).toHaveLength(2);
    held.release();
    expect(await server.post(`/runs/${run_id}/close`)).toMatchObject({ abandoned: 1, finished: 0 });
  });
});

describe("the largest requests", async () => {
  const { server, judge, marker } = await useEssays();

  it("stay within Cloudflare's limits: a group of 256 with two calls each", async () => {
    const { group_id } = await server.post("/envs/essay/groups", { size: 256 });
    const actions = Array(256).fill({ essay: "1", by: "both" });
    const { results } = await server.post(`/groups/${group_id}/step`, { actions });
    expect(results.map(({ reward }) => reward)).toEqual(Array(256).fill(0.5));
    expect([judge.requests.length, marker.requests.length]).toEqual([256, 256]);
    expect((await server.get("/rig/peaks")).outsideWaiting).toBeLessThanOrEqual(6);
  });

  it("are refused past 400 calls one after another", async () => {
    const rollouts = Array(401).fill({ reset: { seed: 1 }, actions: [{ essay: "1" }] });
    const { status, body } = await server.request("POST", "/envs/carrying/rollouts", { rollouts });
    expect([status, body.detail]).toEqual([413, expect.stringContaining("limit of 400")]);
    expect(judge.requests).toHaveLength(400);
    expect((await server.get("/rig/peaks")).outside).toBeLessThanOrEqual(50);
  });
});
