import { describe, expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED, settings: { HOST_POOL: "0", LOG_LEVEL: "error" } });
const createRun = async (body = {}) => (await server.post("/runs", { env: "counter", ...body })).run_id;
const reset = (options) => server.post("/envs/counter/reset", options);
const finish = (episode_id) => server.post("/envs/counter/step", { episode_id, action: { stop: true } });
const summaryOf = (run_id) => server.get(`/runs/${run_id}`);
const rig = (id, order) => server.post("/rig", { id, ...order });
const hostOf = ({ episode_id }) => episode_id.split("_")[1];

/** Each socket has a host of its own, so these tries meet only in the run. */
async function throughOtherHosts(count, options) {
  const sockets = await Promise.all(Array.from({ length: count }, () => server.socket("/envs/counter/ws")));
  return Promise.all(sockets.map(({ ok }) => ok("reset", options)));
}

async function rowsWritten() {
  const used = Object.values(await server.get("/rig"));
  return used.reduce((sum, { rowsWritten, alarmsSet }) => sum + rowsWritten + alarmsSet, 0);
}

describe("a keyed reset in a run", () => {
  it("makes one episode through any hosts, also once the run has ended", async () => {
    const run_id = await createRun({ episodes: 1 });
    const options = { run_id, request_id: "once" };
    const tries = await throughOtherHosts(6, options);
    const first = await reset(options);
    expect(tries.map(({ episode_id }) => episode_id)).toEqual(Array(6).fill(first.episode_id));
    await expect(reset({ ...options, tags: ["other"] })).rejects.toThrow("409");

    await finish(first.episode_id);
    expect(await server.post(`/runs/${run_id}/close`)).toMatchObject({ finished: 1, pending: 0 });
    for (const id of [run_id, first.episode_id]) await rig(id, { crash: true });
    expect(await reset(options)).toEqual(first);
  });

  it("gets the same item if its host died before storing it, and no other's episode", async () => {
    const run_id = await createRun({ sealed: true, episodes: 2 });
    const lost = await reset({ run_id, request_id: "lost" });
    await rig(lost.episode_id, { sql: "DELETE FROM records" });
    await rig(lost.episode_id, { crash: true });
    // It takes the lost one's place in that host.
    const other = await reset({ run_id, request_id: "other" });
    expect(other.episode_id.split("_", 3)).toEqual(lost.episode_id.split("_", 3));

    const tries = await throughOtherHosts(4, { run_id, request_id: "lost" });
    expect(new Set(tries.map(({ episode_id }) => episode_id)).size).toBe(1);
    expect(tries[0].metadata.item_id).toBe(lost.metadata.item_id);
    for (const { episode_id } of [other, tries[0]]) await finish(episode_id);
    expect(await server.post(`/runs/${run_id}/close`)).toMatchObject({ finished: 2, failed: 0, items: 2 });
  });

  it("claims a host of its own in a run of release 0.1.0", async () => {
    const run_id = await createRun();
    const sql =
      "UPDATE sheets SET body = json_set(body, '$.claims_hosts', json('true')) WHERE name = 'settings'";
    await rig(run_id, { sql });
    await rig(run_id, { crash: true });
    const made = [];
    for (const request_id of ["a", "b", "a"]) made.push(await reset({ run_id, request_id }));
    expect(made[2]).toEqual(made[0]);
    expect(hostOf(made[1])).not.toBe(hostOf(made[0]));
  });
});

describe("a run", () => {
  it("goes on numbering where it was after a crash", async () => {
    const run_id = await createRun({ episodes: 5, reset: { seed: 10 } });
    await finish((await reset({ run_id })).episode_id);
    await expect.poll(async () => (await summaryOf(run_id)).finished).toBe(1);
    await server.post("/envs/counter/groups", { size: 3, reset: { run_id } });
    await rig(run_id, { crash: true });
    expect((await reset({ run_id })).metadata.seed).toBe(12);
    await rig(run_id, { crash: true });
    await expect(reset({ run_id })).rejects.toThrow("5 have begun");
  });

  it("lists the members of a group that have yet to end, a page at a time", async () => {
    const run_id = await createRun();
    const { group_id } = await server.post("/envs/counter/groups", { size: 5, reset: { run_id } });
    await reset({ run_id });
    const stop = { stop: true };
    await server.post(`/groups/${group_id}/step`, { actions: [stop, {}, stop, {}, {}] });
    await expect.poll(async () => (await summaryOf(run_id)).finished).toBe(2);
    const numbers = async (query) =>
      (await server.get(`/runs/${run_id}/episodes?status=pending&${query}`)).episodes.map(
        ({ number }) => number,
      );
    expect(await numbers("limit=2")).toEqual([1, 3]);
    expect(await numbers("cursor=3")).toEqual([4, 5]);
    expect(await numbers("order=desc&cursor=4")).toEqual([3, 1]);
    expect(await server.post(`/runs/${run_id}/close`)).toMatchObject({
      finished: 2,
      abandoned: 4,
      pending: 0,
    });
  });

  it("lists every unfinished episode backwards, also when a page ends inside a group", async () => {
    const run_id = await createRun();
    for (let count = 0; count < 3; count++) await reset({ run_id });
    const { results } = await server.post("/envs/counter/groups", { size: 2, reset: { run_id } });
    await finish(results[0].episode_id);
    await expect.poll(async () => (await summaryOf(run_id)).finished).toBe(1);
    const path = `/runs/${run_id}/episodes?status=pending&order=desc&limit=1`;
    const numbers = [];
    for (let page = await server.get(path); ; page = await server.get(`${path}&cursor=${page.next_cursor}`)) {
      numbers.push(page.episodes[0].number);
      if (page.next_cursor === null) break;
    }
    expect(numbers).toEqual([4, 2, 1, 0]);
  });

  it("gets an episode whose host died before it was delivered", async () => {
    const run_id = await createRun();
    const { episode_id } = await reset({ run_id });
    await rig(run_id, { sql: "ALTER TABLE episodes RENAME TO broken" });
    await finish(episode_id);
    await rig(episode_id, { crash: true });
    await rig(run_id, { sql: "ALTER TABLE broken RENAME TO episodes" });
    await expect.poll(async () => (await summaryOf(run_id)).finished, { timeout: 60_000 }).toBe(1);
  });

  it("keeps its episodes in one host, and writes steps + 9 rows for each", async () => {
    const run_id = await createRun();
    const play = async (request_id) => {
      const made = await reset({ run_id, request_id });
      await finish(made.episode_id);
      await expect.poll(async () => (await summaryOf(run_id)).pending, { interval: 10 }).toBe(0);
      return made;
    };
    const made = [await play("first")];
    const before = await rowsWritten();
    for (let count = 0; count < 10; count++) made.push(await play(`next ${count}`));
    expect(Math.floor(((await rowsWritten()) - before) / 10)).toBe(1 + 9);
    expect(new Set(made.map(hostOf)).size).toBe(1);
  });
});
