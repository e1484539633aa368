import { readAndRemember } from "./action.ts";
import type { Environment, Work } from "./environment.ts";
import type { Plan } from "./episode.ts";
import { GymError } from "./errors.ts";
import { sizeOf } from "./json.ts";
import { LIMITS } from "./limits.ts";
import { ORACLE } from "./play.ts";
import { partsOf } from "./tools/message.ts";

const DEFAULT_ITEM_WORK = 300;
const DEFAULT_STEP_WORK = 30;
/** For each value of an item: checking it, hashing it and starting on it; and passing over it in a step. */
const ITEM_VALUE_WORK = 2;
const ITEM_VALUE_WORK_IN_A_STEP = 0.05;
/** For each value of an action: reading the most awkward text takes 0.15 µs a character. */
const ACTION_VALUE_WORK = 7.5;

type Rates = Required<Omit<Work, "action">> & Pick<Work, "action">;

const ratesByPlan = new WeakMap<Plan, Rates>();

function ratesOf(env: Environment, plan: Plan): Rates {
  let rates = ratesByPlan.get(plan);
  if (!rates) {
    const size = sizeOf(plan.item);
    // An item with a level is generated, so it is neither checked nor hashed.
    const checked = plan.level === undefined ? size : 0;
    const stated = env.work?.(plan) ?? {};
    rates = {
      item: (stated.item ?? DEFAULT_ITEM_WORK * (plan.level ?? 1)) + checked * ITEM_VALUE_WORK,
      step: (stated.step ?? DEFAULT_STEP_WORK) + size * ITEM_VALUE_WORK_IN_A_STEP,
      policy: stated.policy ?? 0,
      oracle: stated.oracle ?? stated.policy ?? 0,
      action: stated.action,
    };
    ratesByPlan.set(plan, rates);
  }
  return rates;
}

/** Undefined if the caller's data is refused, as the step itself will then do. */
function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof GymError) return undefined;
    throw error;
  }
}

/**
 * The work that one request may cause, in units of about a microsecond of CPU. It is counted and not
 * timed, because a deployed Worker's clock stands still while it computes. A charge follows from the item
 * and from what was sent, and comes before the step, so a refusal says nothing of whether an action was right.
 */
export class WorkBudget {
  readonly #env: Environment;
  readonly #advice: () => string;
  #spent = 0;

  /** `advice` tells a caller who is refused what to send instead. */
  constructor(env: Environment, advice: () => string) {
    this.#env = env;
    this.#advice = advice;
  }

  #charge(units: number): void {
    this.#spent += units;
    if (this.#spent <= LIMITS.requestWork) return;
    const limit = LIMITS.requestWork.toLocaleString("en");
    throw new GymError(
      "too_large",
      `The request needs more work than the limit of ${limit} units; ${this.#advice()}`,
    );
  }

  /** Making or checking the item, and whatever the environment builds from it. */
  chargeItem(plan: Plan): void {
    this.#charge(ratesOf(this.#env, plan).item);
  }

  /** An episode's start and its grade, which together cost about a step. */
  chargeEpisode(plan: Plan): void {
    this.#charge(ratesOf(this.#env, plan).step);
  }

  /** Charges each step that the action may take after the `taken` ones, and returns how many are taken by then. */
  chargeAction(plan: Plan, action: unknown, taken: number): number {
    const env = this.#env;
    const rates = ratesOf(env, plan);
    this.#charge(sizeOf(action) * ACTION_VALUE_WORK);
    const parts = (unlessRefused(() => partsOf(env, action)) ?? []).slice(0, env.maxSteps - taken);
    for (const [index, part] of parts.entries()) {
      this.#charge(rates.step);
      if (!rates.action) continue;
      const reading = unlessRefused(() => readAndRemember(env, part.action, plan.task_id));
      if (reading?.readable) this.#charge(rates.action(reading.action, taken + index + 1));
    }
    return taken + parts.length;
  }

  chargePolicy(plan: Plan, policy: string): void {
    this.#charge(ratesOf(this.#env, plan)[policy === ORACLE ? "oracle" : "policy"]);
  }

  /** Loading a stored state, and storing the next. */
  chargeState(json: string): void {
    this.#charge(sizeOf(json) * ACTION_VALUE_WORK);
  }
}
