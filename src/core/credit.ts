// Credit shares an ended episode's return among its steps, so that a trainer can tell which of them earned it.
import type { Environment } from "./environment.ts";
import type { Frame, Plan } from "./episode.ts";
import { mean, sum } from "./numbers.ts";

const TOLERANCE = 1e-9;

/** What one step earned, or lost, of the pay that came at the end. */
export interface Share {
  /** 1 for the first action. */
  step: number;
  amount: number;
}

/** The rewards, with each share moved from the last step to its own. They add up as before. */
export function moveCredit(rewards: readonly number[], shares: readonly Share[]): number[] {
  const moved = sum(shares.map(({ amount }) => amount));
  const credit = rewards.map((reward, index) => (index === rewards.length - 1 ? reward - moved : reward));
  for (const { step, amount } of shares) credit[step - 1] = (credit[step - 1] ?? Number.NaN) + amount;
  return credit;
}

/** Equal shares of an amount. */
export function shareEqually(amount: number, steps: readonly number[]): Share[] {
  return steps.map((step) => ({ step, amount: amount / steps.length }));
}

/**
 * The credit of each step: the environment's, or else the step's reward. `earlier` are the rewards before `ending`.
 * A settlement is not a step, so its reward goes to the last step.
 */
export function creditOf(env: Environment, plan: Plan, ending: Frame, earlier: readonly number[]): number[] {
  if (ending.step === 0) return [];
  const rewards = earlier.slice(0, ending.step - 1);
  rewards[ending.step - 1] = (earlier[ending.step - 1] ?? 0) + (ending.reward ?? 0);
  const { item, task_id, rules, level, options } = plan;
  const given = ending.forfeited
    ? undefined
    : env.credit?.(ending.state, { item, task_id, rules, level, options, rewards });
  if (given === undefined) return rewards;
  // Trainers learn from any number, so broken credit must be an error.
  if (given.length !== rewards.length)
    throw new Error(`${env.id} gave credit for ${given.length} steps of ${rewards.length}`);
  if (!(Math.abs(sum(given) - ending.return) <= TOLERANCE * Math.max(1, sum(rewards.map(Math.abs)))))
    throw new Error(`${env.id} gave credit that adds up to ${sum(given)}, for a return of ${ending.return}`);
  return given;
}

/**
 * Each step's credit minus the attempts' mean at that step, divided by the root mean square of all those differences.
 * An attempt that has already ended counts as 0 in the mean, and equal attempts get 0 throughout.
 * An attempt with no steps is left out, since its return is in no step's credit.
 */
export function stepAdvantages(credits: readonly (readonly number[])[]): number[][] {
  const longest = Math.max(0, ...credits.map(({ length }) => length));
  const stepped = credits.filter(({ length }) => length > 0);
  const baseline = Array.from({ length: longest }, (_, at) => mean(stepped.map((credit) => credit[at] ?? 0)));
  const differences = credits.map((credit) => credit.map((amount, at) => amount - (baseline[at] as number)));
  const deviation = Math.sqrt(mean(differences.flat().map((difference) => difference ** 2)));
  return differences.map((own) =>
    own.map((difference) => (deviation > TOLERANCE ? difference / deviation : 0)),
  );
}
