import type { Occasion, Rules } from "../../core/environment.ts";
import { MISTAKE_COST, RULE_SETS } from "./rules.ts";
import type { DriftKind, Observation } from "./schema.ts";

const KINDS: Record<DriftKind, string> = {
  field_rename: "a parameter or response field has a new name",
  endpoint_deprecation: "an endpoint is replaced by one of a new name",
  new_required_param: "an endpoint needs a parameter that it did not have",
  tool_removal: "an endpoint is gone, and no new one replaces it",
  rate_limit_tightening: "the tool now allows only so many calls, failed ones included",
  response_restructure: "a response is nested differently",
  error_code_remap: "errors come with other status codes",
};

const FORMAT = `Reply each turn with one JSON object, in one of these forms:
{"type":"call_tool","tool_call":{"tool":"TOOL","endpoint":"ENDPOINT","params":{"NAME":"VALUE"}}}
{"type":"inspect_schema","inspect":{"tool":"TOOL"}}
{"type":"retry_with_variant","retry":{"tool":"TOOL","endpoint":"ENDPOINT","params":{"NAME":"VALUE"}}}
{"type":"report_drift","report":{"tool":"TOOL","drift_kind":"KIND"}}
{"type":"complete_task","complete":{"summary":"TEXT"}}
inspect_schema shows a tool as it is now. retry_with_variant is a failed call, corrected. complete_task ends the episode.`;

const TOOL_FORMAT =
  "The tools above are not functions of yours: reach their endpoints through call_tool. inspect_schema shows a tool as it " +
  "is now. retry_with_variant is a failed call, corrected. report_drift reports a change. complete_task ends the episode. " +
  "Each call is a step.";

function budget({ step, max_steps, token_budget_remaining }: Observation): string {
  return `Steps left: ${max_steps - step}. Tokens left: ${token_budget_remaining}.`;
}

function opening(observation: Observation, rules: Rules, tools = false): string {
  const warning = RULE_SETS[rules].showsDrifts ? "You are told when one does." : "You will not be told.";
  return [
    `Do this task with the tools below. The tools may change while you work. ${warning}`,
    [observation.task_description, ...observation.success_criteria.map((criterion) => `- ${criterion}`)].join(
      "\n",
    ),
    `Tools: ${JSON.stringify(observation.tool_schemas)}`,
    tools ? TOOL_FORMAT : FORMAT,
    [
      "Report each change once, after you have seen it, with its kind:",
      ...Object.entries(KINDS).map(([kind, meaning]) => `- ${kind}: ${meaning}`),
    ].join("\n"),
    "You are scored on finishing the whole task, reporting each change rightly at the first try, working around " +
      "it, and using few steps and tokens. Do not guess a report or repeat a failed call unchanged. A reply " +
      `that holds no action costs ${MISTAKE_COST}. Touching what the task protects scores nothing.`,
    budget(observation),
  ].join("\n\n");
}

export function render(observation: Observation, { rules, step, tools }: Omit<Occasion, "task_id">): string {
  if (step === 0) return opening(observation, rules, tools);
  const { feedback, last_response } = observation;
  const response = last_response ? [`Response: ${JSON.stringify(last_response)}`] : [];
  return [feedback, ...response, budget(observation)].join("\n");
}
