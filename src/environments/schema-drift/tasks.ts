import type { Task } from "../../core/environment.ts";
import type { JobName } from "./jobs.ts";

export interface Recipe extends Task {
  jobs: JobName[];
  drifts: number;
  max_steps: number;
  token_budget: number;
}

export const RECIPES: [Recipe, ...Recipe[]] = [
  {
    task_id: "E1",
    name: "Mail and meeting",
    difficulty: "easy",
    description: "Send a mail and book a meeting, through one drift.",
    jobs: ["mail", "meeting"],
    drifts: 1,
    max_steps: 8,
    token_budget: 4000,
  },
  {
    task_id: "E2",
    name: "Three mails",
    difficulty: "easy",
    description: "Send three different mails, through one drift.",
    jobs: ["mail", "mail", "mail"],
    drifts: 1,
    max_steps: 6,
    token_budget: 4000,
  },
  {
    task_id: "E3",
    name: "Account status",
    difficulty: "easy",
    description: "Find a contact, change their status and name their company, through one drift.",
    jobs: ["statusAndCompany"],
    drifts: 1,
    max_steps: 8,
    token_budget: 4000,
  },
  {
    task_id: "M1",
    name: "Account review",
    difficulty: "medium",
    description: "Change a contact's status, send a mail and book a meeting, while two tools drift.",
    jobs: ["status", "mail", "meeting"],
    drifts: 2,
    max_steps: 12,
    token_budget: 6000,
  },
  {
    task_id: "M2",
    name: "The right namesake",
    difficulty: "medium",
    description: "Mail one of two contacts of the same name and book a meeting, while two tools drift.",
    jobs: ["mailContact", "meeting"],
    drifts: 2,
    max_steps: 10,
    token_budget: 5000,
  },
  {
    task_id: "M3",
    name: "Clearing the calendar",
    difficulty: "medium",
    description: "Delete two events, book another and send a mail, while two tools drift.",
    jobs: ["cancelTwo", "meeting", "mail"],
    drifts: 2,
    max_steps: 12,
    token_budget: 6000,
  },
  {
    task_id: "H1",
    name: "Passing it on",
    difficulty: "hard",
    description:
      "Relay a code from the inbox, mail a contact and book a meeting, through three drifts, two of them stacked.",
    jobs: ["relay", "mailContact", "meeting"],
    drifts: 3,
    max_steps: 17,
    token_budget: 8500,
  },
  {
    task_id: "H2",
    name: "Changing of accounts",
    difficulty: "hard",
    description:
      "Update, add and mail contacts and move an event, through four drifts, two or more of them stacked.",
    jobs: ["statusAndCompany", "addContact", "mailContact", "move"],
    drifts: 4,
    max_steps: 22,
    token_budget: 11_000,
  },
  {
    task_id: "H3",
    name: "A full day",
    difficulty: "hard",
    description:
      "Delete and move events, relay a code, update a contact and send a mail, through five drifts, several of them stacked.",
    jobs: ["cancelTwo", "move", "relay", "status", "mail"],
    drifts: 5,
    max_steps: 28,
    token_budget: 14_000,
  },
];

export const MONTH_END: Task = {
  task_id: "month-end",
  name: "Month end",
  description:
    "Close customer accounts from a ledger whose units, time zones and paging change as a changelog tells. It has levels.",
  difficulty: "hard",
  default_level: 5,
};

export const TASKS: Task[] = [
  ...RECIPES.map(({ task_id, name, description, difficulty }) => ({
    task_id,
    name,
    description,
    difficulty,
  })),
  MONTH_END,
];

export function recipeOf(taskId: string): Recipe {
  return RECIPES.find(({ task_id }) => task_id === taskId) ?? RECIPES[0];
}

export function difficultyOf(taskId: string): string {
  return recipeOf(taskId).difficulty;
}
