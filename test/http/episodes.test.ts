import { describe, expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

describe.each([
  ["a host for each episode", {}],
  ["a pool of hosts", { HOST_POOL: "2" }],
])("episodes over HTTP, with %s", (_name, settings) => {
  const server = useServer({ entry: RIGGED, settings });
  const reset = (options = {}) => server.post("/envs/counter/reset", options);
  const step = (episode_id, action, request_id) =>
    server.request("POST", "/envs/counter/step", { episode_id, action, request_id });
  const state = (id) => server.get(`/envs/counter/state?episode_id=${encodeURIComponent(id)}`);

  it("keeps state from reset to grade", async () => {
    const first = await reset({ item: { target: 5 }, seed: 7, colour: "red", task_id: null });
    const id = first.episode_id;
    expect(first).toMatchObject({ step: 0, reward: null, done: false, observation: { total: 0 } });
    expect(first.metadata).toMatchObject({ episode_id: id, seed: 7, rules: "strict", ignored: ["colour"] });
    expect((await step(id, { add: 2 })).body).toMatchObject({
      step: 1,
      reward: -0.125,
      observation: { total: 2 },
    });
    expect((await server.request("POST", "/envs/counter/grade", { episode_id: id })).status).toBe(409);
    expect((await step(id, { text: 'Sure!\n```json\n{"Add": "3", "stop": true}\n```' })).body.done).toBe(
      true,
    );
    expect(await state(id)).toMatchObject({ step_count: 2, done: true, cumulative_reward: 0.75 });
    const grade = await server.post("/envs/counter/grader", { episode_id: id, task_id: "far" });
    expect(grade).toEqual({
      episode_id: id,
      task_id: "near",
      score: 1,
      passed: true,
      breakdown: {},
      return: 0.75,
    });
    expect((await step(id, { add: 1 })).body.code).toBe("finished");
  });

  it("grades an unfinished episode only under the reference rules", async () => {
    const { episode_id } = await reset({ rules: "reference" });
    expect((await server.post("/envs/counter/grade", { episode_id })).score).toBe(0);
  });

  it("draws a seed that, like the item's id, makes the item again", async () => {
    const targetOf = async (options) => {
      const { episode_id, metadata } = await reset(options);
      return { ...metadata, target: (await step(episode_id, { stop: true })).body.observation.target };
    };
    const drawn = await targetOf({ task_id: "far" });
    expect((await targetOf({ task_id: "far", seed: drawn.seed })).target).toBe(drawn.target);
    expect((await targetOf({ item_id: drawn.item_id })).target).toBe(drawn.target);
    expect((await targetOf({ task_id: "far", seed: drawn.seed, split: "test" })).target).not.toBe(
      drawn.target,
    );
  });

  it("records the trajectory, and shows an inline item only at the end", async () => {
    const first = await reset({ item: { target: 98765 }, prompt: true, tags: ["a"] });
    const path = `/episodes/${first.episode_id}`;
    const one = (await step(first.episode_id, { add: 1 })).body;
    expect(JSON.stringify(await server.get(path))).not.toContain('"target"');
    const two = (await step(first.episode_id, { stop: true, tokens_used: 128 })).body;
    expect(two.reward).toBe(-0.25);
    expect(two.metadata.prompt).toContain("98765");
    expect(await server.get(path)).toMatchObject({
      env: "counter",
      reset: { item: { target: 98765 }, tags: ["a"] },
      initial: first,
      steps: [
        { action: { add: 1 }, ...one },
        { action: { stop: true, tokens_used: 128 }, ...two },
      ],
      done: true,
    });
    expect((await server.get(`${path}?offset=1&limit=5`)).steps).toMatchObject([two]);
  });

  it("makes one transition of one keyed step sent 10 times at once", async () => {
    const { episode_id } = await reset();
    const replies = await Promise.all(Array.from({ length: 10 }, () => step(episode_id, { add: 1 }, "r")));
    expect(replies.map(({ text }) => text)).toEqual(Array(10).fill(replies[0].text));
    expect(replies[0].body.step).toBe(1);
    expect((await state(episode_id)).step_count).toBe(1);
    expect((await step(episode_id, { add: 2 }, "r")).status).toBe(409);
  });

  it("makes one episode of one keyed reset sent 10 times at once", async () => {
    const replies = await Promise.all(Array.from({ length: 10 }, () => reset({ request_id: "once" })));
    await step(replies[0].episode_id, { add: 1 });
    expect([...replies, await reset({ request_id: "once" })]).toEqual(Array(11).fill(replies[0]));
    expect(
      (await server.request("POST", "/envs/counter/reset", { request_id: "once", seed: 1 })).status,
    ).toBe(409);
  });

  it("keeps every acknowledged step and request id through kill -9", async () => {
    const episodes = await Promise.all(Array.from({ length: 8 }, () => reset()));
    const acknowledged = episodes.map(() => []);
    const playing = episodes.map(async ({ episode_id }, place) => {
      for (let turn = 0; turn < 900; turn++) {
        const reply = await step(episode_id, { add: turn }, `\ud800 ${turn}`).catch(() => undefined);
        if (!reply) return;
        acknowledged[place].push(reply.body);
      }
    });
    await expect.poll(() => acknowledged.every(({ length }) => length >= 10), { timeout: 60_000 }).toBe(true);
    await server.runtime.stop();
    await Promise.all(playing);
    await server.start();
    for (const [place, { episode_id }] of episodes.entries()) {
      const { steps } = await server.get(`/episodes/${episode_id}`);
      expect(steps.slice(0, acknowledged[place].length)).toMatchObject(acknowledged[place]);
      expect((await step(episode_id, { add: 3 }, "\ud800 3")).body).toEqual(acknowledged[place][3]);
      expect((await step(episode_id, { add: 0 })).body.step).toBe(steps.length + 1);
    }
  });

  it("lets a caller name an episode, resume it, delete it and use the name again", async () => {
    const episode_id = "week 1/épisode";
    expect((await reset({ episode_id })).episode_id).toBe(episode_id);
    const last = (await step(episode_id, { add: 4 })).body;
    expect((await server.request("POST", "/envs/counter/reset", { episode_id })).status).toBe(409);
    expect(await reset({ episode_id, resume: true })).toEqual(last);
    await server.ok("DELETE", `/episodes/${encodeURIComponent(episode_id)}`);
    expect((await step(episode_id, { add: 1 })).status).toBe(404);
    expect((await reset({ episode_id })).observation.total).toBe(0);
  });

  it("answers a fault of the environment with an error, and spends no step", async () => {
    const { episode_id } = await reset();
    for (const fail of ["throw", "nan"]) {
      const reply = await step(episode_id, { fail });
      expect([reply.status, reply.body.code]).toEqual([500, "fault"]);
      expect(reply.text).not.toContain("planted");
    }
    expect((await step(episode_id, { add: 1 })).body).toMatchObject({ step: 1, observation: { total: 1 } });
    expect(server.log.some((line) => line.includes("planted fault") && line.includes(episode_id))).toBe(true);
  });

  it("scores a malformed object only if the reset asked for that", async () => {
    const { episode_id } = await reset({ on_invalid: "score" });
    expect((await step(episode_id, { add: "many" })).body).toMatchObject({ step: 1, reward: -0.5 });
  });

  it("settles an unfinished episode on request", async () => {
    const { episode_id } = await reset();
    await step(episode_id, { add: 1 });
    expect(await server.post(`/episodes/${episode_id}/settle`)).toMatchObject({ return: -2.125 });
    const trajectory = await server.get(`/episodes/${episode_id}`);
    expect(trajectory).toMatchObject({
      done: true,
      step_count: 1,
      settlement: { reward: -2, metadata: { truncated: true } },
    });
    expect(trajectory.steps).toHaveLength(1);
  });

  it("suggests a policy's action without taking it", async () => {
    const { episode_id } = await reset({ item: { target: 9 } });
    await step(episode_id, { add: 2 });
    expect(await server.post(`/episodes/${episode_id}/suggest`, { policy: "oracle" })).toEqual({
      action: { add: 7, stop: true },
    });
    expect((await state(episode_id)).step_count).toBe(1);
  });

  it("stores an episode of nearly 8 MB whole, and refuses the step that would pass that", async () => {
    const note = "😀".repeat(240_000);
    const { episode_id } = await reset({ item: { target: 1, note }, prompt: true });
    const echo = `x${"😀".repeat(240_000)}`;
    const statuses = [];
    for (let turn = 0; turn < 3; turn++) statuses.push((await step(episode_id, { echo })).status);
    expect(statuses).toEqual([200, 200, 413]);
    await server.restart();
    const { initial, steps } = await server.get(`/episodes/${episode_id}`);
    expect(initial.observation.note === note && steps[1].observation.echo === echo).toBe(true);
    expect((await step(episode_id, { stop: true })).body.step).toBe(3);
  });
});
