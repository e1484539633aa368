import * as z from "zod";
import { SPLITS } from "../../core/environment.ts";
import { GymError } from "../../core/errors.ts";
import { AnyReset } from "../../core/wire.ts";
import { Listing, sliceOf, taskAt, taskList } from "../../service/task-lists.ts";
import { type Route, route } from "../route.ts";

const Tasks = z.object({ tasks: z.array(AnyReset), env_name: z.string() });

/** OpenEnv and the Open Reward Standard list tasks alike, under different paths. */
export const taskListRoutes = [
  route({
    method: "get",
    path: "/splits",
    summary: "Task API: the splits that the key may use",
    access: "agent",
    reply: z.array(z.object({ name: z.string(), type: z.string() })),
    handle: ({ caller }) =>
      SPLITS.filter((name) => name !== "test" || caller.role === "admin").map((name) => ({
        name,
        type: name,
      })),
  }),
  route({
    method: "post",
    path: "/tasks",
    summary: "Task API: a split's tasks, each as reset options",
    access: "agent",
    body: Listing,
    reply: Tasks,
    handle: async (call) => ({ tasks: sliceOf(await taskList(call, call.body)), env_name: call.env.id }),
  }),
  route({
    method: "post",
    path: "/num_tasks",
    summary: "Task API: how many tasks a split lists",
    access: "agent",
    body: Listing,
    reply: z.object({ num_tasks: z.int() }),
    handle: async (call) => ({ num_tasks: (await taskList(call, call.body)).count }),
  }),
  route({
    method: "post",
    path: "/task",
    summary: "Task API: one task",
    access: "agent",
    body: Listing.extend({ index: z.int() }),
    reply: z.object({ task: AnyReset, env_name: z.string() }),
    handle: async (call) => ({
      task: taskAt(await taskList(call, call.body), call.body.index),
      env_name: call.env.id,
    }),
  }),
  route({
    method: "post",
    path: "/task_range",
    summary: "Task API: the tasks from `start` up to `stop`",
    access: "agent",
    body: Listing.extend({ start: z.int().nullish(), stop: z.int().nullish() }),
    reply: Tasks,
    handle: async (call) => ({
      tasks: sliceOf(await taskList(call, call.body), call.body.start, call.body.stop),
      env_name: call.env.id,
    }),
  }),
];

function underOwnName(listing: Route): Route {
  return {
    ...listing,
    path: `/{env_name}${listing.path}`,
    handle(call) {
      if (call.param("env_name").toLowerCase() === call.env.id) return listing.handle(call);
      throw new GymError("not_found", `This base URL serves only ${call.env.id}`);
    },
  };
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
  ...taskListRoutes.map(underOwnName),
];
