import * as z from "zod";
import { boundedParse } from "../bounded-parse.ts";
import type { Environment } from "../environment.ts";
import { isObject, type JsonObject } from "../json.ts";
import { branchesOf, fieldsOf, jsonSchemaOf } from "../json-schema.ts";
import { LIMITS } from "../limits.ts";

/** What a model got wrong in a call is scored, so only the call's outline is checked here. */
const ToolCall = z.looseObject({
  id: z.string().nullish(),
  function: z.looseObject({ name: z.string().nullish(), arguments: z.unknown().optional() }).nullish(),
});

/** Fields in which other APIs, or a whole completion, hold the reply. Ignoring one would score it as an empty reply. */
const FOREIGN_FIELDS = ["function_call", "toolCalls", "parts", "message", "choices", "output"];
const FOREIGN_CALL = /^(?:tool[_-]?(?:use|call)|function_call)$/i;
const NOT_READ =
  "This is not read. Send an OpenAI assistant message, with calls as tool_calls: [{id, function: {name, arguments}}]";

/** The path to a reply in another API's shape, if the message has one. */
function foreignPathIn(message: JsonObject): (string | number)[] | undefined {
  const { content, tool_calls } = message;
  if (Array.isArray(tool_calls) && tool_calls.length > 0) {
    const flat = tool_calls.findIndex((call) => !call.function && (call.name ?? call.toolName));
    return flat < 0 ? undefined : ["tool_calls", flat];
  }
  const isFilled = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : isObject(value));
  const field = FOREIGN_FIELDS.find((name) => isFilled(message[name]));
  if (field) return [field];
  const index = Array.isArray(content) ? content.findIndex(({ type }) => FOREIGN_CALL.test(type)) : -1;
  return index < 0 ? undefined : ["content", index];
}

export const AssistantMessage = z
  .looseObject({
    role: z.literal("assistant").nullish(),
    content: z.union([z.string(), z.array(z.looseObject({ type: z.string().optional() }))]).nullish(),
    reasoning_content: z.unknown().optional().describe("Stored, and never read or charged for"),
    reasoning: z.unknown().optional().describe("The same, by its other name"),
    tool_calls: z.array(ToolCall).max(LIMITS.episodeSteps).nullish(),
  })
  .superRefine((message, context) => {
    const path = foreignPathIn(message);
    if (path) context.addIssue({ code: "custom", path, message: NOT_READ });
  })
  .describe("An OpenAI assistant message");

export type ToolCall = z.infer<typeof ToolCall>;
export type AssistantMessage = z.infer<typeof AssistantMessage>;

/** Whether an action is `{message}`. Not if it could be one of the environment's own actions. */
export function isMessageAction(env: Environment, action: unknown): action is JsonObject {
  if (!isObject(action) || action.message === undefined) return false;
  const { action: schema, trainer } = env.schemas;
  const sideFields = ["metadata", "task_id", ...fieldsOf(trainer)];
  if (sideFields.includes("message")) return false;
  if (!Object.keys(action).every((key) => key === "message" || sideFields.includes(key))) return false;
  const isFromAssistant = isObject(action.message) && action.message.role === "assistant";
  if (fieldsOf(schema).includes("message")) return isFromAssistant && !boundedParse(schema, action).success;
  const takesAnyField = branchesOf(jsonSchemaOf(schema)).some(
    ({ type, additionalProperties }) => type === undefined || additionalProperties,
  );
  return isFromAssistant || !takesAnyField;
}

/** The tool calls of an action, if it is a well-formed `{message}`. */
export function callsIn(env: Environment, action: unknown): ToolCall[] {
  if (!isMessageAction(env, action) || !boundedParse(AssistantMessage, action.message).success) return [];
  return (action.message as AssistantMessage).tool_calls ?? [];
}

/** What a message says. Parts of another type, such as `thinking`, are left out. */
export function contentOf({ content }: AssistantMessage): string {
  if (!Array.isArray(content)) return content ?? "";
  const said = content.filter(({ type = "text" }) => type === "text" || type === "output_text");
  return said.map(({ text }) => (typeof text === "string" ? text : "")).join("");
}

/** One step's share of an action. */
export interface ActionPart {
  /** An action of its own, with one call. Played in order, the parts do what the whole does. */
  action: unknown;
  /** The action with this call and all later ones. It is stored instead if the later ones are not run. */
  withRest(): unknown;
}

/** Each call of a message is a step. The first takes the message's text, its thinking and the trainer's fields. */
export function partsOf(env: Environment, action: unknown): ActionPart[] {
  const calls = callsIn(env, action);
  if (calls.length < 2) return [{ action, withRest: () => action }];
  const whole = action as { message: AssistantMessage };
  const withCalls = (start: number, end?: number): JsonObject => {
    const tool_calls = calls.slice(start, end);
    return start === 0
      ? { ...whole, message: { ...whole.message, tool_calls } }
      : { message: { role: "assistant", content: null, tool_calls } };
  };
  return calls.map((_, index) => ({ action: withCalls(index, index + 1), withRest: () => withCalls(index) }));
}
