import { FAULT_KINDS } from "../../../data/code-review/fault-kinds.ts";
import type { Occasion } from "../../core/environment.ts";
import type { Event, Hint, Place } from "./events.ts";
import { ruleSetOf } from "./rules.ts";
import {
  ACTION_TYPES,
  ISSUE_TYPES,
  type IssueType,
  type Observation,
  SEVERITIES,
  type Severity,
} from "./schema.ts";
import { linesOf } from "./source.ts";
import { LEVELLED_TASK } from "./tasks.ts";

function rubricRow(severity: Severity): string {
  const kinds = [...FAULT_KINDS.values()].filter((kind) => kind.severity === severity);
  return ISSUE_TYPES.flatMap((type) => {
    const labels = kinds.filter(({ issue_type }) => issue_type === type).map(({ label }) => label);
    return labels.length > 0 ? [`[${type}] ${labels.join("; ")}.`] : [];
  }).join(" ");
}

export const SEVERITY_RUBRIC: Record<Severity, string> = {
  critical: rubricRow("critical"),
  high: rubricRow("high"),
  medium: rubricRow("medium"),
  low: rubricRow("low"),
};

function at({ filename, line_number }: Place): string {
  return `${filename}:${line_number}`;
}

function hintText(hint: Hint): string {
  switch (hint.kind) {
    case "static":
      return `Hint: ${hint.text}`;
    case "exhausted":
      return "No hints are left.";
    case "over_flagging":
      return "Hint: most of your flags are wrong. Clear the doubtful ones.";
    case "nothing_found":
      return `Hint: no flag has found a fault yet. Look for: ${hint.types.join(", ")}.`;
    case "missing_types":
      return `Hint: you have found no fault of these types: ${hint.types.join(", ")}.`;
  }
}

export function announce(types: readonly IssueType[]): string {
  return `The review has begun. Types of fault present: ${types.join(", ") || "none"}.`;
}

/** What happened, in words that are the same whether or not the flag was right. */
export function acknowledge(event: Event): string {
  switch (event.kind) {
    case "hit":
    case "near":
    case "miss":
      return `Flagged ${at(event.place)}.`;
    case "clear":
      return `Cleared ${at(event.place)}.`;
    case "duplicate":
      return `${at(event.place)} is already flagged. Clear the flag first to change it.`;
    case "nothing_to_clear":
      return `${at(event.place)} has no flag to clear.`;
    case "hint":
      return hintText(event.hint);
    case "invalid":
      return `Nothing was done: ${event.reason}.`;
    case "unknown_action":
      return `Nothing was done: action_type is one of ${ACTION_TYPES.join(", ")}.`;
    case "unreadable":
      return `Your reply could not be read, and counts as a false flag: ${event.reason}.`;
    case "submit":
      return "The review is submitted.";
    case "silence":
      return "";
  }
}

export function verdictOn(event: Event): string {
  switch (event.kind) {
    case "hit":
      return " That is a fault.";
    case "near":
      return ` That is ${event.lines} lines from a fault.`;
    case "miss":
      return " That matches no new fault.";
    case "clear":
      return event.wasExact ? " That flag was right." : " That flag was wrong.";
    default:
      return "";
  }
}

/** Every line starts with its number, so no source text can pass for an instruction or another file. */
function listing([filename, source]: [string, string]): string {
  const lines = linesOf(source);
  const width = String(lines.length).length;
  const numbered = lines.map((line, place) => `${String(place + 1).padStart(width)} | ${line}`);
  return [`File ${JSON.stringify(filename)}`, ...numbered].join("\n");
}

const REPLY_FORMAT = `End each reply with exactly one action, as a JSON object:
{"action_type": "flag_issue", "filename": "<file>", "line_number": <line>, "issue_type": "<${ISSUE_TYPES.join("|")}>", "severity": "<${SEVERITIES.join("|")}>", "description": "<what is wrong>"}
{"action_type": "clear_flag", "filename": "<file>", "line_number": <line>}
{"action_type": "request_hint"}
{"action_type": "submit_review"}
A reply with no action counts as a false flag.`;

const TOOL_FORMAT =
  "Act by calling the tools. A reply with no call, or a malformed call, counts as a false flag.";

function instructions(observation: Observation, occasion: Occasion): string {
  const rubric = SEVERITIES.toReversed().map(
    (severity) => `- ${severity}: ${(observation.severity_rubric ?? SEVERITY_RUBRIC)[severity]}`,
  );
  const { task_id } = observation;
  const { briefing } = ruleSetOf({ rules: occasion.rules, task_id });
  const heading =
    task_id === LEVELLED_TASK.task_id
      ? "Severity rubric:"
      : "Severity rubric, with each fault's type in brackets:";
  return [
    `You are reviewing code. ${observation.task_description}`,
    `Flag the line of each fault, one flag a ${occasion.tools ? "call" : "reply"}, then submit the review. ${briefing}`,
    [heading, ...rubric].join("\n"),
    ...Object.entries(observation.code_files ?? {}).map(listing),
    occasion.tools ? TOOL_FORMAT : REPLY_FORMAT,
  ].join("\n\n");
}

export function render(observation: Observation, occasion: Occasion): string {
  const { feedback, flagged_issues, max_steps, step_count, hints_remaining } = observation;
  const flags = flagged_issues.map((flag) => `${at(flag)} (${flag.issue_type}, ${flag.severity})`);
  const status = `${feedback}\nFlags: ${flags.join(", ") || "none"}. Steps left: ${max_steps - step_count}. Hints left: ${hints_remaining}.`;
  // A review that is settled before its first step is still at step 0, but has no files.
  const isOpening = occasion.step === 0 && observation.code_files !== undefined;
  return isOpening ? `${instructions(observation, occasion)}\n\n${status}` : status;
}
