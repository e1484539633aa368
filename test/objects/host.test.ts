import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { Random } from "../../src/core/random.ts";
import { RIGGED, useServer } from "../server.ts";

const seconds = (count) => String(count / 86_400);
const TABLES = "SELECT name FROM sqlite_master WHERE name NOT LIKE '\\_%' ESCAPE '\\'";

describe("storage", () => {
  const server = useServer({ entry: RIGGED });
  const step = (episode_id, action, request_id) =>
    server.post("/envs/counter/step", { episode_id, action, request_id });

  it.each([{}, { episode_id: "named" }, { request_id: "keyed" }])(
    "writes at most steps + 6 rows for an episode reset with %j",
    async (options) => {
      const used = async () => {
        const { rowsWritten, alarmsSet } = (await server.get("/rig")).EpisodeHost;
        return rowsWritten + alarmsSet;
      };
      const before = await used();
      const { episode_id } = await server.post("/envs/counter/reset", options);
      for (let turn = 1; turn <= 20; turn++) await step(episode_id, { stop: turn === 20 }, `step ${turn}`);
      await server.post("/envs/counter/grade", { episode_id });
      expect((await used()) - before).toBeGreaterThan(20);
      expect((await used()) - before).toBeLessThanOrEqual(26);
    },
  );

  it("writes one row for a step of a group", async () => {
    const { group_id } = await server.post("/envs/counter/groups", { size: 64 });
    const written = async () => (await server.get("/rig")).EpisodeHost.rowsWritten;
    const before = await written();
    await server.post(`/groups/${group_id}/step`, { actions: Array(64).fill({ add: 1 }) });
    expect((await written()) - before).toBe(1);
  });

  it("gives each member of a group its own steps back from shared rows, and forgets a deleted one's", async () => {
    const random = new Random("shared rows");
    const { group_id, results } = await server.post("/envs/counter/groups", { size: 40 });
    const sent = results.map(() => []);
    for (let turn = 0; turn < 6; turn++) {
      const actions = results.map((_, member) => {
        if (random.chance(0.2)) return null;
        const filler = "\n—".repeat(random.pick([0, 0, 0, 0, 0, 0, 1500, member === 20 ? 120_000 : 0]));
        sent[member].push({ add: member, echo: `member ${member};${filler}` });
        return sent[member].at(-1);
      });
      await server.post(`/groups/${group_id}/step`, { actions });
    }
    const deleted = [3, 4, 20, 39];
    for (const member of deleted) await server.ok("DELETE", `/episodes/${results[member].episode_id}`);
    await server.restart();

    for (const [member, { episode_id: id }] of results.entries()) {
      const sql = `SELECT key FROM records WHERE instr(body, 'member ${member};')`;
      const { rows } = await server.post("/rig", { id: group_id, sql });
      expect(rows.length === 0).toBe(deleted.includes(member));
      if (deleted.includes(member)) continue;
      expect((await server.get(`/episodes/${id}`)).steps.map(({ action }) => action)).toEqual(sent[member]);
      expect((await step(id, {})).observation.total).toBe(member * sent[member].length);
    }
  });

  it("stores nothing for a request about an unknown episode, or a refused reset", async () => {
    const before = (await server.get("/rig")).EpisodeHost;
    await expect(step("unknown", {})).rejects.toThrow("404");
    await expect(server.post("/envs/counter/reset", { item: {} })).rejects.toThrow("422");
    expect((await server.get("/rig")).EpisodeHost).toMatchObject({
      rowsWritten: before.rowsWritten,
      alarmsSet: before.alarmsSet,
    });
  });

  it("acknowledges no step whose write failed, and does not remember it", async () => {
    const { episode_id: id } = await server.post("/envs/counter/reset");
    await server.post("/rig", {
      id,
      sql: "CREATE TRIGGER refuse BEFORE INSERT ON records BEGIN SELECT raise(ABORT, 'no'); END",
    });
    const reply = await server.request("POST", "/envs/counter/step", {
      episode_id: id,
      action: { add: 5 },
      request_id: "r",
    });
    expect([reply.status, reply.headers.get("retry-after")]).toEqual([503, "1"]);
    await server.post("/rig", { id, sql: "DROP TRIGGER refuse" });
    expect(await step(id, { add: 1 }, "r")).toMatchObject({ step: 1, observation: { total: 1 } });
  });

  it("refuses a record of a newer format by name", async () => {
    const { episode_id: id } = await server.post("/envs/counter/reset");
    await server.post("/rig", { id, sql: "UPDATE records SET body = json_set(body, '$.format', 99)" });
    await server.post("/rig", { id, crash: true });
    await expect(step(id, {})).rejects.toThrow(/409.*format 99/);
  });

  it("finds episodes whatever HOST_POOL becomes", async () => {
    const ids = [];
    for (const HOST_POOL of ["3", "0", "1"]) {
      await server.restart({ settings: { HOST_POOL } });
      const made = await Promise.all(Array.from({ length: 6 }, () => server.post("/envs/counter/reset")));
      expect(new Set(made.map(({ episode_id }) => episode_id.split("_")[1])).size).toBe(
        Number(HOST_POOL) || 6,
      );
      ids.push(
        made[0].episode_id,
        (await server.post("/envs/counter/reset", { episode_id: HOST_POOL })).episode_id,
      );
      for (const id of ids) expect((await step(id, {})).done).toBe(false);
    }
  });

  it("reads, but does not continue, the episodes of an environment's earlier version", async () => {
    const { run_id } = await server.post("/runs", { env: "counter" });
    const [open, ended] = await Promise.all([1, 2].map(() => server.post("/envs/counter/reset", { run_id })));
    await step(ended.episode_id, { add: 1, stop: true });
    const trajectory = await server.get(`/episodes/${ended.episode_id}`);
    await server.restart({ entry: "test/support/worker-next-version.ts" });
    expect(await server.get(`/episodes/${ended.episode_id}`)).toEqual(trajectory);
    expect((await server.post("/envs/counter/grade", { episode_id: ended.episode_id })).score).toBe(0.25);
    await expect(step(open.episode_id, {})).rejects.toThrow(/409.*version 1 of counter/);
    await expect(server.post(`/episodes/${open.episode_id}/fork`)).rejects.toThrow(
      /409.*version 1 of counter/,
    );
    expect(await server.post(`/runs/${run_id}/close`)).toMatchObject({
      finished: 1,
      failed: 1,
      abandoned: 0,
    });
  });
});

