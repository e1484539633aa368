import { expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED, settings: { HOST_POOL: "2" } });
const [GROUPS, SIZE] = [12, 250];

it("regrades 3,000 episodes of a bank within production's limits, each once, through three kill -9s", async () => {
  const items = Array.from({ length: GROUPS }, (_, target) => `${JSON.stringify({ target })}\n`);
  await server.ok("PUT", "/envs/counter/banks/b", items.join(""));
  const { run_id: source } = await server.post("/runs", { env: "counter", reset: { bank: "b" } });
  for (let group = 0; group < GROUPS; group++) {
    const { group_id } = await server.post("/envs/counter/groups", { size: SIZE, reset: { run_id: source } });
    const actions = Array.from({ length: SIZE }, (_, member) => ({ add: member % GROUPS, stop: true }));
    await server.post(`/groups/${group_id}/step`, { actions });
  }
  const { mean_score, ci95, pass_hat_k, metrics } = await server.post(`/runs/${source}/close`);

  const { run_id } = await server.post(`/runs/${source}/regrade`);
  const pending = async () => (await server.get(`/runs/${run_id}`)).pending;
  for (const left of [2800, 2200, 1600]) {
    await expect.poll(pending, { timeout: 120_000, interval: 10 }).toBeLessThan(left);
    await server.restart();
  }
  await expect.poll(pending, { timeout: 120_000 }).toBe(0);
  const again = await server.get(`/runs/${run_id}`);
  expect(again).toMatchObject({
    status: "complete",
    finished: GROUPS * SIZE,
    mean_score,
    ci95,
    pass_hat_k,
    metrics,
  });
});
