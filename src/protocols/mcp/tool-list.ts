import type { Environment } from "../../core/environment.ts";
import { canonicalJson, type JsonObject } from "../../core/json.ts";
import { branchesOf, choicesOf, type JsonSchema, jsonSchemaOf } from "../../core/json-schema.ts";
import { withOptionalFields } from "../../core/tools/portable-schema.ts";
import { functionToolsOf } from "../../core/tools/tool.ts";
import type { FunctionTool } from "../../core/wire.ts";

export const START = "start_episode";
export const ACT = "act";
export const OBSERVE = "observe";

/** With any of these the task is decided, or is a run's to decide. */
const DECIDE_THE_TASK = ["task_id", "run_id", "item_id", "index", "bank"];
const EPISODE_ID: JsonSchema = { type: "string", description: `The id that ${START} gave` };

export interface Tool {
  name: string;
  description: string;
  inputSchema: JsonSchema & { type: "object" };
  annotations: { readOnlyHint: boolean; destructiveHint: false; openWorldHint: false };
}

/** What a connection lets a model do. */
export interface Offer {
  /** The reset options of the episodes that it starts. Null if it may start none. */
  reset: JsonObject | null;
  /** No session remembers the episode, so each call names it. */
  namesEpisode: boolean;
}

export function mayPickTask(env: Environment, reset: JsonObject): boolean {
  return env.tasks.length > 1 && DECIDE_THE_TASK.every((key) => reset[key] === undefined);
}

/** The environment's tools, except any whose name clashes with one of ours. Its actions are taken through `act`. */
export function namedToolsOf(env: Environment): FunctionTool["function"][] {
  return functionToolsOf(env).flatMap((listed) =>
    [START, ACT, OBSERVE].includes(listed.function.name) ? [] : [listed.function],
  );
}

/** What to call for a step, in words. */
export function howToAct(env: Environment): string {
  const [first, second] = namedToolsOf(env);
  return second ? "the environment's tools" : (first?.name ?? ACT);
}

function mergedField(versions: JsonSchema[]): JsonSchema {
  const distinct = [...new Map(versions.map((version) => [canonicalJson(version), version])).values()];
  const [first = {}] = distinct;
  if (distinct.length === 1) return first;
  const areWords = distinct.every((version) => version.type === "string" && choicesOf(version));
  if (!areWords) return { anyOf: distinct };
  return { type: "string", enum: [...new Set(distinct.flatMap(choicesOf) as string[])] };
}

/** Model APIs refuse a tool whose schema is a union, so the alternatives' fields go into one object. */
function asOneObject(schema: JsonSchema): JsonSchema {
  const branches = branchesOf(schema);
  if (branches.length < 2) return schema;
  const { anyOf: _anyOf, oneOf: _oneOf, ...rest } = schema;
  const fields = branches.flatMap(({ properties = {} }) => Object.entries(properties));
  const names = [...new Set(fields.map(([name]) => name))];
  const versionsOf = (name: string): JsonSchema[] =>
    fields.flatMap(([key, field]) => (key === name && typeof field === "object" ? [field] : []));
  return {
    ...rest,
    properties: Object.fromEntries(names.map((name) => [name, mergedField(versionsOf(name))])),
    required: names.filter((name) => branches.every(({ required }) => required?.includes(name))),
    additionalProperties: branches.some(({ additionalProperties }) => additionalProperties !== false),
  };
}

/** Says in words what `asOneObject` loses: which fields go together. */
function describeAlternatives(schema: JsonSchema): string {
  const shapes = branchesOf(schema).map(({ properties = {}, required = [] }) => {
    const fields = Object.entries(properties).map(([name, field]) => {
      if (typeof field === "object" && field.const !== undefined)
        return `${name}: ${JSON.stringify(field.const)}`;
      return required.includes(name) ? name : `${name}?`;
    });
    return `{${fields.join(", ")}}`;
  });
  return shapes.length > 1 ? ` An action is one of ${shapes.join(", ")}.` : "";
}

function taskField({ tasks }: Environment): JsonSchema {
  return {
    type: "string",
    enum: tasks.map(({ task_id }) => task_id),
    description: tasks
      .map(({ task_id, name, difficulty }) => `${task_id}: ${name} (${difficulty})`)
      .join("; "),
  };
}

function tool(name: string, description: string, schema: JsonSchema): Tool {
  return {
    name,
    description,
    inputSchema: { properties: {}, ...schema, type: "object" },
    annotations: { readOnlyHint: name === OBSERVE, destructiveHint: false, openWorldHint: false },
  };
}

export function toolsOf(env: Environment, { reset, namesEpisode }: Offer): Tool[] {
  const inEpisode = (schema: JsonSchema): JsonSchema =>
    namesEpisode
      ? {
          ...schema,
          properties: { episode_id: EPISODE_ID, ...schema.properties },
          required: ["episode_id", ...(schema.required ?? [])],
        }
      : schema;
  const action = jsonSchemaOf(env.schemas.action);
  const named = namedToolsOf(env).map(({ name, description, parameters }) =>
    tool(name, description, inEpisode(withOptionalFields(parameters))),
  );
  const advice =
    named.length > 0
      ? "It takes a whole action object, for programs; a model should call the named tools."
      : "Where the episode's text asks for a reply, give it as this tool's arguments.";
  const playing = [
    ...named,
    tool(
      ACT,
      `Take one action in the episode; it cannot be taken back. ${env.description} ` +
        `${advice}${describeAlternatives(action)}`,
      inEpisode(asOneObject(action)),
    ),
    tool(
      OBSERVE,
      "Show the episode's latest observation again. It takes no step.",
      inEpisode({ additionalProperties: false }),
    ),
  ];
  if (!reset) return playing;
  const start = tool(
    START,
    `Start an episode of ${env.name}, and get its problem and instructions. Then call ${howToAct(env)} until it is done.`,
    { properties: mayPickTask(env, reset) ? { task_id: taskField(env) } : {}, additionalProperties: false },
  );
  return [start, ...playing];
}
