import * as z from "zod";
import { boundedParse } from "../bounded-parse.ts";
import type { Environment, ToolDefinition } from "../environment.ts";
import { isObject, type JsonObject, jsonIn } from "../json.ts";
import { branchesOf, choicesOf, type JsonSchema, jsonSchemaOf } from "../json-schema.ts";
import type { FunctionTool } from "../wire.ts";
import { portableSchema, withoutRefs } from "./portable-schema.ts";

/** The names that every vendor accepts. */
export const TOOL_NAME = /^[A-Za-z_][\w-]{0,63}$/;
const DEFAULT_TOOL_NAME = "act";
const MAX_DERIVED_NAME_CHARS = 60;

/** One way to act, as a model calls it. */
export interface Tool {
  name: string;
  description: string;
  /** An object schema of the arguments. */
  parameters: JsonSchema;
  /** Checks arguments, so that an error speaks of this tool alone. */
  check(args: JsonObject): z.ZodSafeParseResult<unknown>;
  actionOf(args: JsonObject): unknown;
  /** The arguments that may give this action. `undefined` if it is another tool's. */
  argumentsOf(action: JsonObject): unknown;
}

function withoutFixed(action: JsonObject, fixed: JsonObject): JsonObject | undefined {
  if (Object.entries(fixed).some(([key, value]) => action[key] !== value)) return undefined;
  return Object.fromEntries(Object.entries(action).filter(([key]) => !Object.hasOwn(fixed, key)));
}

function namedTool(definition: ToolDefinition): Tool {
  const { name, description, parameters = z.object({}), fixed = {}, under } = definition;
  const isText = under === "text";
  return {
    name,
    description,
    parameters: withoutRefs(jsonSchemaOf(parameters)),
    check: (args) => boundedParse(parameters, args),
    actionOf(args) {
      if (under === undefined) return { ...fixed, ...args };
      if (isText) return { ...fixed, text: JSON.stringify(args) };
      return Object.keys(args).length === 0 ? { ...fixed } : { ...fixed, [under]: args };
    },
    argumentsOf(action) {
      const rest = withoutFixed(action, fixed);
      if (!rest || under === undefined) return rest;
      return isText ? jsonIn(String(rest.text)) : (rest[under] ?? {});
    },
  };
}

function variantsOf(schema: z.core.$ZodType): z.ZodType[] {
  return schema instanceof z.ZodUnion ? schema.options.flatMap(variantsOf) : [schema as z.ZodType];
}

/** The fields of a variant that have one value, such as its `type`. */
function constantsOf({ properties = {}, required = [] }: JsonSchema): JsonObject {
  const constants = Object.entries(properties).flatMap(([key, field]) => {
    const choices = typeof field === "object" ? choicesOf(field) : undefined;
    const isAlwaysSet = required.includes(key) || (typeof field === "object" && "default" in field);
    return choices?.length === 1 && isAlwaysSet ? [[key, choices[0]]] : [];
  });
  return Object.fromEntries(constants);
}

/** What sets a variant apart: a constant, with its description; else its title; else a field of its own. */
function labelOf(variant: JsonSchema, others: JsonSchema[]): { label?: string; description?: string } {
  const [key, tag] =
    Object.entries(constantsOf(variant)).find(
      ([key, value]) =>
        typeof value === "string" && others.some((other) => constantsOf(other)[key] !== value),
    ) ?? [];
  if (key) return { label: String(tag), description: branchesOf(variant.properties?.[key])[0]?.description };
  const own = Object.keys(variant.properties ?? {}).find((field) =>
    others.every(({ properties = {} }) => !Object.hasOwn(properties, field)),
  );
  return { label: variant.title ?? own };
}

function variantTool(name: string, description: string, variant: JsonSchema, schema: z.ZodType): Tool {
  if (!variant.properties) {
    return {
      name,
      description,
      parameters: { type: "object", properties: { action: variant }, required: ["action"] },
      check: ({ action }) => boundedParse(schema, action),
      actionOf: ({ action }) => action,
      argumentsOf: (action) => ({ action }),
    };
  }
  const fixed = constantsOf(variant);
  const fields = Object.entries(variant.properties).filter(([key]) => !Object.hasOwn(fixed, key));
  return {
    name,
    description,
    parameters: { type: "object", properties: Object.fromEntries(fields), required: variant.required },
    check: (args) => boundedParse(schema, { ...fixed, ...args }),
    actionOf: (args) => ({ ...fixed, ...args }),
    argumentsOf: (action) => withoutFixed(action, fixed),
  };
}

/** The label as a name that vendors accept, numbered if it is taken. */
function freeName(label: string, taken: Set<string>): string {
  const stem = label
    .replace(/[^\w-]+/g, "_")
    .replace(/^[\d-]/, "_$&")
    .slice(0, MAX_DERIVED_NAME_CHARS);
  let name = stem;
  for (let copy = 2; taken.has(name); copy++) name = `${stem}_${copy}`;
  return name;
}

/** A tool for each variant of the action schema. */
function derivedTools(env: Environment): Tool[] {
  const { action } = env.schemas;
  const variants = branchesOf(withoutRefs(jsonSchemaOf(action)));
  const schemas = variantsOf(action);
  const names = new Set<string>();
  return variants.map((variant, index) => {
    const others = variants.filter((other) => other !== variant);
    const { label, description } = others.length > 0 ? labelOf(variant, others) : {};
    const name = freeName(label || DEFAULT_TOOL_NAME, names);
    names.add(name);
    const fallback = `${label ? `Take the action "${label}"` : "Take one action"}. ${env.description}`;
    // A union behind a transform has no schema for each variant.
    const schema = (schemas.length === variants.length && schemas[index]) || action;
    return variantTool(name, variant.description ?? description ?? fallback, variant, schema);
  });
}

interface ToolList {
  tools: Tool[];
  offered: FunctionTool[];
}

const toolLists = new WeakMap<Environment, ToolList>();

/** Made on first use, to keep it out of the Worker's start-up. */
function toolListOf(env: Environment): ToolList {
  let list = toolLists.get(env);
  if (!list) {
    const tools = env.tools?.map(namedTool) ?? derivedTools(env);
    const offered = tools.map(({ name, description, parameters }) => ({
      type: "function" as const,
      function: { name, description, parameters: portableSchema(parameters) },
    }));
    list = { tools, offered };
    toolLists.set(env, list);
  }
  return list;
}

export function toolsOf(env: Environment): Tool[] {
  return toolListOf(env).tools;
}

/** The tools as a chat completion request lists them. */
export function functionToolsOf(env: Environment): FunctionTool[] {
  return toolListOf(env).offered;
}

export function unknownArguments({ parameters }: Tool, args: unknown): string[] {
  return isObject(args)
    ? Object.keys(args).filter((key) => !Object.hasOwn(parameters.properties ?? {}, key))
    : [];
}
