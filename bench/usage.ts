import { setTimeout as sleep } from "node:timers/promises";
import { bundleWorker } from "../src/cli/bundle.ts";
import { startRuntime } from "../src/cli/runtime.ts";
import type { GroupReply, Result, RunSummary } from "../src/core/wire.ts";
import { billedUsage } from "./billed.ts";
import { figure, printTable } from "./figures.ts";
import { post } from "./load.ts";
import { scratchFolder } from "./servers.ts";

const STEPS = 10;
const GROUP_SIZE = 8;
/** As many as share a host in a run. */
const EPISODES = 256;
/** Long enough that nothing expires during play, and that a host waits for all its episodes, as it does for a week's. */
const RETENTION_SECONDS = 240;
/** Longer than a delivery takes, so that no two share their rows in the run. */
const PAUSE_MS = 40;
const LONGEST_EXPIRY_MS = 1.3 * RETENTION_SECONDS * 1000;
/** Cloudflare's dollars for a million. */
const RATES = { request: 0.3, cpuMs: 0.02, call: 0.15, gbSecond: 12.5, row: 1 };
const ASSUMED = { requestCpuMs: 2, callSeconds: 0.02, objectGb: 0.128 };
const PRICES = {
  request: RATES.request + ASSUMED.requestCpuMs * RATES.cpuMs,
  call: RATES.call + ASSUMED.callSeconds * ASSUMED.objectGb * RATES.gbSecond,
  row: RATES.row,
};

/** Counts what Cloudflare bills for an episode of ten keyed steps over HTTP. In a run the reset is keyed too. */
async function usageOf(script: string, inRun: boolean, size: number): Promise<string[]> {
  const settings = { RETENTION_DAYS: String(RETENTION_SECONDS / 86_400), LOG_LEVEL: "error" };
  const { url, stop } = await startRuntime({ script, stateDir: scratchFolder(), settings });
  let requests = 0;
  const send = <T>(path: string, body: unknown): Promise<T> => {
    requests += 1;
    return post(url + path, JSON.stringify(body));
  };
  try {
    const run = inRun ? await post<RunSummary>(`${url}/runs`, '{"env":"counter"}') : undefined;
    const before = await billedUsage(url);
    for (let played = 0; played < EPISODES; played += size) {
      const reset = run ? { run_id: run.run_id, request_id: String(played) } : {};
      const { episode_id, group_id } = await send<Result & GroupReply>(
        `/envs/counter/${size > 1 ? "groups" : "reset"}`,
        size > 1 ? { size, reset } : reset,
      );
      for (let step = 1; step <= STEPS; step++) {
        const [action, request_id] = [{ stop: step === STEPS }, String(step)];
        if (size > 1)
          await send(`/groups/${group_id}/step`, { actions: Array(size).fill(action), request_id });
        else await send("/envs/counter/step", { episode_id, action, request_id });
      }
      if (run) await sleep(PAUSE_MS);
    }
    await sleep(LONGEST_EXPIRY_MS);
    const after = await billedUsage(url);
    const [calls, rows] = [after.calls - before.calls, after.rows - before.rows];
    const dollars = requests * PRICES.request + calls * PRICES.call + rows * PRICES.row;
    return [requests, calls, rows, dollars].map((count) => figure(count / EPISODES));
  } finally {
    await stop();
  }
}

export async function measureUsage(): Promise<void> {
  const script = await bundleWorker("test/support/worker.ts");
  const ways = [
    ["Alone", false, 1],
    ["Alone, in a run", true, 1],
    ["In a group of 8, in a run", true, GROUP_SIZE],
  ] as const;
  printTable(
    [
      "For each episode of 10 steps, to its expiry",
      "Worker requests",
      "Object requests",
      "Rows written",
      "$ a million",
    ],
    await Promise.all(
      ways.map(async ([name, inRun, size]) => [name, ...(await usageOf(script, inRun, size))]),
    ),
  );
}