describe("a shared host", () => {
  const server = useServer({ entry: RIGGED, settings: { HOST_POOL: "1", LOG_LEVEL: "error" } });

  it("keeps apart neighbours of unequal length, through deletions and a restart", async () => {
    const play = async (steps) => {
      const { ok } = await server.socket("/envs/counter/ws");
      const { episode_id } = await ok("reset");
      for (let step = 0; step < steps; step++) await ok("step", { add: 1 });
      return { episode_id, steps };
    };
    // More than one block of neighbours, in which the newest is the shortest.
    const older = await Promise.all(Array.from({ length: 300 }, (_, place) => play(place % 7)));
    const deleted = older.filter((_, place) => place % 3 === 0);
    const kept = [...older.filter((_, place) => place % 3 > 0), await play(0)];
    for (const { episode_id } of deleted) await server.ok("DELETE", `/episodes/${episode_id}`);
    await server.restart();
    kept.push(await play(2));

    for (const { episode_id, steps } of kept) {
      const { observation } = await server.post("/envs/counter/step", { episode_id, action: { add: 1 } });
      expect(observation.total).toBe(steps + 1);
    }
    const sql = "SELECT count(*) AS count FROM records";
    const { rows } = await server.post("/rig", { id: kept[0].episode_id, sql });
    expect(rows).toEqual([{ count: kept.reduce((sum, { steps }) => sum + steps + 2, 0) }]);
  });
});

describe("expiry", () => {
  const server = useServer({
    entry: RIGGED,
    settings: { HOST_POOL: "2", RETENTION_DAYS: seconds(3), LOG_LEVEL: "error" },
  });
  const statusOf = async (id) => (await server.request("GET", `/episodes/${id}`)).status;

  it("counts from the last step, and hands an abandoned episode to its run", async () => {
    const { run_id } = await server.post("/runs", { env: "counter" });
    const [busy, , idle] = await Promise.all(
      [{}, {}, { run_id }].map((options) => server.post("/envs/counter/reset", options)),
    );
    for (let turn = 0; turn < 60 && (await statusOf(idle.episode_id)) === 200; turn++) {
      await server.post("/envs/counter/step", { episode_id: busy.episode_id, action: {} });
      await sleep(250);
    }
    expect([await statusOf(idle.episode_id), await statusOf(busy.episode_id)]).toEqual([404, 200]);
    expect(await server.get(`/runs/${run_id}`)).toMatchObject({ abandoned: 1, pending: 0 });
    await expect.poll(() => statusOf(busy.episode_id)).toBe(404);
  });

  it("leaves no row of 10,000 abandoned episodes", { tags: "scale" }, async () => {
    const ids = await Promise.all(
      [0, 1].map(async () => {
        const { ok } = await server.socket("/envs/counter/ws");
        await ok("group", { size: 2 });
        await ok("group_step", { actions: [{}, {}], request_id: "receipt" });
        const results = await Promise.all(Array.from({ length: 5000 }, () => ok("reset")));
        return results[4999].episode_id;
      }),
    );
    const tablesOf = async (id) => (await server.post("/rig", { id, sql: TABLES })).rows;
    for (const id of ids)
      await expect.poll(() => tablesOf(id), { timeout: 180_000, interval: 250 }).toEqual([]);
    expect((await server.post("/envs/counter/reset")).step).toBe(0);
  });
});
