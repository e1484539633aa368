import { conform } from "../conform.ts";
import type { Environment } from "../environment.ts";
import { describeProblems, type GymError } from "../errors.ts";
import { isObject, type JsonObject, parseJson } from "../json.ts";
import type { ToolCall } from "./message.ts";
import { fromPortable, toPortable } from "./portable-schema.ts";
import { type Tool, toolsOf, unknownArguments } from "./tool.ts";

const MAX_QUOTED_CHARS = 100;

/** The action that a call stands for, or what is wrong with the call. */
export type CallReading = { action: unknown } | { problem: string };

function quoted(name: unknown): string {
  return JSON.stringify(String(name ?? "").slice(0, MAX_QUOTED_CHARS));
}

function readArguments(tool: Tool, given: unknown): CallReading {
  const wrong = (what: string): CallReading => ({ problem: `Wrong arguments for ${tool.name}: ${what}` });
  if (!isObject(given)) return wrong("they must be one JSON object");
  const [unknown] = unknownArguments(tool, given);
  if (unknown !== undefined) {
    const known = Object.keys(tool.parameters.properties ?? {}).join(", ") || "none";
    return wrong(`there is no argument ${quoted(unknown)}; it takes ${known}`);
  }
  const exact = fromPortable(given, tool.parameters) as JsonObject;
  if (tool.check(exact).success) return { action: tool.actionOf(exact) };
  // Loose values, such as "12" for 12, are accepted here as they are in a text reply.
  const conformed = conform(exact, tool.parameters) as JsonObject;
  const { error } = tool.check(conformed);
  return error ? wrong(describeProblems(error)) : { action: tool.actionOf(conformed) };
}

/** Model APIs send arguments as JSON text, and chat templates as an object. */
export function readCall(env: Environment, call: ToolCall): CallReading {
  const { name, arguments: sent } = call.function ?? {};
  const tools = toolsOf(env);
  const tool = tools.find((known) => known.name === name);
  if (!tool)
    return { problem: `Unknown tool ${quoted(name)}; use ${tools.map((known) => known.name).join(", ")}` };
  let given = sent;
  try {
    if (typeof sent === "string")
      given = parseJson(sent.trim() || "{}", `The text of ${tool.name}'s arguments`);
  } catch (error) {
    return { problem: (error as GymError).message };
  }
  return readArguments(tool, given ?? {});
}

/** The call that takes this action, as a model under strict mode writes it. `undefined` if no tool does. */
export function callFor(env: Environment, action: unknown): { name: string; arguments: string } | undefined {
  for (const tool of toolsOf(env)) {
    const args = isObject(action) ? tool.argumentsOf(action) : undefined;
    if (!isObject(args) || unknownArguments(tool, args).length > 0 || !tool.check(args).success) continue;
    return { name: tool.name, arguments: JSON.stringify(toPortable(args, tool.parameters)) };
  }
  return undefined;
}

/** The `{message}` with which a model would take this action: a tool call, or text if no tool takes it. */
export function messageFor(env: Environment, action: unknown, id: string): JsonObject {
  const call = callFor(env, action);
  if (call)
    return {
      message: { role: "assistant", content: null, tool_calls: [{ id, type: "function", function: call }] },
    };
  const text = isObject(action) && Object.keys(action).length === 1 ? action.text : undefined;
  return {
    message: { role: "assistant", content: typeof text === "string" ? text : JSON.stringify(action) },
  };
}
