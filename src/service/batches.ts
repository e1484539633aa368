import type { Environment } from "../core/environment.ts";
import { beginning, type Verdict } from "../core/episode.ts";
import { GymError, invalid, locating } from "../core/errors.ts";
import { tasksAt } from "../core/levels.ts";
import { LIMITS } from "../core/limits.ts";
import { mean } from "../core/numbers.ts";
import { ask } from "../core/outside/ask.ts";
import type { Asking } from "../core/outside/calls.ts";
import { checkPolicy, LocalEpisode } from "../core/play.ts";
import { checkHasLevels, checkTask, type Reset, readReset, withGeneratedPick } from "../core/reset.ts";
import type { Origin } from "../core/result.ts";
import { insisting } from "../core/rollout.ts";
import { scoringRollouts } from "../core/rollouts.ts";
import type { BaselineReply, BaselineRequest, RolloutsRequest } from "../core/wire.ts";
import { WorkBudget } from "../core/work.ts";
import { type BankItem, findBank, pickFrom, readBankItems } from "../objects/bank/lookup.ts";
import type { Caller, Gym } from "../objects/bindings.ts";
import { originOf } from "../objects/host/origin.ts";
import { checkItemAccess } from "../objects/item-access.ts";
import { compute } from "../objects/outside/computation.ts";

const BASELINE_EPISODES = 10;

/** Two subrequests for each bank, however many of its items are wanted. */
async function bankItemsFor(
  gym: Gym,
  env: Environment,
  resets: readonly Reset[],
): Promise<Map<Reset, () => BankItem>> {
  const items = new Map<Reset, () => BankItem>();
  for (const reference of new Set(resets.flatMap(({ bank }) => bank ?? []))) {
    const bank = await findBank(gym.bindings, env.id, reference);
    const wanting = resets.filter((reset) => reset.bank === reference);
    const picks = wanting.map((reset) => pickFrom(bank, reset, reset.seed ?? 0));
    const read = await readBankItems(gym.bindings, env, bank, picks);
    for (const [index, reset] of wanting.entries()) items.set(reset, read[index] as () => BankItem);
  }
  return items;
}

function readFixedReset(env: Environment, body: unknown, caller: Caller): Reset {
  const reset = withGeneratedPick(env, readReset(env, body));
  checkItemAccess(env, reset, caller);
  if (reset.run_id !== undefined) {
    if (caller.role === "agent")
      throw new GymError("forbidden", "An agent key cannot score a run's items as rollouts");
    throw invalid(["run_id"], "Rollouts store nothing, so they cannot join a run");
  }
  if ([reset.seed, reset.item, reset.item_id, reset.index].every((pick) => pick === undefined)) {
    throw invalid([], "A rollout must fix its item: give a seed, item, item_id or index", "missing");
  }
  return reset;
}

export async function playRollouts(
  gym: Gym,
  env: Environment,
  request: RolloutsRequest,
  caller: Caller,
): Promise<Uint8Array> {
  const distinct = new Map<string, Reset>();
  const resets = request.rollouts.map(({ reset: body }, index) => {
    const key = JSON.stringify(body);
    const reset =
      distinct.get(key) ?? locating(["rollouts", index, "reset"], () => readFixedReset(env, body, caller));
    distinct.set(key, reset);
    return reset;
  });
  const banked = await bankItemsFor(gym, env, [...distinct.values()]);
  // The rollouts of one item usually come together, so remembering the last item is enough.
  let last: { reset: Reset; origin: Origin } | undefined;
  const originFor = (reset: Reset): Origin => {
    if (last?.reset !== reset)
      last = { reset, origin: originOf(env, reset, reset.seed ?? 0, banked.get(reset)?.()) };
    return last.origin;
  };
  const scoring = scoringRollouts(
    env,
    request.rollouts.map(({ actions }, index) => ({
      origin: () => originFor(resets[index] as Reset),
      actions,
    })),
  );
  return compute(gym, caller, scoring);
}

export async function playBaseline(
  gym: Gym,
  env: Environment,
  request: BaselineRequest,
  caller: Caller,
): Promise<BaselineReply> {
  const { task_id, split, rules, level, bank } = request;
  const policy = request.policy ?? ("heuristic" in env.policies ? "heuristic" : "random");
  const episodes = request.episodes ?? BASELINE_EPISODES;
  const seed = request.seed ?? 0;
  checkPolicy(env, policy);
  if (task_id) checkTask(env, task_id);
  if (level != null) checkHasLevels(env, bank);
  const taskIds = task_id ? [task_id] : tasksAt(env, level).map((task) => task.task_id);
  if (taskIds.length * episodes > LIMITS.batchEpisodes) {
    const asked = `${episodes} episodes of each of ${taskIds.length} tasks`;
    throw invalid(["episodes"], `${asked} are more than the limit of ${LIMITS.batchEpisodes}`, "too_big");
  }
  const resets = taskIds.flatMap((id) =>
    Array.from({ length: episodes }, (_, offset) =>
      readFixedReset(env, { split, rules, level, bank, task_id: id, seed: seed + offset }, caller),
    ),
  );
  const banked = await bankItemsFor(gym, env, resets);
  let fitting = 0;
  const work = new WorkBudget(env, () => `only ${fitting} of its ${resets.length} episodes fit`);
  function* play(reset: Reset): Asking<Verdict> {
    const { plan } = originOf(env, reset, reset.seed ?? 0, banked.get(reset)?.());
    work.chargeItem(plan);
    const episode = new LocalEpisode(env, plan, [yield* insisting(() => beginning(env, plan))]);
    while (!episode.frame.done) {
      work.chargePolicy(plan);
      const action = episode.suggest(policy);
      work.chargeAction(plan, action, episode.frame.step);
      yield* insisting(() => episode.stepping(action));
    }
    fitting += 1;
    return episode.verdict();
  }
  const verdicts = await compute(gym, caller, ask.all(resets.map(play)));
  const results = taskIds.map((id, index) => {
    const own = verdicts.slice(index * episodes, (index + 1) * episodes);
    const scores = own.map(({ score }) => score);
    return {
      task_id: id,
      episodes,
      mean_score: mean(scores),
      min_score: Math.min(...scores),
      max_score: Math.max(...scores),
      mean_return: mean(own.map((verdict) => verdict.return)),
    };
  });
  return { policy, mean_score: mean(results.map(({ mean_score }) => mean_score)), results };
}
