import type { Task } from "../../core/environment.ts";
import { LABELS, type Label } from "./schema.ts";

export const QUEUE = "queue";

export const TASKS: readonly Task[] = [
  {
    task_id: "task_1",
    name: "Classify the bug",
    description: "Decide which type of bug the report describes.",
    difficulty: "easy",
  },
  {
    task_id: "task_2",
    name: "Set the priority",
    description: "Decide the report's priority under the triage policy.",
    difficulty: "medium",
  },
  {
    task_id: "task_3",
    name: "Full triage",
    description: "Decide the report's type, priority, developer and next action under the triage policy.",
    difficulty: "hard",
  },
  {
    task_id: QUEUE,
    name: "Work the queue",
    description:
      "Triage each report in full. Each decision changes the workloads and open bugs for the next report.",
    difficulty: "hard",
    default_level: 5,
  },
];

const FULL_TRIAGE = { bug_type: 0.3, priority: 0.3, assigned_developer: 0.2, suggested_action: 0.2 };

/** Each graded label's share of the score, in the order in which they are summed. */
const WEIGHTS: Record<string, Partial<Record<Label, number>>> = {
  task_1: { bug_type: 1 },
  task_2: { priority: 1 },
  task_3: FULL_TRIAGE,
  [QUEUE]: FULL_TRIAGE,
};

export function weightOf(taskId: string, label: Label): number {
  return WEIGHTS[taskId]?.[label] ?? 0;
}

export function gradedLabels(taskId: string): Label[] {
  return LABELS.filter((label) => weightOf(taskId, label) > 0);
}
