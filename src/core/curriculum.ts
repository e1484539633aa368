import type { Task } from "./environment.ts";
import { mean } from "./numbers.ts";
import type { Random } from "./random.ts";

const REPLAY_CHANCE = 0.2;
const STRUGGLING_BELOW = 0.3;
const THRIVING_ABOVE = 0.7;
const MIDDLING_SIZE = 0.6;
const SIZES = new Map([
  ["easy", 0.3],
  ["medium-hard", 0.7],
  ["hard", 0.8],
]);

function sizeOf({ difficulty }: Task): number {
  return SIZES.get(difficulty) ?? MIDDLING_SIZE;
}

/** The task to train on next, given the pass rate of each task that has been played. */
export function nextTask(
  tasks: readonly Task[],
  passRates: ReadonlyMap<string, number>,
  random: Random,
): string {
  // Fixed evaluations are not for training on.
  const practice = tasks.filter(({ episodes }) => episodes === undefined);
  const choices = practice.length > 0 ? practice : tasks;
  const challenge = (task: Task): number => (1 - (passRates.get(task.task_id) ?? 0)) * sizeOf(task);
  const best = (merit: (task: Task) => number): string => {
    const most = Math.max(...choices.map(merit));
    return random.pick(choices.filter((task) => merit(task) === most)).task_id;
  };
  const success = mean([...passRates.values()]);
  if (success < STRUGGLING_BELOW || random.chance(REPLAY_CHANCE)) return best((task) => -sizeOf(task));
  return success > THRIVING_ABOVE ? best(challenge) : random.weighted(choices, challenge).task_id;
}
