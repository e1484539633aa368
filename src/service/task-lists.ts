import * as z from "zod";
import { type Environment, SPLITS, type Split } from "../core/environment.ts";
import { GymError, invalid, validate } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import { Level, LevelRange, levelsInRange, tasksWithLevels } from "../core/levels.ts";
import { checkHasLevels, Identifier, readReset, taskAtIndex } from "../core/reset.ts";
import { findBank } from "../objects/bank/lookup.ts";
import type { Caller, Gym } from "../objects/bindings.ts";
import { checkItemAccess } from "../objects/item-access.ts";
import { runStub } from "../objects/run/stub.ts";

/** Generated items never run out; the task API, which needs an end, lists this many of each split. */
const LISTED = { train: 10_000, validation: 1000, test: 1000 };
const MAX_TASKS_PER_REPLY = 100_000;
const SPLIT_FORMS = `${SPLITS.join(", ")}, one of them at levels as in train@3 or train@1-10, bank:NAME or run:ID`;

const Levels = z.union([Level, LevelRange]);

/** Stock clients can send only `split`, so it may spell the other choices too. */
export const Listing = z.object({
  split: z.string().describe(SPLIT_FORMS),
  bank: Identifier.optional().describe("List a bank instead"),
  level: Levels.nullish().describe('List items of a level, or of a range such as "1-10" in turn'),
});

/** A task here is the reset options that start it. */
export interface TaskList {
  count: number;
  at(index: number): JsonObject;
}

interface Lister {
  gym: Gym;
  env: Environment;
  caller: Caller;
}

function generatedTasks(env: Environment, split: Split, level: number | string | null | undefined): TaskList {
  const count = LISTED[split];
  if (level == null)
    return { count, at: (index) => ({ task_id: taskAtIndex(env, index), split, seed: index, index }) };
  const levels = typeof level === "number" ? [level] : levelsInRange(level);
  const tasks = tasksWithLevels(env).length;
  return {
    count,
    at: (index) => ({
      task_id: taskAtIndex(env, index, level),
      // Every task is listed at one level before the next begins, so that each meets all levels.
      level: levels[Math.floor(index / tasks) % levels.length],
      split,
      seed: index,
      index,
    }),
  };
}

/** The run deals the items, so all its tasks look alike. */
async function runTasks({ gym, env }: Lister, run_id: string): Promise<TaskList> {
  const run = await runStub(gym.bindings, run_id).summary();
  if (run.env !== env.id) throw invalid(["split"], `This run is of the environment ${run.env}`);
  return { count: run.episodes ?? LISTED.train, at: () => ({ run_id }) };
}

export async function taskList(lister: Lister, listing: z.infer<typeof Listing>): Promise<TaskList> {
  const { gym, env, caller } = lister;
  const [, kind, named] = /^(bank|run):(.+)$/.exec(listing.split) ?? [];
  if (kind === "run") return runTasks(lister, validate(Identifier, named, ["split"]));
  const [, name, levels] = /^(\w+)(?:@(.+))?$/.exec(listing.split) ?? [];
  const split = SPLITS.find((known) => known === (kind ? "train" : name));
  if (!split) throw invalid(["split"], `A split is ${SPLIT_FORMS}`);
  const bank = named ?? listing.bank;
  const level = levels === undefined ? listing.level : validate(Levels, Number(levels) || levels, ["split"]);
  checkItemAccess(env, readReset(env, { split, bank }), caller);
  if (level != null) checkHasLevels(env, bank);
  if (bank === undefined) return generatedTasks(env, split, level);
  const found = await findBank(gym.bindings, env.id, bank);
  return { count: found.count, at: (index) => ({ bank: `${found.name}@${found.version}`, index }) };
}

export function taskAt({ count, at }: TaskList, index: number): JsonObject {
  if (index < 0 || index >= count)
    throw new GymError("unreadable", `The index must be from 0 to ${count - 1}`);
  return at(index);
}

/** As a Python slice: negative ends count from the back. */
export function sliceOf({ count, at }: TaskList, start?: number | null, stop?: number | null): JsonObject[] {
  const within = (end: number): number => (end < 0 ? Math.max(0, count + end) : Math.min(count, end));
  const first = within(start ?? 0);
  const length = Math.max(0, within(stop ?? count) - first);
  if (length > MAX_TASKS_PER_REPLY) {
    throw new GymError(
      "too_large",
      `A reply holds at most ${MAX_TASKS_PER_REPLY} tasks; ask task_range for fewer`,
    );
  }
  return Array.from({ length }, (_, offset) => at(first + offset));
}
