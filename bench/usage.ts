import { setTimeout as sleep } from "node:timers/promises";
import { bundleWorker } from "../src/cli/bundle.ts";
import { startRuntime } from "../src/cli/runtime.ts";
import type { GroupReply, Result, RunSummary } from "../src/core/wire.ts";
import { figure, printTable } from "./figures.ts";
import { post } from "./load.ts";
import { scratchFolder } from "./servers.ts";

const STEPS = 10;
const EPISODES = 32;
const GROUP_SIZE = 8;
const RETENTION_SECONDS = 6;

type Used = Record<string, { rowsWritten: number; alarmsSet: number; calls: number }>;

/** Counts what Cloudflare bills for an episode of ten steps over HTTP, with the default of one host each. */
async function usageOf(script: string, inRun: boolean, size: number): Promise<string[]> {
  const settings = { RETENTION_DAYS: String(RETENTION_SECONDS / 86_400), LOG_LEVEL: "error" };
  const { url, stop } = await startRuntime({ script, stateDir: scratchFolder(), settings });
  let requests = 0;
  const send = <T>(path: string, body: unknown): Promise<T> => {
    requests += 1;
    return post(url + path, JSON.stringify(body));
  };
  const used = async (): Promise<{ rows: number; calls: number }> => {
    const classes = Object.values((await (await fetch(`${url}/rig`)).json()) as Used);
    return {
      rows: classes.reduce((sum, { rowsWritten, alarmsSet }) => sum + rowsWritten + alarmsSet, 0),
      calls: classes.reduce((sum, { calls }) => sum + calls, 0),
    };
  };
  try {
    const reset = inRun
      ? { run_id: (await post<RunSummary>(`${url}/runs`, '{"env":"counter"}')).run_id }
      : {};
    const before = await used();
    for (let played = 0; played < EPISODES; played += size) {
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
    }
    await sleep(500);
    const ended = await used();
    await sleep(RETENTION_SECONDS * 1500);
    const expired = await used();
    return [requests, expired.calls - before.calls, ended.rows - before.rows, expired.rows - ended.rows].map(
      (count) => figure(count / EPISODES),
    );
  } finally {
    await stop();
  }
}

export async function measureUsage(): Promise<void> {
  const script = await bundleWorker("test/support/worker.ts");
  printTable(
    ["For each episode of 10 steps", "Worker requests", "Object requests", "Rows written", "Rows at expiry"],
    [
      ["Alone", ...(await usageOf(script, false, 1))],
      ["Alone, in a run", ...(await usageOf(script, true, 1))],
      ["In a group of 8, in a run", ...(await usageOf(script, true, GROUP_SIZE))],
    ],
  );
}
