import { moveCredit } from "../../core/credit.ts";
import type { Setting } from "../../core/environment.ts";
import { sum } from "../../core/numbers.ts";
import { RULE_SETS, type Standing } from "./rules.ts";
import type { Item } from "./schema.ts";
import { type State, standingOf } from "./state.ts";

/** Records the step at which each goal was met, and that of a catastrophe. Undoing a goal drops the last record. */
export function withMilestones(state: State, { goals, catastrophe }: Standing): State {
  const { step, goal_steps, catastrophe_at } = state;
  return {
    ...state,
    ...(goal_steps && { goal_steps: Array.from({ length: goals.met }, (_, nth) => goal_steps[nth] ?? step) }),
    ...(catastrophe && { catastrophe_at: catastrophe_at ?? step }),
  };
}

/** Good steps keep their shares in a failed episode. The loss falls on the catastrophe, or else on the last step. */
export function credit(state: State, ending: Setting<Item> & { rewards: number[] }): number[] | undefined {
  const { goal_steps, catastrophe_at } = state;
  const shares = goal_steps && RULE_SETS[ending.rules].shares?.(standingOf(ending, state), goal_steps);
  if (!shares) return undefined;
  const lost = sum(shares.map(({ amount }) => amount));
  return moveCredit(
    ending.rewards,
    catastrophe_at ? [...shares, { step: catastrophe_at, amount: -lost }] : shares,
  );
}
