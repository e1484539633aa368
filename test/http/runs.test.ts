import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { Random } from "../../src/core/random.ts";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED, settings: { HOST_POOL: "6" } });
const createRun = async (body = {}) => (await server.post("/runs", { env: "counter", ...body })).run_id;
const reset = (run_id, options = {}) => server.post("/envs/counter/reset", { run_id, ...options });
const step = (episode_id, action) => server.post("/envs/counter/step", { episode_id, action });
const drained = async (run_id) => {
  await expect.poll(async () => (await server.get(`/runs/${run_id}`)).pending, { timeout: 90_000 }).toBe(0);
  return server.get(`/runs/${run_id}`);
};
async function play(run_id, add, options = {}) {
  const first = await reset(run_id, options);
  await step(first.episode_id, { add, stop: true });
  return first;
}
const exported = async (run_id, query = "") =>
  (await server.get(`/runs/${run_id}/export${query}`)).split("\n").filter(Boolean).map(JSON.parse);

describe("a run", () => {
  it("takes an empty query parameter for one that is left out", async () => {
    const run_id = await createRun();
    await play(run_id, 1);
    await drained(run_id);
    expect((await server.get(`/runs/${run_id}/episodes?cursor=&tag=&limit=`)).episodes).toHaveLength(1);
    expect((await server.get("/runs?cursor=&env=")).runs[0].run_id).toBe(run_id);
  });

  it("counts finished, abandoned and failed episodes apart", async () => {
    const run_id = await createRun({ name: "first", model: "m" });
    await play(run_id, 3, { item: { target: 3 }, tags: ["__proto__", "b"] });
    await play(run_id, 1, { task_id: "far", tags: ["b"] });
    await drained(run_id);
    const silent = await reset(run_id);
    const faulty = await reset(run_id);
    await expect(step(faulty.episode_id, { fail: "throw" })).rejects.toThrow("500");
    await expect(reset(run_id, { item: {} })).rejects.toThrow("422");
    expect(await server.get(`/runs/${run_id}`)).toMatchObject({ status: "open", finished: 2, pending: 2 });

    const summary = await server.post(`/runs/${run_id}/close`);
    expect(summary).toMatchObject({
      name: "first",
      status: "closed",
      finished: 2,
      pending: 0,
      abandoned: 1,
      failed: 1,
      mean_score: 0.625,
      mean_return: 0.375,
      with_abandoned: { mean_return: expect.closeTo(-1.25 / 3) },
      by_task: { near: { mean_score: 1 }, far: { mean_score: 0.25 } },
      metrics: { seen: 2 },
    });
    expect(Object.entries(summary.by_tag).map(([tag, { count }]) => [tag, count])).toEqual([
      ["__proto__", 1],
      ["b", 2],
    ]);
    await expect(step(silent.episode_id, {})).rejects.toThrow("409");
    await expect(reset(run_id)).rejects.toThrow("closed");
    expect((await exported(run_id)).map(({ status }) => status)).toEqual([
      "finished",
      "finished",
      "abandoned",
      "failed",
    ]);
  });

  it("gives its defaults and consecutive seeds to its episodes, up to its size", async () => {
    const run_id = await createRun({
      episodes: 3,
      reset: { task_id: "far", seed: 40, start: 2, tags: ["all"] },
    });
    const firsts = [await play(run_id, 0), await play(run_id, 0), await play(run_id, 0, { task_id: "near" })];
    expect(
      firsts.map(({ metadata, observation }) => [metadata.item_id.split("~")[0], observation.total]),
    ).toEqual([
      ["train:far:40", 2],
      ["train:far:41", 2],
      ["train:near:42", 2],
    ]);
    await expect(reset(run_id)).rejects.toThrow("takes 3 episodes");
    expect(await drained(run_id)).toMatchObject({ status: "complete", by_tag: { all: { count: 3 } } });
    await expect(createRun({ reset: { taskid: "far" } })).rejects.toThrow("no such reset option");
    await expect(server.post("/envs/other/reset", { run_id })).rejects.toThrow("of the environment counter");
  });

  it("clusters a group's members as one item, and gives pass@k", async () => {
    const run_id = await createRun();
    for (const target of [1, 9]) {
      const { group_id } = await server.post("/envs/counter/groups", {
        size: 4,
        reset: { run_id, item: { target } },
      });
      await server.post(`/groups/${group_id}/step`, {
        actions: [0, 1, 2, 3].map((add) => ({ add, stop: true })),
      });
    }
    expect(await drained(run_id)).toMatchObject({
      count: 8,
      items: 2,
      pass_at_k: { 1: 0.125, 2: 0.25, 4: 0.5 },
    });
  });

  it("hands its history to later episodes, and leaves forks out", async () => {
    const run_id = await createRun();
    const { episode_id } = await play(run_id, 1);
    const [fork] = (await server.post(`/episodes/${episode_id}/fork`, { at_step: 0 })).results;
    await step(fork.episode_id, { stop: true });
    await drained(run_id);
    expect((await play(run_id, 1)).observation.played).toBe(1);
    expect((await drained(run_id)).finished).toBe(2);
  });

  it('follows its curriculum for task_id "auto"', async () => {
    const run_id = await createRun({ reset: { seed: 0 } });
    const draw = async () => (await reset(run_id, { task_id: "auto" })).metadata.task_id;
    expect([await draw(), await draw()]).toEqual(["near", "near"]);
    await play(run_id, 1, { item: { target: 1 } });
    await expect.poll(async () => (await server.get(`/runs/${run_id}`)).finished).toBe(1);
    const tasks = [];
    for (let count = 0; count < 30; count++) tasks.push(await draw());
    expect(tasks.filter((task) => task === "far").length).toBeGreaterThan(18);
    expect(tasks).toContain("near");
  });

  it("lists its episodes by page, tag and order, and keeps one that is deleted", async () => {
    const run_id = await createRun();
    const ids = [];
    for (let number = 0; number < 5; number++) {
      ids.push((await play(run_id, number, { tags: [number % 2 ? "o'dd%" : "even"] })).episode_id);
    }
    await server.ok("DELETE", `/episodes/${ids[4]}`);
    await drained(run_id);
    const list = async (query) => {
      const { episodes, next_cursor } = await server.get(
        `/runs/${run_id}/episodes?${new URLSearchParams(query)}`,
      );
      return [episodes.map(({ number }) => number), next_cursor];
    };
    expect(await list({ limit: 2 })).toEqual([[0, 1], 1]);
    expect(await list({ limit: 3, cursor: 1 })).toEqual([[2, 3, 4], null]);
    expect(await list({ tag: "o'dd%", order: "desc" })).toEqual([[3, 1], null]);
    expect(await list({ status: "failed" })).toEqual([[], null]);
    expect(await exported(run_id, "?tag=even")).toHaveLength(3);
    expect(await server.get(`/runs/${run_id}/episodes/4`)).toMatchObject({
      episode_id: ids[4],
      score: 0.25,
      steps: [{ action: { add: 4 } }],
    });
  });

  it("is made once by a retried request, is listed, and can be deleted under a live episode", async () => {
    const [run_id, again] = await Promise.all([
      createRun({ request_id: "r" }),
      createRun({ request_id: "r" }),
    ]);
    expect(again).toBe(run_id);
    await expect(createRun({ request_id: "r", name: "other" })).rejects.toThrow("409");
    const newest = async () => (await server.get("/runs?limit=1&env=counter")).runs[0].run_id;
    expect(await newest()).toBe(run_id);
    const { episode_id } = await reset(run_id);
    await server.ok("DELETE", `/runs/${run_id}`);
    expect((await step(episode_id, { stop: true })).done).toBe(true);
    await server.ok("DELETE", `/episodes/${episode_id}`);
    await expect(server.get(`/runs/${run_id}`)).rejects.toThrow("404");
    expect(await newest()).not.toBe(run_id);
  });

  it("receives what was undelivered at a kill -9", async () => {
    const run_id = await createRun();
    const { episode_id } = await reset(run_id);
    await server.post("/rig", { id: run_id, failForMs: 60_000 });
    await step(episode_id, { stop: true });
    await server.restart();
    expect((await drained(run_id)).finished).toBe(1);
  });
});

