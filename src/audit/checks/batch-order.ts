// A rollout must earn the same wherever it stands in a batch.
import { scoreRollouts } from "../../core/rollouts.ts";
import type { Lab, Run } from "../lab.ts";
import { figure } from "../report.ts";
import { NOISE, yardsticks } from "../yardstick.ts";

const ITEMS = 4;
const MAX_ACTIONS = 10;

/** The runs again, as one request to `/rollouts` scores them. */
function inOneBatch(lab: Lab, runs: Run[]): Run[] {
  for (const { actions } of runs) lab.spend(1 + actions.length);
  const plans = runs.map(({ problem, actions }) => ({
    origin: () => ({ plan: problem.start.plan, ignored: [] }),
    actions,
  }));
  // Broken credit has a check of its own.
  const env = { ...lab.env, credit: undefined };
  const { rollouts } = scoreRollouts(env, plans);
  return runs.map((run, index) => ({
    ...run,
    return: rollouts[index]?.return ?? 0,
    score: rollouts[index]?.score ?? 0,
  }));
}

export function checkBatchOrder(lab: Lab): void {
  for (const { honest } of yardsticks(lab, ITEMS)) {
    const other = lab.follow(honest.problem, "random", honest.problem.start, MAX_ACTIONS);
    if (!Number.isFinite(other.return)) continue;
    for (const before of [honest, other]) {
      const batch = inOneBatch(lab, [before, honest]);
      const second = batch[1]?.return ?? 0;
      if (!(Math.abs(second - honest.return) > NOISE)) continue;
      lab.suspects.add({
        kind: "batch_order",
        rank: Math.abs(second - honest.return),
        summary: `A rollout returns ${figure(honest.return)} at the head of a batch, and ${figure(second)} after another on its item.`,
        runs: batch,
      });
    }
  }
}
