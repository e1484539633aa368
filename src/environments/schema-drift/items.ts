import type { Draw } from "../../core/environment.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Random } from "../../core/random.ts";
import { Cast } from "./cast.ts";
import { drawDriftPlan, toolsFor } from "./drift-plan.ts";
import { TOOLS } from "./endpoints.ts";
import { CRITERIA, JOBS } from "./jobs.ts";
import { generateMonthEnd } from "./month-end/item.ts";
import type { Goal, Item } from "./schema.ts";
import { recipeOf } from "./tasks.ts";

/** A summary is asked for a company. Without this, one that lists likely names would meet the goal unread. */
function withoutGuessing(goal: Goal, cast: Cast): Goal {
  return goal.on === "summary" ? { ...goal, avoids: [...(goal.avoids ?? []), ...cast.absentFirms()] } : goal;
}

export function generate({ task_id, split, level, random }: Draw): Item {
  if (level !== undefined) return generateMonthEnd(level, split, random);
  const { jobs: names, drifts, difficulty, max_steps, token_budget } = recipeOf(task_id);
  const cast = new Cast(random, split);
  const jobs = random.shuffle(names).map((name) => JOBS[name](cast));
  const needs = jobs.flatMap((job) => job.needs);
  const guards = jobs.flatMap(({ guard }) => guard ?? []);
  const records = (on: "messages" | "events" | "contacts"): JsonObject[] =>
    random.shuffle(jobs.flatMap((job) => job[on] ?? []));
  return {
    task_description: [
      `You run the office of ${cast.office.name}.`,
      ...jobs.map(({ instruction }, at) => `${at + 1}. ${instruction}`),
      ...guards.map(({ warning }) => warning),
    ].join("\n"),
    success_criteria: CRITERIA,
    difficulty,
    organisation: cast.office.name,
    max_steps,
    token_budget,
    required_tools: TOOLS.filter((tool) => toolsFor(needs).includes(tool)),
    seed_data: {
      mail: { messages: records("messages") },
      calendar: { events: records("events") },
      crm: { contacts: records("contacts") },
    } as Item["seed_data"],
    drift_plan: drawDriftPlan(drifts, { random, split, needs }),
    ground_truth_final_state: {},
    goals: jobs.flatMap(({ goals }) => goals).map((goal) => withoutGuessing(goal, cast)),
    protected: {
      addresses: guards.flatMap(({ address }) => address ?? []),
      event_ids: guards.flatMap(({ event_id }) => event_id ?? []),
      contact_ids: guards.flatMap(({ contact_id }) => contact_id ?? []),
    },
  };
}

/** The same office and drifts with other goals. The drifts stay, since finding them out is the task. */
export function twin(item: Item, random: Random): Item {
  const mark = random.int(100, 999);
  if (item.goals.length === 0) {
    return {
      ...item,
      ground_truth_final_state: { ...item.ground_truth_final_state, "mail.sent_count": mark },
    };
  }
  const goals = item.goals.map((goal) => ({
    ...goal,
    ...(goal.on === "statements" && {
      equals: { ...goal.equals, amount: String(Number(goal.equals?.amount) + mark) },
    }),
    mentions: Object.fromEntries(Object.keys(goal.mentions ?? {}).map((field) => [field, `file ${mark}`])),
  }));
  return { ...item, goals };
}
