import { describe, expect, it } from "vitest";
import { useServer } from "../server.ts";

const server = useServer({
  entry: "test/support/worker-guess.ts",
  settings: { HOST_POOL: "1", LOG_LEVEL: "error" },
});
const createRun = async (body = {}) => (await server.post("/runs", { env: "guess", ...body })).run_id;
const reset = (run_id, options = {}) => server.post("/envs/guess/reset", { run_id, ...options });
const step = (episode_id, action) => server.post("/envs/guess/step", { episode_id, action });
const summaryOf = (run_id) => server.get(`/runs/${run_id}`);
const finishedIn = (run_id) => expect.poll(async () => (await summaryOf(run_id)).finished);

async function play(run_id, action = {}, options = {}) {
  await step((await reset(run_id, options)).episode_id, { ...action, final: true });
}

describe("on a host that runs share", () => {
  it("an episode too large for one RPC reaches its run whole, and so do the episodes behind it", {
    tags: "scale",
  }, async () => {
    const [large, other] = [await createRun(), await createRun()];
    const source = `я${"x".repeat(9_000_000)}`;
    const padding = "y".repeat(1_000_000);
    const { results } = await server.post("/envs/guess/groups", {
      size: 1,
      reset: { run_id: large, item: { digit: 1, source } },
    });
    for (let turn = 1; turn <= 8; turn++) await step(results[0].episode_id, { padding, final: turn === 8 });
    await play(other);
    await finishedIn(other).toBe(1);
    await finishedIn(large).toBe(1);
    const { reset: options, steps } = JSON.parse(await server.get(`/runs/${large}/export`));
    expect(options.item.source === source && steps[7].action.padding === padding).toBe(true);
  });

  it.each([{}, { hang: true }])(
    "a run that fails (%j) with a long backlog holds up no other",
    async (failure) => {
      const [failing, other] = [await createRun(), await createRun()];
      const groups = [];
      for (let count = 0; count < 3; count++)
        groups.push(await server.post("/envs/guess/groups", { size: 200, reset: { run_id: failing } }));
      await server.post("/rig", {
        id: failing,
        sql: "ALTER TABLE episodes RENAME TO broken",
        ...(failure.hang && { failForMs: 60_000, failure }),
      });
      for (const { group_id } of groups)
        await server.post(`/groups/${group_id}/step`, { actions: Array(200).fill({ final: true }) });
      await play(other);
      await finishedIn(other).toBe(1);

      await server.post("/rig", { id: failing, failForMs: 0, sql: "ALTER TABLE broken RENAME TO episodes" });
      expect(await server.post(`/runs/${failing}/close`)).toMatchObject({
        finished: 600,
        failed: 0,
        pending: 0,
      });
    },
  );

  it("an episode whose facts outgrow a row is counted without them, beside its neighbours", async () => {
    const run_id = await createRun();
    const { group_id } = await server.post("/envs/guess/groups", {
      size: 2,
      reset: { run_id, item: { digit: 1 } },
    });
    await server.post(`/groups/${group_id}/step`, {
      actions: [9_000_000, 1].map((facts) => ({ digit: 1, final: true, facts })),
    });
    await finishedIn(run_id).toBe(2);
    const { episodes } = await server.get(`/runs/${run_id}/episodes`);
    expect(episodes.map(({ score, facts }) => [score, facts])).toEqual([
      [1, undefined],
      [1, "f"],
    ]);
  });
});

describe("a run", () => {
  it.each([true, false])("loses no item to resets during a bank's outage (sealed: %s)", async (sealed) => {
    const name = `bank-${sealed}`;
    await server.ok(
      "PUT",
      `/envs/guess/banks/${name}`,
      [0, 1, 2, 3].map((digit) => JSON.stringify({ digit })).join("\n"),
    );
    const run_id = await createRun({ sealed, episodes: 4, reset: { bank: name } });
    const { rows } = await server.post("/rig", {
      id: "catalogue",
      sql: "SELECT object FROM banks WHERE name = ?",
      bound: [name],
    });
    const bank = `bank_${rows[0].object}`;
    await play(run_id);
    await server.post("/rig", { id: bank, failForMs: 60_000 });
    const tries = [{ request_id: name }, { request_id: name }, {}, {}];
    for (const options of tries) await expect(reset(run_id, options)).rejects.toThrow("503");
    await Promise.all([1, 2].map(() => expect(reset(run_id)).rejects.toThrow("503")));
    await server.post("/rig", { id: bank, failForMs: 0 });
    for (const options of tries.slice(1)) await play(run_id, {}, options);

    expect(await server.post(`/runs/${run_id}/close`)).toMatchObject({
      status: "complete",
      finished: 4,
      failed: 0,
      items: 4,
    });
    const { episodes } = await server.get(`/runs/${run_id}/episodes`);
    expect(episodes.map(({ number }) => number)).toEqual([0, 1, 2, 3]);
  });

  it("lists its unfinished episodes, by tag, so that they can be resumed", async () => {
    const run_id = await createRun({ reset: { tags: ["all"] } });
    const ids = [];
    for (const tag of ["a", "o'dd", "a", "a"]) ids.push((await reset(run_id, { tags: [tag] })).episode_id);
    await step(ids[2], { final: true });
    await finishedIn(run_id).toBe(1);
    const list = async (query) => {
      const { episodes, next_cursor } = await server.get(`/runs/${run_id}/episodes?${query}`);
      return [episodes.map(({ episode_id }) => ids.indexOf(episode_id)), next_cursor];
    };
    expect(await list("status=pending&tag=a")).toEqual([[0, 3], null]);
    expect(await list("status=pending&tag=all&limit=2&order=desc")).toEqual([[3, 1], 1]);
    expect(await list("status=pending&cursor=1&order=desc")).toEqual([[0], null]);
    expect(await list("tag=a")).toEqual([[2], null]);
    const line = JSON.parse(await server.get(`/runs/${run_id}/export?status=pending&tag=o'dd`));
    expect(line).toMatchObject({ number: 1, status: "pending", episode_id: ids[1], tags: ["all", "o'dd"] });
  });

  it("lists its episodes by score, a page at a time, and by whether they passed", async () => {
    const run_id = await createRun();
    for (const digit of [1, 0, 1, 0]) await play(run_id, { digit }, { item: { digit: 1 }, tags: ["t"] });
    await finishedIn(run_id).toBe(4);
    const numbers = async (query) =>
      (await server.get(`/runs/${run_id}/episodes?${query}`)).episodes.map(({ number }) => number);
    expect(await numbers("order=lowest_score&tag=t")).toEqual([1, 3, 0, 2]);
    expect(await numbers("order=highest_score&cursor=2")).toEqual([1, 3]);
    expect(await numbers("passed=false")).toEqual([1, 3]);
  });
});
