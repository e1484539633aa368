import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { bundleWorker } from "../../src/cli/bundle.ts";
import { type Runtime, startRuntime } from "../../src/cli/runtime.ts";
import { Random } from "../../src/core/random.ts";
import type { RunSummary } from "../../src/core/wire.ts";
import { check } from "./checker.ts";
import { runClient, type Soak } from "./clients.ts";
import { startEndpoints } from "./endpoints.ts";
import { soakEnvironments } from "./environments.ts";
import { runEvaluations } from "./evaluations.ts";
import { call } from "./wire.ts";

const CLIENTS = 16;
const TIME_LIMIT_MS = 60 * 60_000;

const { values: flags } = parseArgs({
  options: {
    steps: { type: "string", default: "250000" },
    kills: { type: "string", default: "100" },
    seed: { type: "string", default: "1" },
    without: { type: "string" },
  },
});
const [steps, kills] = [Number(flags.steps), Number(flags.kills)];
if (!(steps > 0 && kills >= 0) || ![undefined, "durability", "deduplication"].includes(flags.without)) {
  throw new Error("Usage: soak [--steps N] [--kills N] [--seed S] [--without durability|deduplication]");
}

const script = `const SWITCHED_OFF = ${JSON.stringify(flags.without)};\n${await bundleWorker("bench/soak/worker.ts")}`;
const stateDir = await mkdtemp(join(tmpdir(), "edge-gym-soak-"));
const endpoints = await startEndpoints();
const settings = { HOST_POOL: "2", LOG_LEVEL: "error", ENDPOINTS: endpoints.setting };
const start = (port?: number): Promise<Runtime> => startRuntime({ script, stateDir, port, settings });
let server = await start();
let killed = 0;

async function killAndRestart(): Promise<void> {
  await server.stop();
  killed += 1;
  server = await start(server.port);
}

try {
  const counts = { steps: 0, duplicates: 0, delayed: 0, cuts: 0 };
  const soak: Soak = { url: server.url, runs: new Map(), logs: [], stragglers: [], refusals: [], counts };
  for (const { id } of soakEnvironments) {
    soak.runs.set(id, (await call<RunSummary>(`${soak.url}/runs`, { env: id })).run_id);
  }
  const began = Date.now();
  const isLate = (): boolean => Date.now() - began > TIME_LIMIT_MS;
  const isOver = (): boolean => (counts.steps >= steps && killed >= kills) || isLate();
  const killing = async (): Promise<void> => {
    while (killed < kills && !isLate()) {
      if (counts.steps >= (steps * (killed + 1)) / (kills + 1)) await killAndRestart();
      await sleep(100);
    }
  };
  const clients = Array.from({ length: CLIENTS }, (_, client) =>
    runClient(soak, soakEnvironments, new Random("soak", flags.seed, client), isOver),
  );
  const [evaluations] = await Promise.all([runEvaluations(soak.url, isOver), killing(), ...clients]);
  await Promise.all(soak.stragglers);
  // What is checked must come from the disk, not from memory.
  await killAndRestart();

  const findings = Object.entries(await check(soak, evaluations));
  const inRuns = soak.logs.filter(({ reset }) => reset.run_id).length;
  console.log({
    ...counts,
    episodes: soak.logs.length,
    in_runs: inRuns,
    evaluations: evaluations.length,
    kills: killed,
    seconds: Math.round((Date.now() - began) / 1000),
  });
  for (const [kind, cases] of findings) console.log(`${kind}: ${cases.length}`, cases[0] ?? "");
  const passed = counts.steps >= steps && findings.every(([, cases]) => cases.length === 0);
  console.log(passed ? "The soak passed." : "The soak failed.");
  process.exitCode = passed ? 0 : 1;
} finally {
  await server.stop();
  endpoints.stop();
  await rm(stateDir, { recursive: true });
}
