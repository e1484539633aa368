import { boundedParse } from "../../core/bounded-parse.ts";
import type { Environment } from "../../core/environment.ts";
import { GymError, validate } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import { fieldsOf } from "../../core/json-schema.ts";
import type { StepGuards } from "../../core/wire.ts";
import { openEnvResult, ToolArguments } from "./openenv.ts";
import { ACT, namedToolsOf, OBSERVE, START } from "./tool-list.ts";
import { type Tools, UnknownTool } from "./tools.ts";

/**
 * Whether a step's action is OpenEnv's `list_tools` or `call_tool`.
 * Every step passes here, so others cost one field read.
 */
export function isToolAction(env: Environment, action: unknown): action is JsonObject {
  const type = (action as JsonObject | null | undefined)?.type;
  if (type !== "list_tools" && type !== "call_tool") return false;
  if (!fieldsOf(env.schemas.action).includes("type")) return true;
  // The environment may have actions of these types too. Then its own win, even malformed ones.
  const { tool_name } = action as JsonObject;
  const ours: unknown[] = [ACT, OBSERVE, ...namedToolsOf(env).map(({ name }) => name)];
  const namesOurs = type === "list_tools" || ours.includes(tool_name);
  return namesOurs && !boundedParse(env.schemas.action, action).success;
}

function errorType(error: GymError): string {
  if (error instanceof UnknownTool) return "tool_not_found";
  return error.code === "invalid" ? "invalid_args" : "execution_error";
}

/** The result of such a step. A tool that takes no step of the episode has no reward. */
export async function answerToolAction(
  tools: Tools,
  action: JsonObject,
  guards: StepGuards,
): Promise<JsonObject> {
  if (action.type === "list_tools") {
    const listed = tools
      .list()
      .map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema }));
    return { observation: { tools: listed }, reward: null, done: false, metadata: {} };
  }
  const tool_name = typeof action.tool_name === "string" ? action.tool_name : "";
  try {
    const args = validate(ToolArguments, action.arguments, ["arguments"]) ?? {};
    const called = await tools.call(tool_name, args, guards);
    const observation = { tool_name, result: openEnvResult(called), error: null };
    return {
      ...called.result,
      observation,
      reward: [START, OBSERVE].includes(tool_name) ? null : called.result.reward,
    };
  } catch (error) {
    // A fault of ours is an error frame: a trainer would take an observation for the model's doing.
    if (!(error instanceof GymError) || error.status >= 500) throw error;
    const observation = {
      tool_name,
      result: null,
      error: { error_type: errorType(error), message: error.message },
    };
    return { observation, reward: null, done: error.code === "finished", metadata: {} };
  }
}
