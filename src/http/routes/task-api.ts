import * as z from "zod";
import { type Environment, SPLITS } from "../../core/environment.ts";
import { GymError } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import { Level, LevelRange, levelsInRange, tasksWithLevels } from "../../core/levels.ts";
import { checkHasLevels, Identifier, readReset, taskAtIndex } from "../../core/reset.ts";
import { AnyReset } from "../../core/wire.ts";
import { findBank } from "../../objects/bank/lookup.ts";
import { checkItemAccess } from "../../objects/item-access.ts";
import { type Call, route } from "../route.ts";

/** Generated items never run out; the task API, which needs an end, lists this many of each split. */
const LISTED = { train: 10_000, validation: 1000, test: 1000 };
const MAX_TASKS_PER_REPLY = 100_000;

const OfSplit = z.object({
  split: z.enum(SPLITS),
  bank: Identifier.optional().describe("List a bank instead"),
  level: z
    .union([Level, LevelRange])
    .nullish()
    .describe('List items of a level, or of a range such as "1-10" in turn'),
});
const Tasks = z.object({ tasks: z.array(AnyReset) });

/** A task here is the reset options that start it. */
interface TaskList {
  count: number;
  at(index: number): JsonObject;
}

function checkName(env: Environment, name: string): void {
  if (name.toLowerCase() !== env.id) throw new GymError("not_found", `This base URL serves only ${env.id}`);
}

async function taskList({
  gym,
  env,
  caller,
  param,
  body,
}: Call<z.infer<typeof OfSplit>, unknown>): Promise<TaskList> {
  const { split, bank, level } = body;
  checkName(env, param("env_name"));
  checkItemAccess(env, readReset(env, { split, bank }), caller);
  if (level != null) {
    checkHasLevels(env, bank);
    const levels = typeof level === "number" ? [level] : levelsInRange(level);
    const tasks = tasksWithLevels(env).length;
    // Every task is listed at one level before the next begins, so that each meets all levels.
    const levelAt = (index: number): number | undefined => levels[Math.floor(index / tasks) % levels.length];
    return {
      count: LISTED[split],
      at: (index) => ({
        task_id: taskAtIndex(env, index, level),
        level: levelAt(index),
        split,
        seed: index,
        index,
      }),
    };
  }
  if (bank === undefined) {
    return {
      count: LISTED[split],
      at: (index) => ({ task_id: taskAtIndex(env, index), split, seed: index, index }),
    };
  }
  const { name, version, count } = await findBank(gym.bindings, env.id, bank);
  return { count, at: (index) => ({ bank: `${name}@${version}`, index }) };
}

/** As a Python slice: negative ends count from the back. */
function slice({ count, at }: TaskList, start?: number | null, stop?: number | null): JsonObject[] {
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

export const taskApiRoutes = [
  route({
    method: "get",
    path: "/list_environments",
    summary: "Task API: the environment's name",
    access: "public",
    reply: z.array(z.string()),
    handle: ({ env }) => [env.id],
  }),
  route({
    method: "get",
    path: "/{env_name}/splits",
    summary: "Task API: the splits that the key may use",
    access: "agent",
    reply: z.array(z.object({ name: z.string(), type: z.string() })),
    handle: ({ env, param, caller }) => {
      checkName(env, param("env_name"));
      return SPLITS.filter((name) => name !== "test" || caller.role === "admin").map((name) => ({
        name,
        type: name,
      }));
    },
  }),
  route({
    method: "post",
    path: "/{env_name}/tasks",
    summary: "Task API: a split's tasks, each as reset options",
    access: "agent",
    body: OfSplit,
    reply: Tasks.extend({ env_name: z.string() }),
    handle: async (call) => ({ tasks: slice(await taskList(call)), env_name: call.env.id }),
  }),
  route({
    method: "post",
    path: "/{env_name}/num_tasks",
    summary: "Task API: how many tasks a split lists",
    access: "agent",
    body: OfSplit,
    reply: z.object({ num_tasks: z.int() }),
    handle: async (call) => ({ num_tasks: (await taskList(call)).count }),
  }),
  route({
    method: "post",
    path: "/{env_name}/task",
    summary: "Task API: one task",
    access: "agent",
    body: OfSplit.extend({ index: z.int() }),
    reply: z.object({ task: AnyReset }),
    handle: async (call) => {
      const { count, at } = await taskList(call);
      const { index } = call.body;
      if (index < 0 || index >= count)
        throw new GymError("unreadable", `The index must be from 0 to ${count - 1}`);
      return { task: at(index) };
    },
  }),
  route({
    method: "post",
    path: "/{env_name}/task_range",
    summary: "Task API: the tasks from `start` up to `stop`",
    access: "agent",
    body: OfSplit.extend({ start: z.int().nullish(), stop: z.int().nullish() }),
    reply: Tasks,
    handle: async (call) => ({ tasks: slice(await taskList(call), call.body.start, call.body.stop) }),
  }),
];
