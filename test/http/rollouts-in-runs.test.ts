import { expect, it } from "vitest";
import { useServer } from "../server.ts";

const server = useServer({ entry: "test/support/worker-levels.ts" });
const createRun = async (body) => (await server.post("/runs", body)).run_id;
const score = (env, body) => server.post(`/envs/${env}/rollouts`, body);
const statusOf = async (env, body) => (await server.request("POST", `/envs/${env}/rollouts`, body)).status;
const adding = (...amounts) =>
  amounts.map((add) => ({ reset: { item: { target: 1 } }, actions: [{ add, stop: true }] }));

it("counts a batch once, over a restart and a close, and keeps its trajectories", async () => {
  const run_id = await createRun({ env: "counter", reset: { tags: ["train"] } });
  const unfinished = { reset: { seed: 1 }, actions: [{ add: 1 }] };
  const body = { run_id, request_id: "first", rollouts: [...adding(1, 0), unfinished] };
  const [reply] = await Promise.all([1, 2, 3].map(() => score("counter", body)));
  await server.restart();
  await server.post(`/runs/${run_id}/close`, {});
  expect(await score("counter", body)).toEqual(reply);
  expect(await statusOf("counter", { ...body, rollouts: adding(1) })).toBe(409);
  expect(await statusOf("counter", { ...body, request_id: "late" })).toBe(409);

  const summary = await server.get(`/runs/${run_id}`);
  expect(summary).toMatchObject({
    finished: 2,
    abandoned: 1,
    pending: 0,
    mean_score: 0.5,
    metrics: { seen: 2 },
  });
  expect([summary.by_tag.train.count, summary.curve.length > 0]).toEqual([2, true]);
  const kept = await server.get(`/runs/${run_id}/episodes/0`);
  expect(kept).toMatchObject({ score: 1, steps: [{ action: { add: 1 } }], reset: { item: { target: 1 } } });
});

it("counts none of a batch that fails or does not fit", async () => {
  const run_id = await createRun({ env: "counter", episodes: 2 });
  const broken = { reset: { seed: 1 }, actions: [{ fail: "throw" }] };
  expect(await statusOf("counter", { run_id, rollouts: [...adding(1), broken] })).toBe(500);
  expect(await statusOf("counter", { run_id, rollouts: adding(1, 1, 1) })).toBe(409);
  await score("counter", { run_id, rollouts: adding(1, 1) });
  expect(await server.get(`/runs/${run_id}`)).toMatchObject({ count: 2, status: "complete" });
});

it.each([
  [{ env: "counter", sealed: true }, 409],
  [{ env: "counter", locked: true }, 409],
  [{ env: "ladder" }, 422],
])("refuses the run %o", async (run, status) => {
  expect(await statusOf("counter", { run_id: await createRun(run), rollouts: adding(1) })).toBe(status);
});

it("follows level auto through the resets that come with prompts", async () => {
  const run_id = await createRun({ env: "ladder", reset: { level: "auto" } });
  const reach = [{ reach: 7.5 }];
  expect(await statusOf("ladder", { run_id, rollouts: [{ reset: { seed: 0 }, actions: reach }] })).toBe(422);
  let resets = [];
  for (let batch = 0; batch < 15; batch++) {
    const previews = Array.from({ length: 8 }, (_, at) => ({ reset: { seed: 8 * batch + at }, actions: [] }));
    resets = (await score("ladder", { run_id, rollouts: previews })).rollouts.map(({ reset }) => reset);
    await score("ladder", { run_id, rollouts: resets.map((reset) => ({ reset, actions: reach })) });
  }
  for (const { level } of resets) expect(Math.abs(level - 7.5)).toBeLessThan(2);
  expect((await server.get(`/runs/${run_id}`)).count).toBe(120);
});

it("scores actions on the item that their reset names, whatever phase the run has reached", async () => {
  const run_id = await createRun({ env: "calibration" });
  const rollouts = [{ reset: { seed: 5 }, actions: [{ answer: "4", confidence: 50 }] }];
  const itemIn = async (body) => (await score("calibration", body)).rollouts[0].steps[0].metadata.item_id;
  expect(await itemIn({ run_id, rollouts })).toBe(await itemIn({ rollouts }));
  const [preview] = (await score("calibration", { run_id, rollouts: [{ reset: { seed: 5 }, actions: [] }] }))
    .rollouts;
  expect(preview.reset.phase).toBe(1);
  expect(await itemIn({ run_id, rollouts: [{ ...rollouts[0], reset: preview.reset }] })).toBe(
    preview.initial.metadata.item_id,
  );
});

it("leaves out only the observations with brief", async () => {
  const whole = await score("counter", { rollouts: adding(1, 0) });
  for (const { steps } of whole.rollouts) delete steps[0].observation;
  expect(await score("counter", { rollouts: adding(1, 0), brief: true })).toEqual(whole);
});
