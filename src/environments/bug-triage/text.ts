import type { Occasion } from "../../core/environment.ts";
import type { Payment } from "./rules.ts";
import {
  type Action,
  BUG_TYPES,
  type Developer,
  type Label,
  NEXT_STEPS,
  type Observation,
  PRIORITIES,
  type Report,
  type Truth,
} from "./schema.ts";
import { gradedLabels, TASKS } from "./tasks.ts";

const MAX_ECHO_CHARS = 200;

export const OPENING_FEEDBACK = "Triage this bug report.";

/** Names the expected value only if it is given the truth. */
export function givenAndExpected(label: Label, action: Action, truth: Truth): string {
  const given = action[label]?.slice(0, MAX_ECHO_CHARS) ?? "nothing";
  return `given ${given}${truth[label] ? `, expected ${truth[label]}` : ""}`;
}

export function feedback(taskId: string, action: Action, payment: Payment, truth: Truth = {}): string {
  const parts = [`Score: ${payment.score.toFixed(2)}`];
  for (const label of gradedLabels(taskId)) {
    const verdict = payment.credits[label] === 1 ? "right" : "wrong";
    parts.push(`${label}: ${verdict} (${givenAndExpected(label, action, truth)})`);
  }
  if (action.confidence != null) {
    const bonus = `${payment.bonus < 0 ? "" : "+"}${payment.bonus.toFixed(2)}`;
    parts.push(`Confidence: ${action.confidence.toFixed(2)} (bonus ${bonus})`);
  }
  return parts.join(" | ");
}

function developerLine({ name, specialities, components = [], workload, away }: Developer): string {
  const facts = [
    specialities.length > 0 ? `specialist in ${specialities.join(", ")}` : "no speciality",
    components.length > 0 && `owns ${components.join(", ")}`,
    workload !== undefined && `workload ${workload}`,
    away && "away",
  ];
  return `- ${name}: ${facts.filter(Boolean).join("; ")}`;
}

function reportText(report: Report): string {
  const fields: [string, unknown][] = [
    ["Id", report.bug_id],
    ["Title", report.title],
    ["Reporter", report.reporter],
    ["Created", report.created_at],
    ["Environment", report.environment],
    ...Object.entries(report.metadata),
  ];
  const header = fields
    .filter(([, value]) => value != null)
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
  return [header.join("\n"), report.description, report.logs && `Logs:\n${report.logs}`]
    .filter(Boolean)
    .join("\n\n");
}

function replyFormat({ task_id, available_developers }: Observation, tools = false): string {
  const choices: Record<Label, readonly string[]> = {
    bug_type: BUG_TYPES,
    priority: PRIORITIES,
    assigned_developer: available_developers,
    suggested_action: NEXT_STEPS,
  };
  return [
    tools ? "Call triage with these arguments:" : "Reply with one JSON object that has these fields:",
    ...gradedLabels(task_id).map((label) => `- "${label}": one of ${choices[label].join(", ")}`),
    '- "confidence": the score you expect, from 0 (all wrong) to 1 (all right)',
  ].join("\n");
}

function boardSections({ team, open_bugs }: Observation): string[] {
  const openBugs = open_bugs.map(
    ({ bug_id, title }) => `- ${bug_id === undefined ? "" : `${bug_id}: `}${title}`,
  );
  return [
    `## Team\n${team.map(developerLine).join("\n")}`,
    `## Open bugs\n${openBugs.join("\n") || "None are listed."}`,
  ];
}

function reportSections({ tracker_activity, queue, bug_report }: Observation): string[] {
  return [
    ...(tracker_activity ? [`## Tracker activity\n${tracker_activity}`] : []),
    `## Report${queue ? ` ${queue.position} of ${queue.length}` : ""}\n${reportText(bug_report)}`,
  ];
}

function introduction({ task_id, queue }: Observation): string {
  const description = TASKS.find((task) => task.task_id === task_id)?.description;
  if (!queue) return `You are triaging a bug report. ${description}`;
  const board = queue.board_is_current
    ? "Each report comes with the team and the open bugs as your last decision left them."
    : "The team and the open bugs are shown only once, so keep track of them yourself.";
  return `You are triaging a queue of ${queue.length} bug reports, one in each reply. ${description} ${board}`;
}

export function render(observation: Observation, { step, tools }: Pick<Occasion, "step" | "tools">): string {
  const { triage_policy, queue, grader_score, feedback: message } = observation;
  if (step > 0) {
    if (!queue || grader_score !== null) return message;
    const board = queue.board_is_current ? boardSections(observation) : [];
    return [
      message,
      ...board,
      ...reportSections(observation),
      tools ? "Call triage for this report." : "Reply in the same form.",
    ].join("\n\n");
  }
  return [
    introduction(observation),
    `## Triage policy\n${triage_policy}`,
    ...boardSections(observation),
    ...reportSections(observation),
    `## Your reply\n${replyFormat(observation, tools)}`,
  ].join("\n\n");
}
