import { concatBytes } from "@noble/hashes/utils.js";
import { creditOf, stepAdvantages } from "./credit.ts";
import type { Environment, Outcome } from "./environment.ts";
import { advance, begin, judge, outcomeOf, type Plan, settle, type Verdict } from "./episode.ts";
import { locating, tooLarge } from "./errors.ts";
import { type JsonObject, utf8Length } from "./json.ts";
import { LIMITS } from "./limits.ts";
import { advantages, mean, populationDeviation } from "./numbers.ts";
import { combined, type Origin, recordOf, resultOf, type StepRecord } from "./result.ts";
import { partsOf } from "./tools/message.ts";
import type { Result, Rollout } from "./wire.ts";
import { WorkBudget } from "./work.ts";

const encoder = new TextEncoder();

export interface RolloutPlan {
  /** Called when the rollout's turn comes, so that a batch never holds all its items at once. */
  origin(): Origin;
  actions: readonly unknown[];
}

/** Counts a reply as it is written, to refuse a huge one before it fills the memory. */
export class ReplyBudget {
  readonly #unmeasured: string[] = [];
  #bytes = 0;
  #unmeasuredChars = 0;

  spend(text: string): string {
    this.#unmeasured.push(text);
    this.#unmeasuredChars += text.length;
    // A UTF-16 unit takes at most three bytes, so most replies never need encoding.
    if (this.#bytes + this.#unmeasuredChars * 3 > LIMITS.replyBytes) {
      for (const part of this.#unmeasured.splice(0)) this.#bytes += utf8Length(part);
      this.#unmeasuredChars = 0;
      if (this.#bytes > LIMITS.replyBytes) throw tooLarge("The reply", LIMITS.replyBytes);
    }
    return text;
  }
}

interface Played {
  /** The rollout's results, as the opening fields of its JSON object. As text they could take twice the memory. */
  results: Uint8Array;
  steps: number;
  unused: number;
  done: boolean;
  verdict: Verdict;
  credit: number[];
}

function play(env: Environment, origin: Origin, actions: readonly unknown[], budget: ReplyBudget): Played {
  const { plan } = origin;
  let frame = begin(env, plan);
  let last: StepRecord | undefined;
  const rewards: number[] = [];
  const write = (record: StepRecord): string => {
    last = record;
    const result: Result = resultOf(origin, null, record, false);
    return budget.spend(JSON.stringify(result));
  };
  const take = (action: unknown): StepRecord => {
    const records: StepRecord[] = [];
    for (const part of partsOf(env, action)) {
      frame = advance(env, plan, frame, part.action);
      const record = recordOf(env, origin, frame, frame.done ? part.withRest() : part.action, () => rewards);
      rewards.push(record.reward ?? 0);
      if (records.length > 0) record.call_index = records.length;
      records.push(record);
      if (frame.done) break;
    }
    return combined(records);
  };
  const showsStart = plan.prompt || plan.chat || actions.length === 0;
  const initial = showsStart ? `"initial":${write(recordOf(env, origin, frame))},` : "";
  const steps: string[] = [];
  for (const action of actions) {
    if (frame.done) break;
    steps.push(write(locating(["actions", steps.length], () => take(action))));
  }
  const ending = settle(env, plan, frame);
  return {
    results: encoder.encode(`${initial}"steps":[${steps.join(",")}]`),
    steps: frame.step,
    unused: actions.length - steps.length,
    done: frame.done,
    verdict: last?.verdict ?? judge(env, plan, ending),
    credit: last?.step_credit ?? creditOf(env, plan, ending, rewards),
  };
}

function ownStatistics(env: Environment, outcomes: readonly Outcome[]): JsonObject {
  if (env.batch?.report) return env.batch.report(outcomes);
  const { statistics } = env;
  if (!statistics) return {};
  return statistics.report(
    outcomes.reduce((tally, outcome) => statistics.add(tally, outcome), statistics.empty()),
  );
}

/** Scores whole action sequences, and returns the reply as JSON in UTF-8. */
export function scoreRollouts(env: Environment, rollouts: readonly RolloutPlan[]): Uint8Array {
  const budget = new ReplyBudget();
  const problems = new Map<string, { places: number[]; item?: unknown }>();
  const outcomes: Outcome[] = [];
  let fitting = 0;
  let lastPlan: Plan | undefined;
  const work = new WorkBudget(env, () =>
    fitting > 0
      ? `the first ${fitting} rollouts fit, so send the rest apart`
      : "send a smaller item or fewer actions",
  );
  const played = rollouts.map((rollout, place) => {
    let origin = locating(["rollouts", place, "reset"], rollout.origin);
    if (origin.plan !== lastPlan) work.chargeItem(origin.plan);
    lastPlan = origin.plan;
    work.chargeEpisode(origin.plan);
    // Actions after the end count too: where an episode ends may depend on what was right.
    let taken = 0;
    for (const action of rollout.actions.slice(0, env.maxSteps))
      taken = work.chargeAction(origin.plan, action, taken);
    fitting += 1;
    const { item_id, task_id, rules, options } = origin.plan;
    const key = JSON.stringify([item_id, origin.bank, task_id, rules, options]);
    const problem = problems.get(key) ?? { places: [] };
    problems.set(key, problem);
    problem.places.push(place);
    if (problem.item !== undefined) origin = { ...origin, plan: { ...origin.plan, item: problem.item } };
    const episode = locating(["rollouts", place], () => play(env, origin, rollout.actions, budget));
    const outcome = outcomeOf(origin.plan, episode.verdict);
    if (outcome) {
      outcomes.push(outcome);
      problem.item = env.batch?.carry?.(origin.plan, outcome.facts);
    }
    return episode;
  });

  const returns = played.map(({ verdict }) => verdict.return);
  const advantagesAt = new Map<number, Pick<Rollout, "advantage" | "step_advantages">>();
  for (const { places } of problems.values()) {
    const relative = advantages(places.map((place) => returns[place] ?? 0));
    const bySteps = stepAdvantages(places.map((place) => played[place]?.credit ?? []));
    for (const [member, place] of places.entries())
      advantagesAt.set(place, { advantage: relative[member] ?? 0, step_advantages: bySteps[member] ?? [] });
  }
  const entries = played.flatMap(({ results, steps, done, verdict, credit, unused }, place) => {
    const figures: Partial<Rollout> = {
      return: verdict.return,
      normalized_return: verdict.return / Math.max(1, steps),
      score: verdict.score,
      passed: verdict.passed,
      done,
      unused_actions: unused,
      step_credit: credit,
      ...advantagesAt.get(place),
    };
    return [
      results,
      encoder.encode(`,${JSON.stringify(figures).slice(1)}${place + 1 < played.length ? ",{" : ""}`),
    ];
  });
  const stats = {
    ...ownStatistics(env, outcomes),
    count: played.length,
    items: problems.size,
    mean_return: mean(returns),
    std_return: populationDeviation(returns),
    mean_score: mean(played.map(({ verdict }) => verdict.score)),
  };
  const opening = `{"rollouts":[${played.length > 0 ? "{" : ""}`;
  return concatBytes(
    encoder.encode(opening),
    ...entries,
    encoder.encode(`],"stats":${JSON.stringify(stats)}}`),
  );
}
