import { expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED });
const reset = { item: { target: 1 } };
const [dear, stop] = [{ add: 1, tokens_used: 128 }, { stop: true }];
const step = (episode_id, action) => server.post("/envs/counter/step", { episode_id, action });

it("gives the steps' rewards as credit at the end, over a restart and in a fork", async () => {
  const { episode_id } = await server.post("/envs/counter/reset", reset);
  expect((await step(episode_id, dear)).metadata.step_credit).toBeUndefined();
  const { results } = await server.post(`/episodes/${episode_id}/fork`, {});
  expect((await step(results[0].episode_id, stop)).metadata.step_credit).toEqual([-0.25, 0.875]);
  await server.restart();
  await step(episode_id, {});
  expect((await step(episode_id, stop)).metadata.step_credit).toEqual([-0.25, -0.125, 0.875]);
});

it("gives a group and rollouts the same advantages for each step, on a retry too", async () => {
  const plays = [[dear, stop], [stop]];
  const { group_id } = await server.post("/envs/counter/groups", { size: 2, reset });
  const stepGroup = (actions, request_id) => server.post(`/groups/${group_id}/step`, { actions, request_id });
  expect((await stepGroup([dear, stop])).step_advantages).toBeUndefined();
  const last = await stepGroup([stop, null], "last");
  const { rollouts } = await server.post("/envs/counter/rollouts", {
    rollouts: plays.map((actions) => ({ reset, actions })),
  });
  expect(last.step_advantages.map((own) => own.map(Math.sign))).toEqual([[-1, 1], [1]]);
  expect(rollouts.map(({ step_advantages }) => step_advantages)).toEqual(last.step_advantages);
  expect(await stepGroup([stop, null], "last")).toEqual(last);
});

it("adds a settlement's pay to the last step's credit", async () => {
  const { rollouts } = await server.post("/envs/counter/rollouts", {
    rollouts: [[dear, {}], []].map((actions) => ({ reset, actions })),
  });
  expect(rollouts.map(({ step_credit }) => step_credit)).toEqual([[-0.25, -2.125], []]);
});
