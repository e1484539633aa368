import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { measureCpu, measureCrowd } from "./budgets.ts";
import { measureEvaluations } from "./evaluations.ts";
import { measureImport } from "./import.ts";
import { compareWithInspect } from "./inspect.ts";
import { measureLevelCpu, measureLevelItems } from "./levels.ts";
import { measureOutside } from "./outside.ts";
import { measureScaling } from "./scaling.ts";
import { stopServers } from "./servers.ts";
import { measureStartUp } from "./start-up.ts";
import { compareThroughput } from "./throughput.ts";
import { measureUsage } from "./usage.ts";
import { measureWorstCases } from "./worst-cases.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "5" },
    seconds: { type: "string", default: "2" },
    gsm8k: { type: "string" },
  },
});

const parts = new Map<string, () => Promise<void>>([
  ["throughput", () => compareThroughput(Number(flags.rounds), Number(flags.seconds))],
  ["inspect", () => compareWithInspect(flags.gsm8k, Number(flags.rounds))],
  ["crowd", measureCrowd],
  ["cpu", measureCpu],
  ["start-up", measureStartUp],
  ["scaling", measureScaling],
  ["usage", measureUsage],
  ["evaluations", measureEvaluations],
  ["worst-cases", measureWorstCases],
  ["level-cpu", measureLevelCpu],
  ["level-items", measureLevelItems],
  ["import", measureImport],
  ["outside", () => measureOutside(Number(flags.rounds))],
]);

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of positionals.length > 0 ? positionals : parts.keys()) {
  const measure = parts.get(name);
  if (!measure) throw new Error(`Unknown part "${name}"; there are ${[...parts.keys()].join(", ")}`);
  await measure().finally(stopServers);
}
