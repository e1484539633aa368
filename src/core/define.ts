import * as z from "zod";
import type { Definition, Direct, Environment, Occasion, Task } from "./environment.ts";
import { jsonSchemaOf, sampleSchema } from "./json-schema.ts";
import { LIMITS } from "./limits.ts";
import { mustNotBeAsync } from "./outside/answering.ts";
import type { Call } from "./outside/calls.ts";
import type { Random } from "./random.ts";
import { TOOL_NAME } from "./tools/tool.ts";

const ID_PATTERN = /^[a-z0-9][a-z0-9-]*$/;
const SAMPLE_ATTEMPTS = 20;

function randomAction<Action>(schema: z.ZodType<Action>, random: Random): Action {
  let sample: unknown;
  for (let attempt = 0; attempt < SAMPLE_ATTEMPTS; attempt++) {
    sample = sampleSchema(jsonSchemaOf(schema), random);
    if (schema.safeParse(sample).success) break;
  }
  return sample as Action;
}

/** A definition may come from plain JavaScript, and its faults would otherwise show only at a step. */
function checkDefinition(
  id: string,
  { schemas, start, step, maxSteps = 1, tasks = [], levels }: Definition,
): void {
  if (!ID_PATTERN.test(id)) {
    throw new Error(`The environment id "${id}" must be lower-case letters, digits and hyphens`);
  }
  const missing = Object.entries({
    "schemas.action": schemas?.action instanceof z.ZodType,
    "schemas.observation": schemas?.observation instanceof z.ZodType,
    start: typeof start === "function",
    step: typeof step === "function",
  }).flatMap(([name, isThere]) => (isThere ? [] : [name]));
  if (missing.length > 0) throw new Error(`${id} needs ${missing.join(", ")}; schemas are made with zod 4`);
  if (!(maxSteps >= 1)) throw new Error(`${id} has maxSteps ${maxSteps}; it must be 1 or more`);
  const repeated = tasks.find(({ task_id }, at) => tasks.findIndex((task) => task.task_id === task_id) < at);
  if (repeated) throw new Error(`${id} has two tasks with the id "${repeated.task_id}"`);
  const unknown =
    levels === true ? undefined : levels?.find((id) => !tasks.some(({ task_id }) => task_id === id));
  if (unknown) throw new Error(`${id} names "${unknown}" in levels, and has no such task`);
}

function checkSynchronous(id: string, { start, step, unreadable, settle, grade }: Definition): void {
  const kindOf = (method: unknown): string => Object.prototype.toString.call(method);
  for (const [name, method] of Object.entries({ start, step, unreadable })) {
    if (kindOf(method).includes("Async")) throw mustNotBeAsync(id, name);
  }
  for (const [name, method] of Object.entries({ settle, grade })) {
    if (/Async|Generator/.test(kindOf(method))) {
      throw new Error(
        `The ${name} of ${id} must be a plain function; make outside calls in step, and keep their answers in the state`,
      );
    }
  }
}

function checkTools(id: string, { tools }: Definition): void {
  if (tools?.length === 0) throw new Error(`${id} has an empty list of tools; leave it out to derive them`);
  for (const [at, { name, description, parameters }] of (tools ?? []).entries()) {
    const refuse = (problem: string): never => {
      throw new Error(`The tool "${name}" of ${id} ${problem}`);
    };
    if (!TOOL_NAME.test(name ?? ""))
      refuse("needs a name of up to 64 letters, digits, _ and -, a letter first");
    if (tools?.findIndex((tool) => tool.name === name) !== at) refuse("is named twice");
    if (!description) refuse("needs a description");
    if (parameters && !(parameters instanceof z.ZodObject)) refuse("needs a z.object as its parameters");
  }
}

export function defineEnvironment<
  Item,
  Action,
  Observation,
  State,
  Options = unknown,
  Trainer = unknown,
  Facts = unknown,
  History = unknown,
  Calls extends Call[] = never,
>(
  definition: Definition<Item, Action, Observation, State, Options, Trainer, Facts, History, Calls>,
): Direct<Environment<Item, Action, Observation, State, Options, Trainer, Facts, History>, Calls> {
  const { id = "environment", name = id, description = name, schemas } = definition;
  checkDefinition(id, definition);
  checkSynchronous(id, definition);
  checkTools(id, definition);
  const onlyTask: Task = { task_id: "default", name, description, difficulty: "medium" };
  const [firstTask = onlyTask, ...otherTasks] = definition.tasks ?? [];

  function render(observation: Observation, { step, tools }: Occasion): string {
    const shown = JSON.stringify(observation, null, 2);
    if (step > 0) return shown;
    if (tools) return `${description}\n\n${shown}\n\nAct by calling a tool.`;
    const format = JSON.stringify(jsonSchemaOf(schemas.action));
    return `${description}\n\n${shown}\n\nReply with one JSON object that fits this schema:\n${format}`;
  }

  const env: Environment<Item, Action, Observation, State, Options, Trainer, Facts, History> = {
    version: 1,
    revision: 1,
    forfeit: -1,
    render,
    ...definition,
    id,
    name,
    description,
    tasks: [firstTask, ...otherTasks],
    maxSteps: Math.min(definition.maxSteps ?? LIMITS.episodeSteps, LIMITS.episodeSteps),
    schemas: { ...schemas, item: schemas.item ?? (z.object({}) as z.ZodType as z.ZodType<Item>) },
    policies: { random: ({ random }) => randomAction(schemas.action, random), ...definition.policies },
  };
  return env as Direct<typeof env, Calls>;
}
