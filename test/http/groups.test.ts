import { describe, expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED });
const createGroup = (body) => server.post("/envs/counter/groups", body);
const stepGroup = (id, actions, request_id) => server.post(`/groups/${id}/step`, { actions, request_id });
const step = (episode_id, action) => server.post("/envs/counter/step", { episode_id, action });
const outcome = ({ observation, reward, done }) => ({ observation, reward, done });

describe("a group", () => {
  it("of 16 equals 16 separate episodes, reward for reward", async () => {
    const reset = { item: { target: 3 } };
    const plays = Array.from({ length: 16 }, (_, member) => [
      ...Array(member % 5).fill({ add: 1, tokens_used: member }),
      { stop: true },
    ]);
    const { group_id, results } = await createGroup({ size: 16, reset });
    expect(new Set(results.map(({ episode_id }) => episode_id)).size).toBe(16);
    const turns = [];
    for (let turn = 0; turn < 5; turn++)
      turns.push(
        await stepGroup(
          group_id,
          plays.map((play) => play[turn] ?? null),
        ),
      );

    const returns = [];
    for (const [member, play] of plays.entries()) {
      const { episode_id } = await server.post("/envs/counter/reset", reset);
      for (const [turn, action] of play.entries()) {
        const alone = await step(episode_id, action);
        expect(outcome(turns[turn].results[member])).toEqual(outcome(alone));
        returns[member] = alone.metadata.return;
      }
    }
    expect(turns.map(({ advantages }) => advantages !== undefined)).toEqual([
      false,
      false,
      false,
      false,
      true,
    ]);
    const mean = returns.reduce((a, b) => a + b) / 16;
    const deviation = Math.sqrt(returns.reduce((total, value) => total + (value - mean) ** 2, 0) / 16);
    expect(turns[4].advantages).toEqual(
      returns.map((value) => expect.closeTo((value - mean) / deviation, 9)),
    );
  });

  it("is made once, and stepped once, by retried requests, also across a restart", async () => {
    const made = await Promise.all(
      Array.from({ length: 5 }, () => createGroup({ size: 3, request_id: "g" })),
    );
    const actions = [{ add: 1 }, null, { add: "x" }];
    const first = await stepGroup(made[0].group_id, actions, "s");
    await server.restart();
    expect([...made, await createGroup({ size: 3, request_id: "g" })]).toEqual(Array(6).fill(made[0]));
    expect(await stepGroup(made[0].group_id, actions, "s")).toEqual(first);
    await expect(stepGroup(made[0].group_id, [null, null, null], "s")).rejects.toThrow("409");
    await expect(createGroup({ size: 4, request_id: "g" })).rejects.toThrow("409");
    expect((await stepGroup(made[0].group_id, [{}, {}, {}])).results.map(({ step }) => step)).toEqual([
      2, 1, 1,
    ]);
  });

  it("puts a member's error in its place, and steps the others", async () => {
    const { group_id, results } = await createGroup({ size: 5 });
    await step(results[3].episode_id, { stop: true });
    await server.ok("DELETE", `/episodes/${results[4].episode_id}`);
    const reply = await stepGroup(group_id, [{ add: 1 }, { add: "x" }, { fail: "throw" }, {}, {}]);
    expect(reply.results.map(({ code, step }) => code ?? step)).toEqual([
      1,
      "invalid",
      "fault",
      "finished",
      "not_found",
    ]);
    await expect(stepGroup(group_id, [{}])).rejects.toThrow("takes 5 actions");
    await expect(stepGroup(results[0].episode_id, Array(5).fill({}))).rejects.toThrow("No group");
  });

  it("finds each member's own last step after a restart", async () => {
    const { group_id, results } = await createGroup({ size: 256 });
    for (let turn = 0; turn < 9; turn++) {
      await stepGroup(
        group_id,
        results.map((_, member) => (member % 10 > turn ? { add: 1 } : null)),
      );
    }
    await server.restart();
    const reply = await stepGroup(group_id, Array(256).fill({ stop: true }));
    expect(reply.results.map(({ observation }) => observation.total)).toEqual(
      results.map((_, member) => member % 10),
    );
    expect((await server.get(`/episodes/${results[253].episode_id}`)).steps).toHaveLength(4);
  });

  it("has a reply of 19 MB, also with a character beyond Latin-1", { tags: "scale" }, async () => {
    const note = `—${"x".repeat(73_000)}`;
    const { results } = await createGroup({ size: 256, reset: { item: { target: 1, note } } });
    expect(results.filter(({ observation }) => observation.note === note)).toHaveLength(256);
  });

  it("is refused when its reply would pass 24 MB", async () => {
    const reset = { item: { target: 1, note: "x".repeat(100_000) } };
    await expect(createGroup({ size: 256, reset })).rejects.toThrow(/413.*24 MB/);
  });
});

