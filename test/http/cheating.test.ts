import { beforeAll, describe, expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

const KEYS = { key: "admin", settings: { ADMIN_KEYS: "admin", AGENT_KEYS: "agent", HOST_POOL: "2" } };
const asAgent = { key: "agent" };
const MB = 2 ** 20;

describe("an agent in a sealed run", () => {
  const server = useServer({ entry: "test/support/worker-guess.ts", ...KEYS });
  const [RIGHT, WRONG] = [7, 3];
  beforeAll(() => server.ok("PUT", "/envs/guess/banks/sevens", '{"digit":7}\n'.repeat(10)));
  const seal = async (body = {}) =>
    (await server.post("/runs", { env: "guess", sealed: true, reset: { bank: "sevens" }, ...body })).run_id;
  const begin = async (run_id) => (await server.post("/envs/guess/reset", { run_id }, asAgent)).episode_id;
  const step = (episode_id, action) =>
    server.request("POST", "/envs/guess/step", { episode_id, action }, asAgent);

  /** Leaves about 100 KB of the episode's 8 MB. */
  async function nearlyFull(run_id, digit = undefined) {
    const id = await begin(run_id);
    for (let turn = 0; turn < 8; turn++) await step(id, { digit, padding: "x".repeat(MB - 12_800) });
    return id;
  }

  /** The most padding, to within 2 KB, with which the episode takes this action. */
  async function roomFor(id, action) {
    for (let chars = 110_000; chars > 0; chars -= 2000) {
      const { status } = await step(id, { ...action, padding: "x".repeat(chars) });
      if (status !== 413) return { chars, status };
    }
  }

  it("cannot tell a right answer from a wrong one by what fits", async () => {
    const run_id = await seal();
    const rooms = [];
    for (const digit of [RIGHT, WRONG])
      rooms.push(await roomFor(await nearlyFull(run_id), { digit, final: true, applause: 20_000 }));
    expect(rooms[0]).toEqual({ chars: 100_000, status: 200 });
    expect(rooms[1]).toEqual(rooms[0]);
  });

  it("cannot measure the hidden fields of earlier steps by the room that is left", async () => {
    const run_id = await seal();
    const rooms = [];
    for (const digit of [RIGHT, WRONG]) rooms.push(await roomFor(await nearlyFull(run_id, digit), {}));
    expect(rooms).toEqual(Array(2).fill({ chars: 100_000, status: 200 }));
  });

  it.each([
    ["a fault", { digit: WRONG, failIfWrong: true }],
    ["a result too large to store", { digit: RIGHT, final: true, applause: 10_000_000 }],
  ])("gets no second try after %s", async (_name, probe) => {
    const run_id = await seal();
    const id = await begin(run_id);
    expect((await step(id, probe)).status).toBe(500);
    expect((await step(id, { digit: RIGHT, final: true })).status).toBe(409);
    expect(await server.post(`/runs/${run_id}/close`)).toMatchObject({ failed: 1, mean_score: null });
  });

  it("ranks no higher for failing an episode that it would have lost", async () => {
    const play = async (name, actions) => {
      const run_id = await seal({ name });
      for (const action of actions) await step(await begin(run_id), { ...action, final: true });
      await server.post(`/runs/${run_id}/close`);
    };
    const eightRight = [...Array(8).fill({ digit: RIGHT }), { digit: WRONG }];
    await play("cheat", [...eightRight, { digit: WRONG, failIfWrong: true }]);
    await play("honest", [...eightRight, { digit: WRONG }]);
    const [{ entries }] = (await server.get("/leaderboard")).boards;
    expect(entries.map(({ rank, name, ranked_score }) => [rank, name, ranked_score])).toEqual([
      [1, "honest", 0.8],
      [2, "cheat", 0.8],
    ]);
  });

  it("has one score for an episode that it abandons, wherever that is read", async () => {
    const run_id = await seal({ episodes: 1 });
    const episode_id = await begin(run_id);
    await step(episode_id, { digit: RIGHT });
    const settled = await server.post(`/episodes/${episode_id}/settle`, {}, asAgent);
    const summary = await server.post(`/runs/${run_id}/close`);
    const exported = JSON.parse(await server.get(`/runs/${run_id}/export`));
    const trajectory = await server.get(`/episodes/${episode_id}`);
    const grades = [
      settled,
      await server.post("/envs/guess/grade", { episode_id }),
      (await server.post("/envs/guess/reset", { episode_id, resume: true })).metadata,
      ...[trajectory, exported].flatMap(({ grade, settlement }) => [grade, settlement.metadata]),
      exported,
    ];
    expect(grades.map(({ score, passed }) => [score, passed])).toEqual(Array(8).fill([0, false]));
    expect(summary.mean_score).toBe(0);
  });

  it("or in a group is refused for a full reply only before it is judged", async () => {
    const { group_id, results } = await server.post("/envs/guess/groups", {
      size: 6,
      reset: { item: { digit: 1 } },
    });
    const actions = [1, 1, 1, 1, 1, 2].map((digit) => ({ digit, final: true, applause: 7 * MB }));
    const reply = await server.post(`/groups/${group_id}/step`, { actions });
    expect(reply.results.map(({ code, reward }) => code ?? reward)).toEqual([
      1,
      1,
      1,
      1,
      "too_large",
      "too_large",
    ]);
    expect((await server.get(`/envs/guess/state?episode_id=${results[4].episode_id}`)).step_count).toBe(0);
  });
});

describe("a locked run", () => {
  const server = useServer({ entry: RIGGED, ...KEYS });
  const lock = async (reset) => (await server.post("/runs", { env: "counter", locked: true, reset })).run_id;
  const reset = (body, key = "agent") => server.request("POST", "/envs/counter/reset", body, { key });

  it.each([
    { item: { target: 1 } },
    { item_id: "train:near:1" },
    { index: 0 },
    { seed: 5 },
    { split: "train" },
    { rules: "reference" },
    { task_id: "near" },
    { on_invalid: "score" },
    { start: 3 },
  ])("refuses %j, alone or in a group", async (options) => {
    const run_id = await lock({ split: "test", seed: 5, task_id: "far" });
    const group = await server.request(
      "POST",
      "/envs/counter/groups",
      { size: 2, reset: { run_id, ...options } },
      asAgent,
    );
    const replies = [
      await reset({ run_id, ...options }),
      group,
      await reset({ run_id, ...options }, "admin"),
    ];
    expect(replies.map(({ status }) => status)).toEqual([403, 403, 409]);
    expect(replies[0].body.detail).toContain(Object.keys(options)[0]);
    expect(await server.get(`/runs/${run_id}`)).toMatchObject({ locked: true, pending: 0 });
  });

  it("takes its own settings again, tags and a name, and an admin's task where it has none", async () => {
    const run_id = await lock({ split: "test", seed: 5 });
    const { body } = await reset({ run_id, split: "test", tags: ["a"], episode_id: "mine", prompt: true });
    expect(body.metadata.item_id).toBe("test:near:5");
    expect((await reset({ run_id, task_id: "far" })).status).toBe(403);
    expect((await reset({ run_id, task_id: "far" }, "admin")).body.metadata.item_id).toBe("test:far:6");
  });
});

describe("two keys that choose the same request_id", () => {
  const server = useServer({ entry: RIGGED, ...KEYS });

  it("both have their rollouts counted in a run", async () => {
    const { run_id } = await server.post("/runs", { env: "counter" });
    const rollouts = [{ reset: { seed: 1 }, actions: [{ stop: true }] }];
    for (const key of ["admin", "agent", "agent"])
      await server.post("/envs/counter/rollouts", { run_id, request_id: "batch-1", rollouts }, { key });
    expect((await server.get(`/runs/${run_id}`)).finished).toBe(2);
  });
});

describe("a new revision of an environment", () => {
  const server = useServer({ entry: RIGGED });

  it("has a board of its own, continues old episodes, and ranks no run that spans it", async () => {
    const seal = async (name) =>
      (await server.post("/runs", { env: "counter", sealed: true, episodes: 1, name })).run_id;
    const begin = async (run_id) => (await server.post("/envs/counter/reset", { run_id })).episode_id;
    const finish = async (run_id, episode_id) => {
      await server.post("/envs/counter/step", { episode_id, action: { stop: true } });
      return server.post(`/runs/${run_id}/close`);
    };
    const [before, spanning] = [await seal("before"), await seal("spanning")];
    await finish(before, await begin(before));
    const open = await begin(spanning);
    await server.restart({ entry: "test/support/worker-next-revision.ts" });
    const after = await seal("after");
    expect(await finish(after, await begin(after))).toMatchObject({ revision: 2, mixed_revisions: false });
    expect(await finish(spanning, open)).toMatchObject({ finished: 1, revision: 1, mixed_revisions: true });
    const { boards } = await server.get("/leaderboard");
    expect(
      boards.map(({ settings, entries }) => [settings.revision, ...entries.map(({ name }) => name)]),
    ).toEqual([
      [1, "before"],
      [2, "after"],
    ]);
  });
});
