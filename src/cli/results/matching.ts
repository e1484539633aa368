import type { Evaluation, GymClient, RunSummary } from "../../client/index.ts";
import { canonicalJson } from "../../core/json.ts";

export function isEvaluationId(id: string): boolean {
  return id.startsWith("eval_");
}

/** The run, or the runs of the evaluation, that an id names. */
export async function runsOf(
  client: GymClient,
  id: string,
): Promise<{ runs: RunSummary[]; evaluation?: Evaluation }> {
  if (!isEvaluationId(id)) return { runs: [await client.run(id)] };
  const evaluation = await client.evaluation(id);
  return { runs: evaluation.runs, evaluation };
}

/** A key for what a run plays. Options that only say how it is played are left out. */
export function subjectOf({ env, reset, tasks }: RunSummary): string {
  const { prompt: _prompt, chat: _chat, tags: _tags, on_invalid: _onInvalid, ...options } = reset;
  return canonicalJson([env, options, tasks ?? null]);
}

/** Matches runs with equal settings first, and then the rest of each environment in their order. */
export function matchRuns(
  ofA: RunSummary[],
  ofB: RunSummary[],
): { matched: [RunSummary, RunSummary][]; unmatched: RunSummary[] } {
  const partners = new Map<RunSummary, RunSummary>();
  const free = new Set(ofB);
  for (const keyOf of [subjectOf, ({ env }: RunSummary) => env]) {
    for (const a of ofA.filter((run) => !partners.has(run))) {
      const b = [...free].find((run) => keyOf(run) === keyOf(a));
      if (!b) continue;
      partners.set(a, b);
      free.delete(b);
    }
  }
  return {
    matched: [...partners].sort(([x], [y]) => ofA.indexOf(x) - ofA.indexOf(y)),
    unmatched: [...ofA.filter((run) => !partners.has(run)), ...free],
  };
}