describe("a fork", () => {
  const fork = async (id, body) => (await server.post(`/episodes/${id}/fork`, body)).results;
  async function played() {
    const { episode_id } = await server.post("/envs/counter/reset", { item: { target: 7 } });
    for (const action of [{ add: 1 }, { add: 2 }, { add: 4, stop: true }]) await step(episode_id, action);
    return episode_id;
  }

  it.each([
    [0, 0],
    [1, 1],
    [2, 3],
  ])("goes on from step %i, and leaves its parent unchanged", async (at_step, total) => {
    const parent = await played();
    const before = await server.get(`/episodes/${parent}`);
    const children = await fork(parent, { at_step, count: 3 });
    for (const [add, child] of children.entries()) {
      expect(child).toMatchObject({
        step: at_step,
        metadata: { parent: { episode_id: parent, step: at_step } },
      });
      const { observation, metadata } = await step(child.episode_id, { add, stop: true });
      expect([observation.total, metadata.return]).toEqual([total + add, -0.125 * (at_step + 1)]);
    }
    expect(await server.get(`/episodes/${parent}`)).toEqual(before);
  });

  it("outlives its parent, and can be forked in turn", async () => {
    const parent = await played();
    const [, child] = await fork(parent, { at_step: 2, count: 2 });
    await server.ok("DELETE", `/episodes/${parent}`);
    await step(child.episode_id, { add: 10 });
    await server.restart();
    const [early] = await fork(child.episode_id, { at_step: 1 });
    expect((await step(early.episode_id, {})).observation.total).toBe(1);
    const [late] = await fork(child.episode_id, {});
    expect((await server.get(`/episodes/${late.episode_id}`)).steps.map(({ action }) => action.add)).toEqual([
      1, 2, 10,
    ]);
  });

  it("is made once by a retried request, and not from the end or beyond it", async () => {
    const parent = await played();
    const request = { at_step: 1, count: 2, request_id: "f" };
    expect(await fork(parent, request)).toEqual(await fork(parent, request));
    await expect(fork(parent, {})).rejects.toThrow("409");
    await expect(fork(parent, { at_step: 4 })).rejects.toThrow("only 3 steps");
  });
});

describe("rollouts", () => {
  const score = (rollouts) => server.post("/envs/counter/rollouts", { rollouts });
  const on = (target, ...actions) => ({ reset: { item: { target } }, actions });

  it("are scored whole, with advantages among those of one item, and store nothing", async () => {
    const before = await server.get("/rig");
    const { rollouts, stats } = await score([
      on(2, { add: 1 }, { add: 1, stop: true }),
      on(5, { stop: true }, { add: 5 }),
      on(2, { add: 2 }),
    ]);
    expect(rollouts).toMatchObject([
      {
        return: 0.75,
        normalized_return: 0.375,
        score: 1,
        done: true,
        advantage: 1,
        steps: [{ step: 1 }, { step: 2 }],
      },
      { return: -0.125, score: 0, done: true, advantage: 0, unused_actions: 1 },
      { return: -2.125, done: false, advantage: -1 },
    ]);
    expect(stats).toMatchObject({ count: 3, items: 2, mean_return: -0.5, seen: 3 });
    expect(await server.get("/rig")).toEqual(before);
  });

  it("give the prompt of a rollout with no actions", async () => {
    const { rollouts } = await score([{ reset: { seed: 1, prompt: true }, actions: [] }]);
    expect(rollouts[0].initial.metadata.prompt).toContain("Add numbers");
  });

  it("say which rollout is at fault", async () => {
    await expect(score([on(1), { reset: {}, actions: [] }])).rejects.toThrow(
      /\["rollouts",1,"reset"\].*fix its item/,
    );
    await expect(score([on(1, {}, { add: "x" })])).rejects.toThrow(
      '["rollouts",0,"actions",1,"action","add"]',
    );
    await expect(score(Array(1025).fill(on(1)))).rejects.toThrow("1024");
    await expect(score([on(1, { fail: "nan" })])).rejects.toThrow("500");
  });
});

it("a baseline takes null for an option that is left out", async () => {
  const nulls = { policy: null, episodes: null, seed: null, task_id: null, split: null, bank: null };
  expect(await server.post("/envs/counter/baseline", nulls)).toEqual(
    await server.post("/envs/counter/baseline"),
  );
});

it("a baseline really plays each task", async () => {
  const play = (policy) => server.post("/envs/counter/baseline", { policy, episodes: 20 });
  expect(await play("oracle")).toMatchObject({
    mean_score: 1,
    results: [{ task_id: "near", episodes: 20 }, { task_id: "far" }],
  });
  expect((await play("random")).results[0]).toMatchObject({ min_score: 0, max_score: 0.25 });
});
