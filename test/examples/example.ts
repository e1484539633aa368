import { resolve } from "node:path";
import { expect, test } from "vitest";
import { GymClient } from "../../src/client/index.ts";
import { contractChecks } from "../../src/testing/index.ts";

/** The contract's checks, and the audit as the example's README runs it. */
export function checkExample(cli, env, budget) {
  for (const { name, run } of contractChecks(env, { rules: ["strict"], seeds: 4 })) test(name, run);

  test("the audit finds nothing", async () => {
    const file = resolve("examples", env.id, "environment.ts");
    const { reports } = await cli.json(["audit", file, "--budget", budget]);
    expect(reports).toMatchObject([{ findings: [] }]);
  });
}

export async function serveExample(cli, { id }, endpoints = {}) {
  const env = { ENDPOINTS: JSON.stringify(endpoints) };
  const server = await cli.serve(["--worker", resolve("examples", id, "worker.ts")], { env });
  const gym = new GymClient({ url: server.url, retryForMs: 0 });
  async function answer(reset, action) {
    const { episode_id } = await gym.reset(id, reset);
    return gym.step(id, episode_id, action);
  }
  return { server, gym, answer };
}
