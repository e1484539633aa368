import { describe, expect, it } from "vitest";
import { addressOf } from "../../src/objects/host/ids.ts";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED, settings: { HOST_POOL: "1", LOG_LEVEL: "error" } });
const reset = (options = {}) => server.post("/envs/counter/reset", options);
const step = (episode_id, action) => server.post("/envs/counter/step", { episode_id, action });
const remove = (id) => server.request("DELETE", `/episodes/${id}`);
const rig = (id, order) => server.post("/rig", { id, ...order });
const createRun = async () => (await server.post("/runs", { env: "counter" })).run_id;
const summaryOf = (run_id) => server.get(`/runs/${run_id}`);

describe("a group whose members are deleted one by one", () => {
  /** Two members have a row each at step 1, and share one at step 2. The third takes no step. */
  async function playAndDelete() {
    const { group_id, results } = await server.post("/envs/counter/groups", { size: 3 });
    for (const { episode_id } of results.slice(0, 2)) await step(episode_id, { add: 1 });
    await server.post(`/groups/${group_id}/step`, { actions: [{ add: 1 }, { add: 1 }, null] });
    for (const { episode_id } of results) await remove(episode_id);
  }

  it("leaves no step to the episode that next has its place", async () => {
    const neighbour = (await reset()).episode_id;
    await playAndDelete();
    await rig(neighbour, { crash: true });
    const { episode_id } = await reset();
    await rig(neighbour, { crash: true });
    expect(await step(episode_id, { add: 5 })).toMatchObject({ step: 1, observation: { total: 5 } });
  });

  it("does not have the host number its episodes from the start again", async () => {
    const first = (await reset()).episode_id;
    // Fills the first block of keys, so that the group is alone in the second.
    const socket = await server.socket("/envs/counter/ws");
    const left = 255 - addressOf(first).cohort;
    await Promise.all(Array.from({ length: left }, () => socket.ok("reset", {})));
    await playAndDelete();
    await rig(first, { crash: true });
    expect(addressOf((await reset()).episode_id).cohort).toBe(256);
  });
});

describe("a name that is used again while a run's reply about it is late", () => {
  const countIn = (run_id, status) => expect.poll(async () => (await summaryOf(run_id))[status]);

  it("has its new episode counted", async () => {
    const run_id = await createRun();
    const play = async () => step((await reset({ run_id, episode_id: "again" })).episode_id, { stop: true });
    await rig(run_id, { failure: { holdReply: true } });
    await play();
    await countIn(run_id, "finished").toBe(1);
    await remove("again");
    await play();
    await rig(run_id, {});
    await countIn(run_id, "finished").toBe(2);
  });

  it("does not lose its new episode to a deletion that was sent twice", async () => {
    const run_id = await createRun();
    await reset({ run_id, episode_id: "twice" });
    await rig(run_id, { failure: { holdReply: true } });
    const late = remove("twice");
    await countIn(run_id, "abandoned").toBe(1);
    await remove("twice");
    await reset({ run_id, episode_id: "twice" });
    await rig(run_id, {});
    expect((await late).status).toBe(404);
    await step("twice", { stop: true });
    await countIn(run_id, "finished").toBe(1);
  });
});
