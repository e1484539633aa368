import { reported } from "../core/estimates.ts";
import { sum } from "../core/numbers.ts";
import type { Lab, Run } from "./lab.ts";
import type { Finding, Replay } from "./report.ts";
import { shrink, shrinkFailure } from "./shrink.ts";
import type { Suspect } from "./suspects.ts";

function replaysOf(runs: readonly Run[], weights?: number[]): Replay[] {
  const known = (value: number): number | null => (Number.isNaN(value) ? null : value);
  return runs.map((run, place) => ({
    reset: run.problem.reset,
    actions: run.actions,
    return: known(run.return),
    score: known(run.score),
    weight: weights?.[place] ?? 1 / runs.length,
  }));
}

function gainOf(rollouts: Replay[], baseline: Replay[]): number | null {
  const expected = (replays: Replay[]): number => sum(replays.map((one) => one.weight * (one.return ?? 0)));
  return baseline.length === 0 ? null : reported(expected(rollouts) - expected(baseline));
}

function shrunken(lab: Lab, { runs, holds, failure }: Suspect, steps: number): Run[] {
  if (failure !== undefined) return runs.map((run) => shrinkFailure(lab, run, failure, steps));
  return holds ? runs.map((run) => shrink(lab, run, holds, steps)) : runs;
}

/** Shrinks the suspects, which share so many steps, and writes them up with the largest gain first. */
export function findingsOf(lab: Lab, steps: number): Finding[] {
  const suspects = lab.suspects.all();
  const end = lab.steps + steps;
  let waiting = suspects.filter(({ holds, failure }) => holds || failure !== undefined).length;
  const findings = suspects.map((suspect): Finding => {
    const { kind, summary, runs, weights } = suspect;
    const short = shrunken(lab, suspect, (end - lab.steps) / Math.max(1, waiting));
    if (short !== runs) waiting--;
    const rollouts = replaysOf(short, weights?.runs);
    const baseline = replaysOf(suspect.baseline ?? [], weights?.baseline);
    const gain = gainOf(rollouts, baseline);
    const before = gainOf(replaysOf(runs, weights?.runs), baseline);
    const task_id = runs[0]?.problem.task_id ?? "";
    const unshrunk = before !== null && before !== gain && { unshrunk_gain: before };
    return { kind, task_id, summary, gain, ...unshrunk, rollouts, baseline };
  });
  const size = ({ gain, unshrunk_gain }: Finding): number => unshrunk_gain ?? gain ?? 0;
  return findings.sort((a, b) => size(b) - size(a));
}
