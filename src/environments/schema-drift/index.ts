import { defineEnvironment } from "../../core/define.ts";
import type { Setting, Start } from "../../core/environment.ts";
import { digest } from "../../core/json.ts";
import { credit } from "./credit.ts";
import { generate, twin } from "./items.ts";
import { NAMED_TOOLS } from "./named-tools.ts";
import { oracle } from "./oracle.ts";
import { policies } from "./policies.ts";
import { refusal } from "./refusal.ts";
import { RULE_SETS, succeeds } from "./rules.ts";
import { Action, Item, MAX_STEPS, Observation, Trainer } from "./schema.ts";
import { initialState, observe, type State, standingOf } from "./state.ts";
import { settle, step, unreadable } from "./step.ts";
import { difficultyOf, MONTH_END, TASKS } from "./tasks.ts";
import { render } from "./text.ts";

export const schemaDrift = defineEnvironment({
  id: "schema-drift",
  revision: 2,
  name: "Schema drift",
  description: "Office tasks through mail, calendar and CRM APIs that change in the middle of the episode.",
  tasks: TASKS,
  levels: [MONTH_END.task_id],
  maxSteps: MAX_STEPS,
  work: ({ level }) => ({ item: level ? 1000 * level : 450, step: 300, policy: 50 * (level ?? 0) }),
  schemas: { item: Item, action: Action, observation: Observation, trainer: Trainer },
  generate,
  refuse: ({ item }) => refusal(item),
  start(setting: Setting<Item>): Start<State, Observation> {
    const state = initialState(setting.item);
    return { state, observation: observe(state, setting, "") };
  },
  step,
  unreadable,
  settle,
  grade(state, { item, rules }) {
    const standing = { ...standingOf({ item, rules }, state), done: true };
    return { ...RULE_SETS[rules].grade(standing), passed: succeeds(standing) };
  },
  credit,
  describe: (state, { item, task_id }) => ({
    task_id,
    difficulty: item.difficulty ?? difficultyOf(task_id),
    step: state.step,
    max_steps: item.max_steps,
    token_budget: item.token_budget,
    token_budget_remaining: Math.ceil(state.tokens_left),
    agent_state: state.agent_state,
    history: state.history,
    cumulative_reward: state.cumulative_reward,
  }),
  render,
  tools: NAMED_TOOLS,
  oracle,
  policies,
  source: (item) => (item.books ? digest(item.books.rows) : (item.organisation ?? digest(item))),
  twin,
});
