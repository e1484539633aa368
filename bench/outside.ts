import { setTimeout as sleep } from "node:timers/promises";
import { bundleWorker } from "../src/cli/bundle.ts";
import { startRuntime } from "../src/cli/runtime.ts";
import type { GroupReply, Result } from "../src/core/wire.ts";
import { bundleLimited } from "../test/support/bundle.ts";
import { says, startMockEndpoint } from "../test/support/mock-endpoint.ts";
import { figure, median, printTable, spread } from "./figures.ts";
import { post } from "./load.ts";
import { scratchFolder } from "./servers.ts";

const WORKER = "test/support/worker-outside.ts";
const GROUP_SIZE = 64;
const JUDGE_MS = 1000;

async function secondsForGroup(url: string, size: number): Promise<number> {
  const { group_id } = await post<GroupReply>(`${url}/envs/essay/groups`, JSON.stringify({ size }));
  const body = JSON.stringify({ actions: Array(size).fill({ essay: "Tides" }) });
  const start = performance.now();
  const { results } = await post<{ results: Result[] }>(`${url}/groups/${group_id}/step`, body);
  if (results.some(({ reward }) => reward !== 1)) throw new Error("A member was not judged");
  return (performance.now() - start) / 1000;
}

async function timesOf(script: string, judgeUrl: string, rounds: number): Promise<string[]> {
  const ENDPOINTS = JSON.stringify({ judge: { base_url: judgeUrl, model: "mock" } });
  const settings = { ENDPOINTS, LOG_LEVEL: "error" };
  const compatibilityFlags = ["nodejs_als"];
  const { url, stop } = await startRuntime({
    script,
    stateDir: scratchFolder(),
    settings,
    compatibilityFlags,
  });
  try {
    const [alone, together]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      alone.push(await secondsForGroup(url, 1));
      together.push(await secondsForGroup(url, GROUP_SIZE));
    }
    const peaks = (await (await fetch(`${url}/rig/peaks`)).json()) as { outsideWaiting?: number };
    const ratio = figure(median(together) / median(alone));
    return [spread(alone), spread(together), ratio, String(peaks.outsideWaiting ?? "not counted")];
  } finally {
    await stop();
  }
}

/** The mock holds back its headers too, which is the worst case for Cloudflare's six connections. */
export async function measureOutside(rounds: number): Promise<void> {
  const judge = await startMockEndpoint(() => sleep(JUDGE_MS, says("1")));
  try {
    printTable(
      [
        "A step whose judge takes 1 s",
        "One, s",
        `Group of ${GROUP_SIZE}, s`,
        "Ratio",
        "Most connections of a request",
      ],
      [
        ["As under `serve`", ...(await timesOf(await bundleWorker(WORKER), judge.url, rounds))],
        ["Within Cloudflare's limits", ...(await timesOf(await bundleLimited(WORKER), judge.url, rounds))],
      ],
    );
  } finally {
    judge.stop();
  }
}