describe("a large run", () => {
  async function inGroups(run_id, groups, size) {
    const made = [];
    for (let seed = 0; seed < groups; seed++) {
      made.push(await server.post("/envs/counter/groups", { size, reset: { run_id, seed } }));
    }
    return made;
  }

  it("counts each of 2,000 episodes once, while it fails and its hosts are reset at random", {
    tags: "scale",
  }, async () => {
    const run_id = await createRun();
    const ids = (await inGroups(run_id, 200, 10)).flatMap(({ results }) =>
      results.map(({ episode_id }) => episode_id),
    );
    const random = new Random("faults");
    const queue = random.shuffle(ids);
    let faults = 0;
    const finishSome = async () => {
      for (let episode_id = queue.pop(); episode_id; episode_id = queue.pop()) {
        if (random.chance(0.04)) {
          faults += 1;
          const orders = [
            { id: run_id, failForMs: 150 },
            { id: run_id, crash: true },
            { id: episode_id, crash: true },
          ];
          await server.request("POST", "/rig", random.pick(orders));
        }
        const body = { episode_id, action: { add: 1, stop: true }, request_id: "end" };
        while ((await server.request("POST", "/envs/counter/step", body)).status === 503) await sleep(5);
      }
    };
    await Promise.all(Array.from({ length: 8 }, finishSome));
    expect(faults).toBeGreaterThan(50);
    expect(await drained(run_id)).toMatchObject({
      finished: 2000,
      failed: 0,
      count: 2000,
      items: 200,
      metrics: { seen: 2000 },
    });
    expect((await exported(run_id)).map(({ episode_id }) => episode_id).sort()).toEqual(ids.sort());
  });

  it("of 10,000 exports whole, and its summary reads no more rows than that of a run of 100", {
    tags: "scale",
  }, async () => {
    const summaryCost = async (groups, size) => {
      const run_id = await createRun();
      for (const { group_id } of await inGroups(run_id, groups, size)) {
        await server.post(`/groups/${group_id}/step`, { actions: Array(size).fill({ add: 1, stop: true }) });
      }
      await drained(run_id);
      await server.post("/rig", { id: run_id, crash: true });
      const { text } = await server.request("GET", `/runs/${run_id}`);
      return { run_id, bytes: text.length, rows: (await server.post("/rig", { id: run_id })).used.rowsRead };
    };
    const [small, large] = [await summaryCost(4, 25), await summaryCost(40, 250)];
    expect(large.rows).toBe(small.rows);
    expect(large.bytes).toBeLessThan(small.bytes * 1.5);
    const episodes = await exported(large.run_id);
    expect(episodes.map(({ number }) => number)).toEqual([...Array(10_000).keys()]);
    expect(episodes.every(({ steps, done }) => done && steps.length === 1)).toBe(true);
  });

  it("settles more unfinished episodes than one call may visit", async () => {
    const run_id = await createRun();
    await inGroups(run_id, 5, 200);
    expect(await server.post(`/runs/${run_id}/close`)).toMatchObject({
      abandoned: 1000,
      pending: 0,
      mean_score: null,
    });
  });
});
