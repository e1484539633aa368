import * as z from "zod";
import type { Environment } from "../../core/environment.ts";
import { tasksWithLevels } from "../../core/levels.ts";
import { EndpointInfo } from "../../core/outside/calls.ts";
import { policyNames } from "../../core/play.ts";
import { functionToolsOf } from "../../core/tools/tool.ts";
import { EnvironmentInfo, Schemas, TaskInfo, ToolList } from "../../core/wire.ts";
import { listEndpoints } from "../../endpoints/setting.ts";
import { endpointsOf } from "../../objects/bindings.ts";
import { schemasOf } from "../openapi.ts";
import { route } from "../route.ts";

function tasksOf(env: Environment): EnvironmentInfo["tasks"] {
  const withLevels = tasksWithLevels(env);
  return env.tasks.map((task) => (withLevels.includes(task) ? { ...task, levels: true } : task));
}

function infoOf(env: Environment): EnvironmentInfo {
  const { id, name, description, version, revision } = env;
  return {
    id,
    name,
    description,
    version,
    revision,
    url: `/envs/${id}`,
    tasks: tasksOf(env),
    policies: policyNames(env),
  };
}

const health = route({
  method: "get",
  path: "/health",
  summary: "Whether the server is up",
  access: "public",
  reply: z.object({ status: z.literal("healthy") }),
  handle: () => ({ status: "healthy" }),
});

export const serviceDiscoveryRoutes = [
  health,
  route({
    method: "get",
    path: "/envs",
    summary: "The environments, with their tasks and policies",
    access: "public",
    reply: z.object({ environments: z.array(EnvironmentInfo) }),
    handle: ({ gym }) => ({ environments: gym.environments.all().map(infoOf) }),
  }),
  route({
    method: "get",
    path: "/envs/{env}",
    summary: "One environment",
    access: "public",
    reply: EnvironmentInfo,
    handle: ({ env }) => infoOf(env),
  }),
  route({
    method: "get",
    path: "/whoami",
    summary: "The role of the caller's key",
    access: "agent",
    reply: z.object({ role: z.enum(["admin", "agent"]) }),
    handle: ({ caller }) => ({ role: caller.role }),
  }),
  route({
    method: "get",
    path: "/endpoints",
    summary: "The models and services that the server may ask, without their keys and addresses",
    access: "admin",
    reply: z.object({ endpoints: z.array(EndpointInfo) }),
    handle: ({ gym }) => ({ endpoints: listEndpoints(endpointsOf(gym.bindings)) }),
  }),
];

export const environmentDiscoveryRoutes = [
  health,
  route({
    method: "get",
    path: "/metadata",
    summary: "The environment's name and description",
    access: "public",
    reply: z.object({ name: z.string(), description: z.string(), version: z.string() }),
    handle: ({ env }) => ({
      name: env.id,
      description: env.description,
      version: String(env.version),
      readme_content: null,
      author: null,
      documentation_url: `/envs/${env.id}/docs`,
    }),
  }),
  route({
    method: "get",
    path: "/schema",
    summary: "JSON Schemas of the action, observation, state, reset options and item",
    access: "public",
    reply: Schemas,
    handle: ({ env }) => schemasOf(env),
  }),
  route({
    method: "get",
    path: "/tools",
    summary: "The environment's actions, as OpenAI function tools",
    access: "public",
    reply: ToolList,
    handle: ({ env }) => ({ tools: functionToolsOf(env) }),
  }),
  route({
    method: "get",
    path: "/tasks",
    summary: "The environment's tasks",
    access: "public",
    reply: z.object({ tasks: z.array(TaskInfo.extend({ action_schema: Schemas.shape.action })) }),
    handle: ({ env }) => ({
      tasks: tasksOf(env).map((task) => ({ ...task, action_schema: schemasOf(env).action })),
    }),
  }),
];
