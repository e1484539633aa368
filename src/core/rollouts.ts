import { stepAdvantages } from "./credit.ts";
import type { Environment, Outcome } from "./environment.ts";
import { outcomeOf, type Plan } from "./episode.ts";
import { locating } from "./errors.ts";
import type { JsonObject } from "./json.ts";
import { advantages, mean, populationDeviation } from "./numbers.ts";
import { ask } from "./outside/ask.ts";
import type { Asking } from "./outside/calls.ts";
import { scripted } from "./outside/script.ts";
import { LONG_BATCH_CHARS, ReplyBudget } from "./reply-budget.ts";
import type { Origin } from "./result.ts";
import { locatingCalls, type Played, playing, type Script } from "./rollout.ts";
import { joinPieces, type Piece } from "./text-pieces.ts";
import { reportedUsage, sumUsage } from "./usage.ts";
import type { Rollout, RolloutsReply } from "./wire.ts";
import { WorkBudget } from "./work.ts";

export interface RolloutPlan extends Script {
  /** Called when the rollout's turn comes, so that a batch never holds all its items at once. */
  origin(): Origin;
}

function ownStatistics(env: Environment, outcomes: readonly Outcome[]): JsonObject {
  if (env.batch?.report) return env.batch.report(outcomes);
  const { statistics } = env;
  if (!statistics) return {};
  return statistics.report(
    outcomes.reduce((tally, outcome) => statistics.add(tally, outcome), statistics.empty()),
  );
}

/** The rollouts of one item under one setting. */
interface Problem {
  places: number[];
  /** How many of them have been played. */
  played: number;
  /** What `batch.carry` has made of the item. */
  item?: unknown;
}

/** Scores whole action sequences, with their outside calls side by side. It gives the reply as pieces of JSON. */
export function* scoringRollouts(env: Environment, rollouts: readonly RolloutPlan[]): Asking<Piece[]> {
  const budget = new ReplyBudget(LONG_BATCH_CHARS);
  const problems = new Map<string, Problem>();
  let fitting = 0;
  let last: { plan: Plan; problem: Problem } | undefined;
  const work = new WorkBudget(env, () =>
    fitting > 0
      ? `the first ${fitting} rollouts fit, so send the rest apart`
      : "send a smaller item or fewer actions",
  );
  function problemOf({ plan, bank }: Origin): Problem {
    if (last?.plan === plan) return last.problem;
    work.chargeItem(plan);
    const key = JSON.stringify([plan.item_id, bank, plan.task_id, plan.rules, plan.options]);
    last = { plan, problem: problems.get(key) ?? { places: [], played: 0 } };
    problems.set(key, last.problem);
    return last.problem;
  }
  function* score(rollout: RolloutPlan, place: number): Asking<Played & { outcome?: Outcome }> {
    let origin = locating(["rollouts", place, "reset"], rollout.origin);
    const problem = problemOf(origin);
    work.chargeEpisode(origin.plan);
    // Actions after the end count too: where an episode ends may depend on what was right.
    let taken = 0;
    for (const action of rollout.actions.slice(0, env.maxSteps))
      taken = work.chargeAction(origin.plan, action, taken);
    fitting += 1;
    const ahead = problem.places.push(place) - 1;
    // It must see the item as the rollouts before it leave it, so it asks nothing until they end.
    while (env.batch?.carry && problem.played < ahead) yield [];
    if (problem.item !== undefined) origin = { ...origin, plan: { ...origin.plan, item: problem.item } };
    const episode = yield* locatingCalls(["rollouts", place], playing(env, origin, rollout, budget));
    const outcome = outcomeOf(origin.plan, episode.verdict);
    if (outcome) problem.item = env.batch?.carry?.(origin.plan, outcome.facts);
    problem.played += 1;
    return Object.assign(episode, { outcome });
  }
  const played = yield* ask.all(rollouts.map(score));

  const outcomes = played.flatMap(({ outcome }) => outcome ?? []);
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
    return [results, `,${JSON.stringify(figures).slice(1)}${place + 1 < played.length ? ",{" : ""}`];
  });
  const judge_usage = reportedUsage(sumUsage(played.flatMap(({ usages }) => usages)));
  const stats = {
    ...ownStatistics(env, outcomes),
    count: played.length,
    items: problems.size,
    mean_return: mean(returns),
    std_return: populationDeviation(returns),
    mean_score: mean(played.map(({ verdict }) => verdict.score)),
    ...(judge_usage && { judge_usage }),
  };
  const opening = `{"rollouts":[${played.length > 0 ? "{" : ""}`;
  return [opening, ...entries, `],"stats":${JSON.stringify(stats)}}`];
}

/** As `scoringRollouts`, with scripted answers. */
export function scoreRollouts(env: Environment, rollouts: readonly RolloutPlan[]): RolloutsReply {
  return JSON.parse(joinPieces(scripted(env, scoringRollouts(env, rollouts))));
}
