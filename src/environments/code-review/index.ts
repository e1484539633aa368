import { defineEnvironment } from "../../core/define.ts";
import { digest } from "../../core/json.ts";
import { credit } from "./credit.ts";
import { generate, twin } from "./items.ts";
import { NAMED_TOOLS } from "./named-tools.ts";
import { heuristic, oracle, random } from "./policies.ts";
import { describe, settle, start, step, unreadable } from "./review.ts";
import { ruleSetOf } from "./rules.ts";
import { Action, Item, MAX_STEPS, Observation, type State } from "./schema.ts";
import { workToParse } from "./structure.ts";
import { LEVELLED_TASK, OPEN_TASK, playedTask, TASKS } from "./tasks.ts";
import { render } from "./text.ts";

export const codeReview = defineEnvironment<Item, Action, Observation, State>({
  id: "code-review",
  revision: 2,
  name: "Code review",
  description: "Read Python or JavaScript, flag the faulty lines one at a time, and submit the review.",
  tasks: [
    ...TASKS.map(({ task_id, name, description, difficulty }) => ({
      task_id,
      name,
      description,
      difficulty,
    })),
    LEVELLED_TASK,
  ],
  levels: [LEVELLED_TASK.task_id],
  schemas: { item: Item, action: Action, observation: Observation },
  maxSteps: MAX_STEPS,
  work: ({ item, level }) => ({
    item: level ? 1300 * level : 500 + workToParse(item),
    step: 100,
    policy: 200,
  }),

  defaultTask: (draw) => {
    if (draw.level !== undefined || draw.item?.spec_review) return LEVELLED_TASK.task_id;
    return draw.item ? OPEN_TASK : draw.random.pick(TASKS).task_id;
  },
  refuse: (setting) => {
    const task = playedTask(setting);
    if (task !== LEVELLED_TASK.task_id) return undefined;
    if (setting.rules === "reference") return `${task} is played under strict rules, not under reference`;
    return setting.item.ground_truth_issues.length === 0
      ? `${task} tells the agent that a line is faulty, so its item needs a fault`
      : undefined;
  },
  generate,
  start,
  step,
  unreadable,
  settle,
  grade: (state, setting) => ruleSetOf(setting).grade(state, setting.item),
  credit,
  describe,
  render,
  tools: NAMED_TOOLS,

  oracle,
  policies: { random, heuristic },
  source: (item) => item.source ?? digest(item.code_files),
  twin,
});
