import { caveatsOf, labelOf, shortId, type Table } from "../../client/figures.ts";
import type { Comparison, GymClient, RunSummary } from "../../client/index.ts";
import { groupBy } from "../../core/group-by.ts";
import { runsOf, subjectOf } from "./matching.ts";
import { pairedTable, subjectLabel } from "./tables.ts";

export interface ComparedRuns {
  a: RunSummary;
  b: RunSummary;
  comparison: Comparison;
}

export interface Report {
  title: string;
  /** Those that play the same thing stand together. */
  runs: RunSummary[];
  /** Each run against the first that plays the same thing. */
  comparisons: ComparedRuns[];
  notes: string[];
}

function nameOf(run: RunSummary): string {
  return `${subjectLabel(run)}: ${labelOf(run)}`;
}

/** Adds its id to the name of each run that a reader could not tell from another. */
function withDistinctNames(runs: RunSummary[]): RunSummary[] {
  return runs.map((run) => {
    if (!runs.some((other) => other !== run && nameOf(other) === nameOf(run))) return run;
    return { ...run, name: [run.name, shortId(run.run_id)].filter(Boolean).join(", ") };
  });
}

export function comparisonsTable(comparisons: ComparedRuns[]): Table {
  return pairedTable(
    "b against a",
    comparisons.map(({ a, b, comparison }) => [`${nameOf(b)} against ${labelOf(a)}`, comparison]),
  );
}

export async function gatherReport(client: GymClient, ids: string[], title?: string): Promise<Report> {
  const sources = await Promise.all(ids.map((id) => runsOf(client, id)));
  const byId = new Map(sources.flatMap(({ runs }) => runs).map((run) => [run.run_id, run]));
  const bySubject = groupBy(withDistinctNames([...byId.values()]), subjectOf);

  const runs = [...bySubject.values()].flat();
  const notes = [
    ...sources.flatMap(({ evaluation }) =>
      (evaluation?.warnings ?? []).map(
        (warning) => `${evaluation?.name ?? evaluation?.model ?? evaluation?.policy}: ${warning}`,
      ),
    ),
    ...runs.flatMap((run) => caveatsOf(run).map((caveat) => `${nameOf(run)}. ${caveat}`)),
  ];
  const comparisons: ComparedRuns[] = [];
  for (const [a, ...later] of bySubject.values()) {
    for (const b of later) {
      // An agent key may read summaries but not compare, and a run may be too large to compare.
      const comparison = await client.compare(a.run_id, b.run_id).catch((error: Error) => error);
      const remarks =
        comparison instanceof Error ? [`Not compared: ${comparison.message}`] : comparison.warnings;
      notes.push(...remarks.map((remark) => `${nameOf(b)} (b) against ${labelOf(a)} (a). ${remark}`));
      if (!(comparison instanceof Error) && comparison.pairs > 0) comparisons.push({ a, b, comparison });
    }
  }
  const [only] = sources.length === 1 ? sources : [];
  const named = only?.evaluation?.name ?? only?.runs[0]?.name ?? only?.runs[0]?.model;
  return { title: title ?? named ?? "Evaluation report", runs, comparisons, notes };
}
