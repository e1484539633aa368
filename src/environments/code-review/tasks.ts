import type { Area } from "../../../data/code-review/module.ts";
import type { Task } from "../../core/environment.ts";
import { ISSUE_TYPES, type IssueType, type Item } from "./schema.ts";

export interface ReviewTask extends Task {
  max_steps: number;
  areas: readonly Area[];
  /** How many modules, all in one language, make up an item. */
  modules: number;
  issue_types: readonly IssueType[];
}

/** The task of an inline or bank item that names none: its description rules out no kind of fault. */
export const OPEN_TASK = "comprehensive-review";

export const TASKS: readonly ReviewTask[] = [
  {
    task_id: "bug-detection",
    name: "Bug detection",
    description: "Find the places where this code does not do what it says: bugs and logic errors.",
    difficulty: "easy",
    max_steps: 15,
    areas: ["library", "pipeline"],
    modules: 1,
    issue_types: ["bug", "logic"],
  },
  {
    task_id: "security-audit",
    name: "Security audit",
    description:
      "Audit this back-end code for security holes. Arguments of public functions may come from anyone.",
    difficulty: "medium",
    max_steps: 20,
    areas: ["backend", "api"],
    modules: 1,
    issue_types: ["security"],
  },
  {
    task_id: OPEN_TASK,
    name: "Comprehensive review",
    description: "Review all of this code for bugs, logic errors, security holes and performance problems.",
    difficulty: "hard",
    max_steps: 30,
    areas: ["library", "backend", "async", "pipeline", "api", "node"],
    modules: 2,
    issue_types: ISSUE_TYPES,
  },
  {
    task_id: "async-review",
    name: "Async review",
    description: "Review this asynchronous code for bugs, logic errors and performance problems.",
    difficulty: "medium-hard",
    max_steps: 20,
    areas: ["async"],
    modules: 1,
    issue_types: ["bug", "logic", "performance"],
  },
  {
    task_id: "data-pipeline",
    name: "Data pipeline",
    description:
      "Review this data pipeline for security holes, bugs, logic errors and performance problems. Its input comes from outside.",
    difficulty: "hard",
    max_steps: 25,
    areas: ["pipeline"],
    modules: 1,
    issue_types: ISSUE_TYPES,
  },
  {
    task_id: "api-security",
    name: "API security",
    description: "Audit this web API for security holes. It is open to the internet.",
    difficulty: "hard",
    max_steps: 25,
    areas: ["api"],
    modules: 1,
    issue_types: ["security"],
  },
  {
    task_id: "js-security",
    name: "JavaScript security",
    description: "Audit this Node.js code for security holes. It is open to the internet.",
    difficulty: "hard",
    max_steps: 25,
    areas: ["node"],
    modules: 1,
    issue_types: ["security"],
  },
];

/** The one task with levels. Its items are generated whole, and not from modules. */
export const LEVELLED_TASK: Task = {
  task_id: "spec-review",
  name: "Review against a specification",
  description:
    "A change adds a report to an existing program, and SPEC.md says what each field must hold. Only the lines " +
    "that set a field (`report.… = …`) are new and under review. All other code is in production and stays as it " +
    "is, however it converts, reorders or shares its data. A line under review is faulty if, for some valid " +
    "input, its field in the returned report is not what SPEC.md asks for.",
  difficulty: "levels",
  default_level: 5,
};

/** An item made at a level keeps its instructions and its grade under any task, as when a bank is played on each. */
export function playedTask({ item, task_id }: { item?: Item; task_id: string }): string {
  return item?.spec_review ? LEVELLED_TASK.task_id : task_id;
}

export function descriptionOf(taskId: string): string {
  return (taskId === LEVELLED_TASK.task_id ? LEVELLED_TASK : taskOf(taskId)).description;
}

export function taskOf(taskId: string): ReviewTask {
  const task = TASKS.find(({ task_id }) => task_id === taskId);
  if (!task) throw new RangeError(`code-review has no task "${taskId}"`);
  return task;
}
