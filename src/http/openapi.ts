import * as z from "zod";
import type { Environment } from "../core/environment.ts";
import type { JsonObject } from "../core/json.ts";
import { type JsonSchema, jsonSchemaOf } from "../core/json-schema.ts";
import { hostOptionsOf } from "../core/reset.ts";
import { AssistantMessage } from "../core/tools/message.ts";
import { AnyAction, AnyObservation, AnyReset, EpisodeState, Failure, type Schemas } from "../core/wire.ts";
import type { Route } from "./route.ts";

/** OpenEnv's validator reads this as the version of its own protocol. */
const API_VERSION = "1.0.0";
const TextAction = z.object({ text: z.string().describe("A model's raw reply") });
const MessageAction = z.object({ message: AssistantMessage });

export interface Operation {
  summary: string;
  description: string;
  parameters: { name: string; in: string; required: boolean; schema: JsonSchema }[];
  requestBody?: { content: Record<string, { schema?: JsonSchema }> };
  responses: Record<string, { description: string; content?: Record<string, { schema?: JsonSchema }> }>;
  security?: [];
}

export interface OpenApiDocument extends JsonObject {
  info: { title: string; description: string; version: string };
  servers: [{ url: string }];
  paths: Record<string, Record<string, Operation>>;
}

function titleOf(env: Environment, kind: string): string {
  return env.id.replace(/(?:^|-)(\w)/g, (_match, letter: string) => letter.toUpperCase()) + kind;
}

function resetSchema(env: Environment | undefined): JsonSchema {
  const common = jsonSchemaOf(hostOptionsOf(env));
  const own = env?.schemas.options && jsonSchemaOf(env.schemas.options).properties;
  return { ...common, properties: { ...common.properties, ...own } };
}

export function schemasOf(env: Environment): Schemas {
  return {
    // Harnesses take an action titled plain "Action" for a tool call.
    action: { ...jsonSchemaOf(env.schemas.action), title: titleOf(env, "Action") },
    observation: { ...jsonSchemaOf(env.schemas.observation), title: titleOf(env, "Observation") },
    state: { ...jsonSchemaOf(EpisodeState), title: titleOf(env, "State") },
    reset: resetSchema(env),
    item: jsonSchemaOf(env.schemas.item),
  };
}

function schemaFor(schema: z.ZodType, env: Environment | undefined): JsonSchema {
  const standIns = new Map<unknown, JsonSchema>([[AnyReset, resetSchema(env)]]);
  if (env) {
    standIns.set(AnyAction, { anyOf: [env.schemas.action, TextAction, MessageAction].map(jsonSchemaOf) });
    standIns.set(AnyObservation, jsonSchemaOf(env.schemas.observation));
  }
  const { $schema: _dialect, ...converted } = z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    override: ({ zodSchema, jsonSchema }) => Object.assign(jsonSchema, standIns.get(zodSchema)),
  });
  return converted;
}

function contentOf(
  kind: z.ZodType | string,
  env: Environment | undefined,
): Record<string, { schema?: JsonSchema }> {
  return typeof kind === "string" ? { [kind]: {} } : { "application/json": { schema: schemaFor(kind, env) } };
}

const ACCESS_NOTES = {
  public: "Needs no key.",
  agent: "Needs an agent or admin key.",
  admin: "Needs an admin key.",
};

function operationOf(path: string, route: Route, env: Environment | undefined): Operation {
  const query = route.query ? jsonSchemaOf(route.query) : {};
  const body = route.body ?? route.accepts;
  return {
    summary: route.summary,
    description: ACCESS_NOTES[route.access],
    parameters: [
      ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name = ""]) => ({
        name,
        in: "path",
        required: true,
        schema: { type: "string" } as const,
      })),
      ...Object.entries(query.properties ?? {}).map(([name, schema]) => ({
        name,
        in: "query",
        required: query.required?.includes(name) ?? false,
        schema: schema as JsonSchema,
      })),
    ],
    requestBody: body ? { content: contentOf(body, env) } : undefined,
    responses: {
      200: { description: "Success", content: contentOf(route.reply ?? "application/json", env) },
      default: {
        description: "An error",
        content: { "application/json": { schema: { $ref: "#/components/schemas/Error" } } },
      },
    },
    security: route.access === "public" ? [] : undefined,
  };
}

/** The whole service's document or, with `env`, that of one environment's base URL. */
export function openApiDocument(
  routes: readonly { path: string; route: Route }[],
  env?: Environment,
): OpenApiDocument {
  const paths: OpenApiDocument["paths"] = {};
  for (const { path, route } of routes)
    paths[path] = { ...paths[path], [route.method]: operationOf(path, route, env) };
  return {
    openapi: "3.1.0",
    info: {
      title: env?.name ?? "Edge Gym",
      description: env?.description ?? "Durable environments for training and evaluating language models.",
      version: API_VERSION,
    },
    servers: [{ url: env ? `/envs/${env.id}` : "/" }],
    paths,
    security: [{ bearer: [] }, { basic: [] }],
    components: {
      schemas: { Error: jsonSchemaOf(Failure) },
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer" },
        basic: { type: "http", scheme: "basic" },
      },
    },
  };
}
