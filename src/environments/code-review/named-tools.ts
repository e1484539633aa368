import * as z from "zod";
import type { ToolDefinition } from "../../core/environment.ts";
import { Action } from "./schema.ts";

const place = {
  filename: z.string().describe("The file's name, as the listing gives it"),
  line_number: z.int().describe("The line, counted from 1"),
};

const DESCRIPTIONS = {
  flag_issue: "Flag one line as faulty, with the fault's type and severity.",
  clear_flag: "Take back the flag on a line.",
  request_hint: "Ask for a hint. It has a cost.",
  submit_review: "Submit the flags as they stand. This ends the review.",
};

const PARAMETERS: Record<string, z.ZodType> = {
  flag_issue: Action.omit({ action_type: true }).extend(place),
  clear_flag: z.object(place),
};

export const NAMED_TOOLS: ToolDefinition[] = Object.entries(DESCRIPTIONS).map(([name, description]) => ({
  name,
  description,
  parameters: PARAMETERS[name],
  fixed: { action_type: name },
}));
