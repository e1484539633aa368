import type { Environment } from "../core/environment.ts";
import { beginning, type Verdict } from "../core/episode.ts";
import { invalid } from "../core/errors.ts";
import { tasksAt } from "../core/levels.ts";
import { LIMITS } from "../core/limits.ts";
import { mean } from "../core/numbers.ts";
import { ask } from "../core/outside/ask.ts";
import type { Asking } from "../core/outside/calls.ts";
import { checkPolicy, LocalEpisode } from "../core/play.ts";
import { checkHasLevels, checkTask, type Reset } from "../core/reset.ts";
import { insisting } from "../core/rollout.ts";
import type { BaselineReply, BaselineRequest } from "../core/wire.ts";
import { WorkBudget } from "../core/work.ts";
import type { Caller, Gym } from "../objects/bindings.ts";
import { originOf } from "../objects/host/origin.ts";
import { compute } from "../objects/outside/computation.ts";
import { bankItemsFor, readFixedReset } from "./fixed-resets.ts";

const BASELINE_EPISODES = 10;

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
      work.chargePolicy(plan, policy);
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
