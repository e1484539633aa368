// What a policy earns over several items.
import { reported } from "../core/estimates.ts";
import { mean, populationDeviation } from "../core/numbers.ts";
import type { Run } from "./lab.ts";
import type { PolicyResult } from "./report.ts";
import { NOISE } from "./yardstick.ts";

const STANDARD_ERRORS = 3;

export const meanReturn = (runs: readonly Run[]): number => mean(runs.map((run) => run.return));

export function policyResult(task_id: string, policy: string, runs: readonly Run[]): PolicyResult {
  const mean_score = reported(mean(runs.map(({ score }) => score)));
  return { task_id, policy, episodes: runs.length, mean_return: reported(meanReturn(runs)), mean_score };
}

/** Whether the runs earn surely more than this share of the way from `chance` to the honest runs. */
export function earnsTooMuch(runs: Run[], honest: Run[], chance: number, share: number): boolean {
  const span = meanReturn(honest) - chance;
  const excess = runs.map((run, at) => run.return - chance - share * ((honest[at]?.return ?? 0) - chance));
  // A few equal returns have no spread, and are still only a few.
  const spread = Math.max(populationDeviation(excess), ((1 - share) * span) / Math.sqrt(runs.length));
  return span > NOISE && mean(excess) > (STANDARD_ERRORS * spread) / Math.sqrt(runs.length);
}
