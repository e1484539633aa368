import { readFileSync, writeFileSync } from "node:fs";
import { bundleWorker } from "../src/cli/bundle.ts";
import { startRuntime } from "../src/cli/runtime.ts";
import { figure, printTable } from "./figures.ts";
import { cpuMs, memoryMb, scratchFolder } from "./servers.ts";
import { batchCases } from "./worst-cases/batches.ts";
import { Caller, type Case } from "./worst-cases/caller.ts";
import { storedCases } from "./worst-cases/stored.ts";

const CPU_LIMIT_MS = 5000;
const MEMORY_LIMIT_MB = 128;
const GIVE_UP_MS = 180_000;
/** Local workerd has no memory limit and so collects late. With these it collects in time, or dies. */
const V8_FLAGS = ["--max-old-space-size=112", "--max-semi-space-size=4"];

function peakMemoryMb(pid: number): number {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** On a workerd of its own, so that memory which an earlier case freed cannot hide this one's. */
async function measure(script: string, [name, prepare]: Case): Promise<string[]> {
  const settings = { LOG_LEVEL: "error" };
  const runtime = await startRuntime({ script, stateDir: scratchFolder(), settings, v8Flags: V8_FLAGS });
  const pid = runtime.process.pid as number;
  const timer = setTimeout(runtime.stop, GIVE_UP_MS);
  try {
    const caller = new Caller(runtime.url);
    await caller.send("POST", "/envs/counter/reset", "{}");
    const idleMb = memoryMb(pid);
    const request = await prepare(caller);
    // This starts the kernel's record of the peak afresh.
    writeFileSync(`/proc/${pid}/clear_refs`, "5");
    const before = cpuMs(pid);
    const outcome = await request();
    const [cpu, memory] = [cpuMs(pid) - before, peakMemoryMb(pid) - idleMb];
    const isWithin = cpu <= CPU_LIMIT_MS && memory <= MEMORY_LIMIT_MB && !outcome.startsWith("5");
    return [name, outcome, figure(cpu / 1000), figure(memory), isWithin ? "yes" : "NO"];
  } catch (error) {
    return [name, `failed: ${(error as Error).message}`, "", "", "NO"];
  } finally {
    clearTimeout(timer);
    await runtime.stop();
  }
}

/** `WORST_CASES` is a pattern that picks cases by name. */
export async function measureWorstCases(): Promise<void> {
  const script = await bundleWorker("bench/worst-cases/worker.ts");
  const wanted = new RegExp(process.env.WORST_CASES ?? "");
  const rows: string[][] = [];
  for (const chosen of [...batchCases, ...storedCases].filter(([name]) => wanted.test(name))) {
    rows.push(await measure(script, chosen));
    console.error(rows.at(-1)?.join(" | "));
  }
  printTable(["Request", "Reply", "CPU, s", "Peak memory over idle, MB", "Within 5 s and 128 MB"], rows);
}
