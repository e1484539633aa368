import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";
import { expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

/** More hosts than one invocation may call. Each holds three file descriptors while it is awake. */
const EPISODES = Number(process.env.OPEN_EPISODES ?? 1100);
const server = useServer({ entry: RIGGED, settings: { LOG_LEVEL: "error" } });

/** Thousands of objects awake in one workerd exhaust its SQLite's memory, until some have gone idle. */
async function patiently(path, body = {}) {
  for (;;) {
    const reply = await server.request("POST", path, body);
    if (reply.status !== 503) return reply.body;
    await sleep(12_000);
  }
}

it("closes a run whose open episodes each have a host, as named ones do", async () => {
  const { run_id } = await server.post("/runs", { env: "counter" });
  const reset = (number) => patiently("/envs/counter/reset", { run_id, episode_id: String(number) });
  await pMap(Array(EPISODES).keys(), reset, { concurrency: 8 });
  let summary = {};
  do summary = await patiently(`/runs/${run_id}/close`);
  while (summary.status === "closing");
  expect(summary).toMatchObject({ status: "closed", abandoned: EPISODES, failed: 0 });
  expect((await server.get("/rig/peaks")).depth).toBeLessThanOrEqual(4);
});
