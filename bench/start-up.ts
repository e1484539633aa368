import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { bundleWorker } from "../src/cli/bundle.ts";
import { startRuntime } from "../src/cli/runtime.ts";
import { figure, printTable, spread } from "./figures.ts";
import { post } from "./load.ts";
import { cpuMs, scratchFolder } from "./servers.ts";

const STARTS = 15;
/** The kernel adds up a thread's time when it goes to sleep. */
const SETTLE_MS = 50;

/** What `wrangler deploy` would upload. */
function wranglerBundle(): string {
  const folder = scratchFolder();
  execFileSync("node_modules/.bin/wrangler", ["deploy", "--dry-run", "--outdir", folder]);
  return readFileSync(join(folder, "worker.js"), "utf8");
}

/** workerd's CPU time until it listens, and then for a first reset of `env`. */
async function coldStart(script: string, env?: string): Promise<{ start: number; reset: number }> {
  const runtime = await startRuntime({ script, stateDir: scratchFolder() });
  const pid = runtime.process.pid as number;
  try {
    await sleep(SETTLE_MS);
    const start = cpuMs(pid);
    if (env) await post(`${runtime.url}/envs/${env}/reset`, '{"seed":1}');
    await sleep(SETTLE_MS);
    return { start, reset: cpuMs(pid) - start };
  } finally {
    await runtime.stop();
  }
}

/**
 * workerd compiles and runs a Worker before it listens, so the difference from an empty one is start-up.
 * The first reset is given too, because it loads the code that it uses.
 */
export async function measureStartUp(): Promise<void> {
  const empty = await bundleWorker("bench/counter/floor.ts");
  const workers = [
    { name: "edge-gym serve", script: await bundleWorker("dist/worker.js"), env: "bug-triage" },
    { name: "wrangler deploy", script: wranglerBundle(), env: "bug-triage" },
    {
      name: "A new project, served",
      script: await bundleWorker("template/src/worker.ts"),
      env: "guess-the-number",
    },
  ].map((worker) => ({ ...worker, starts: [] as number[], resets: [] as number[] }));
  for (let round = 0; round < STARTS; round++) {
    const floor = await coldStart(empty);
    for (const { script, env, starts, resets } of workers) {
      const { start, reset } = await coldStart(script, env);
      starts.push(start - floor.start);
      resets.push(reset);
    }
  }
  printTable(
    ["Worker", "Start-up CPU, ms", "First reset's CPU, ms", "Bundle, MB"],
    workers.map(({ name, script, starts, resets }) => [
      name,
      spread(starts),
      spread(resets),
      figure(script.length / 2 ** 20),
    ]),
  );
}
