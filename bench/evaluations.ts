import { setTimeout as sleep } from "node:timers/promises";
import { startRuntime } from "../src/cli/runtime.ts";
import type { Evaluation } from "../src/core/wire.ts";
import { bundleLimited } from "../test/support/bundle.ts";
import { says, startMockEndpoint } from "../test/support/mock-endpoint.ts";
import { billedUsage } from "./billed.ts";
import { figure, printTable } from "./figures.ts";
import { post } from "./load.ts";
import { scratchFolder } from "./servers.ts";

const REPLY_MS = 1000;
const TURNS = 3;
/** Enough for each lane to need a second alarm. */
const EPISODES_A_LANE = 6;
const CONCURRENCIES = [1, 8, 64];

async function measure(script: string, concurrency: number): Promise<number[]> {
  const flight = { now: 0, most: 0, firstAt: 0, lastAt: 0 };
  const mock = await startMockEndpoint(async ({ body }: { body: { messages: unknown[] } }) => {
    flight.firstAt ||= performance.now();
    flight.most = Math.max(flight.most, ++flight.now);
    await sleep(REPLY_MS);
    flight.now -= 1;
    flight.lastAt = performance.now();
    return says(`{"stop": ${body.messages.length === 2 * TURNS - 1}}`);
  });
  const ENDPOINTS = JSON.stringify({ mock: { base_url: mock.url, model: "mock" } });
  const breaches: string[] = [];
  const { url, stop } = await startRuntime({
    script,
    stateDir: scratchFolder(),
    settings: { ENDPOINTS, LOG_LEVEL: "error" },
    compatibilityFlags: ["nodejs_als"],
    onLog: (line) => line.includes("production_limit") && breaches.push(line),
  });
  const get = async <T>(path: string): Promise<T> => (await fetch(url + path)).json() as T;
  try {
    const episodes = concurrency * EPISODES_A_LANE;
    const request = { model: "mock", concurrency, suite: [{ env: "counter", episodes }] };
    let evaluation = await post<Evaluation>(`${url}/evaluations`, JSON.stringify(request));
    while (evaluation.status === "running") {
      await sleep(2000);
      evaluation = await get(`/evaluations/${evaluation.evaluation_id}`);
    }
    if (evaluation.runs[0]?.finished !== episodes || breaches.length > 0)
      throw new Error(`The evaluation is ${evaluation.status}: ${evaluation.reason ?? breaches[0]}`);
    const peaks = await get<Record<string, number>>("/rig/peaks");
    const { calls, rows } = await billedUsage(url);
    const replies = mock.requests.length;
    return [
      concurrency,
      flight.most,
      (replies * REPLY_MS) / (flight.lastAt - flight.firstAt),
      ...["outside", "outsideWaiting", "subrequests"].map((name) => peaks[name] as number),
      calls / replies,
      rows / replies,
    ];
  } finally {
    await stop();
    mock.stop();
  }
}

/** A hosted evaluation of a model that takes a second, and sends no headers until then, under production's limits. */
export async function measureEvaluations(): Promise<void> {
  const script = await bundleLimited("test/support/worker.ts");
  const rows: string[][] = [];
  for (const concurrency of CONCURRENCIES) rows.push((await measure(script, concurrency)).map(figure));
  printTable(
    [
      "Concurrency",
      "Most in flight",
      "Mean in flight",
      "Outside requests an invocation",
      "Of them waiting",
      "Object calls an invocation",
      "Object requests a reply",
      "Rows a reply",
    ],
    rows,
  );
}
