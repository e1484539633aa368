import * as z from "zod";
import type { Environment, Task } from "./environment.ts";
import { Random } from "./random.ts";

export const MIN_LEVEL = 1;
export const MAX_LEVEL = 10;

const LEVEL_RANGE = /^([1-9]|10)-([1-9]|10)$/;
const LEVEL_MESSAGE = 'A level is a whole number from 1 to 10 or, in a run, "auto" or a range such as "1-10"';

export const Level = z.int(LEVEL_MESSAGE).min(MIN_LEVEL, LEVEL_MESSAGE).max(MAX_LEVEL, LEVEL_MESSAGE);

/** The levels of a range such as "3-7"; none if the text is no range. */
export function levelsInRange(range: string): number[] {
  const [, first, last] = LEVEL_RANGE.exec(range) ?? [];
  const length = first ? Number(last) - Number(first) + 1 : 0;
  return Array.from({ length }, (_, index) => Number(first) + index);
}

/**
 * The level of a run's draw. Each round has every level once, in a shuffled order. Tasks are dealt in turn
 * beside the levels, so one order lasts for `taskCount` rounds, in which each task meets each level once.
 */
export function levelDealt(range: string, draw: number, taskCount: number, seed: string): number {
  const levels = levelsInRange(range);
  const pairCount = levels.length * taskCount;
  const order = new Random(seed, "levels", Math.floor(draw / pairCount)).shuffle(levels);
  // After the least common multiple of the two counts the same pairs would repeat, so the order shifts by one.
  let period = levels.length;
  while (period % taskCount !== 0) period += levels.length;
  const shift = Math.floor((draw % pairCount) / period);
  return order[(draw + shift) % levels.length] as number;
}

export const LevelRange = z.string().refine((range) => levelsInRange(range).length > 0, LEVEL_MESSAGE);

export const LevelOption = z
  .union([Level, z.literal("auto"), LevelRange], LEVEL_MESSAGE)
  .describe('From 1 to 10. In a run also "auto", which keeps the pass rate near a half, or a range: "1-10"');

export type LevelOption = z.infer<typeof LevelOption>;

export function tasksWithLevels({ tasks, levels }: Pick<Environment, "tasks" | "levels">): Task[] {
  return tasks.filter(({ task_id }) => levels === true || levels?.includes(task_id));
}

/** The tasks that are played when none is named. */
export function tasksAt(
  env: Pick<Environment, "tasks" | "levels">,
  level: LevelOption | null | undefined,
): Task[] {
  return level == null ? standardTasks(env.tasks) : tasksWithLevels(env);
}

/** The tasks that can be played without a level. */
export function standardTasks<Listed extends Pick<Task, "default_level">>(
  tasks: readonly Listed[],
): Listed[] {
  const standard = tasks.filter(({ default_level }) => default_level === undefined);
  return standard.length > 0 ? standard : [...tasks];
}
