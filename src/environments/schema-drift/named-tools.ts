import type * as z from "zod";
import type { ToolDefinition } from "../../core/environment.ts";
import { Action } from "./schema.ts";

function tool(
  name: Action["type"],
  under: Exclude<keyof Action, "type">,
  description: string,
): ToolDefinition {
  const parameters: z.ZodType = Action.shape[under].unwrap().unwrap();
  return { name, description, parameters, fixed: { type: name }, under };
}

/** They name no endpoint or parameter. A tool for each endpoint would change with a drift, and so announce it. */
export const NAMED_TOOLS: ToolDefinition[] = [
  tool("call_tool", "tool_call", "Call one endpoint of one of the office's tools."),
  tool("inspect_schema", "inspect", "Show a tool's endpoints as they are now."),
  tool("retry_with_variant", "retry", "Make a failed call again, corrected."),
  tool("report_drift", "report", "Report a change that you have seen in a tool."),
  tool("complete_task", "complete", "Close the task. This ends the episode."),
];
