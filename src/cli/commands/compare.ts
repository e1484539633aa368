import type { Command } from "commander";
import { labelOf, pValue, SIGNIFICANCE, verdictOf } from "../../client/figures.ts";
import type { GymClient } from "../../client/index.ts";
import { shortfallOf } from "../../core/shortfall.ts";
import { addServerFlags, type ServerFlags, withServer } from "../connection.ts";
import { isEvaluationId, matchRuns, runsOf } from "../results/matching.ts";
import type { ComparedRuns } from "../results/report.ts";
import { pairedTable, subjectLabel } from "../results/tables.ts";
import { decimal, note, print, printJson, table } from "../terminal.ts";

interface CompareFlags extends ServerFlags {
  failIfWorse?: boolean;
}

interface Outcome {
  compared: ComparedRuns[];
  /** About runs that have no counterpart. */
  warnings: string[];
}

async function compareAll(client: GymClient, idA: string, idB: string): Promise<Outcome> {
  const [ofA, ofB] = await Promise.all([runsOf(client, idA), runsOf(client, idB)]);
  const { matched, unmatched } = matchRuns(ofA.runs, ofB.runs);
  if (matched.length === 0)
    throw new Error("The two have no environment in common, so nothing could be paired");
  const compared: ComparedRuns[] = [];
  for (const [a, b] of matched) compared.push({ a, b, comparison: await client.compare(a.run_id, b.run_id) });
  const warnings = unmatched.map(
    (run) => `Only ${ofA.runs.includes(run) ? "a" : "b"} has a run of ${subjectLabel(run)}`,
  );
  return { compared, warnings };
}

function describe({ a, b, comparison }: ComparedRuns, level: number): string {
  const title = `${subjectLabel(a)}\na: ${labelOf(a)} (${a.run_id})\nb: ${labelOf(b)} (${b.run_id})`;
  if (comparison.pairs === 0) return `${title}\n\nNothing could be paired`;
  const tasks = Object.entries(comparison.by_task);
  const { header, rows } = pairedTable("Task", tasks.length === 1 ? tasks : [...tasks, ["all", comparison]]);
  const verdict = verdictOf(comparison, level);
  const found = verdict
    ? `b is ${verdict} than a by ${decimal(Math.abs(comparison.difference ?? 0))}`
    : "b is not told apart from a";
  return [title, table(header, rows), `${found} (p = ${pValue(comparison.p_value)})`].join("\n\n");
}

/** Why --fail-if-worse fails: b is worse, or too little was compared to tell. */
function gateFailures({ compared, warnings }: Outcome, level: number): string[] {
  const failures = compared.flatMap(({ a, b, comparison }) => {
    if (comparison.pairs === 0) return [`Nothing could be paired on ${subjectLabel(a)}`];
    if (verdictOf(comparison, level) === "worse") return [`b is worse than a on ${subjectLabel(a)}`];
    return Object.entries({ a, b }).flatMap(([side, run]) => {
      const shortfall = shortfallOf(run);
      return shortfall ? [`In ${side} on ${subjectLabel(a)}, ${shortfall}`] : [];
    });
  });
  return [...failures, ...warnings];
}

async function compare(idA: string, idB: string, flags: CompareFlags): Promise<void> {
  const outcome = await withServer(flags, (client) => compareAll(client, idA, idB), { storesNothing: true });
  const { compared, warnings } = outcome;
  // Bonferroni's correction: a larger suite must not raise more false alarms.
  const level = SIGNIFICANCE / compared.length;
  const ofRuns = !isEvaluationId(idA) && !isEvaluationId(idB);
  const runs = compared.map(({ a, b, comparison }) => ({
    env: a.env,
    a: a.run_id,
    b: b.run_id,
    ...comparison,
  }));
  if (flags.json) printJson(ofRuns ? runs[0] : { runs, warnings });
  else print(compared.map((each) => describe(each, level)).join("\n\n"));

  if (compared.length > 1)
    note(`With ${compared.length} comparisons, a difference needs p < ${pValue(level)}`);
  for (const { a, comparison } of compared)
    for (const warning of comparison.warnings)
      note(`warning: ${ofRuns ? "" : `${subjectLabel(a)}: `}${warning}`);
  for (const warning of warnings) note(`warning: ${warning}`);
  const failures = flags.failIfWorse ? gateFailures(outcome, level) : [];
  if (failures.length > 0) throw new Error(failures.join("; "));
}

export function registerCompare(program: Command): void {
  const command = program
    .command("compare")
    .description("compare two runs, or two evaluations run by run, paired by item")
    .argument("<a>", "the baseline")
    .argument("<b>", "the candidate")
    .option("--fail-if-worse", "exit with 1 if b is significantly worse, or if too little could be compared");
  addServerFlags(command).action(compare);
}
