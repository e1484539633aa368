import type { Setting } from "../../core/environment.ts";
import { toolSchema, withDefaults } from "./drifts.ts";
import type { Tool } from "./endpoints.ts";
import { tally, type Work } from "./goals.ts";
import { driftsOf, firedBy, PENDING, type Progress, type Tracked } from "./progress.ts";
import { RULE_SETS, type Standing } from "./rules.ts";
import type { Entry, Item, Observation } from "./schema.ts";
import { difficultyOf } from "./tasks.ts";

export interface State extends Work {
  step: number;
  tokens_left: number;
  done: boolean;
  cumulative_reward: number;
  /** One for each drift of the item's plan. */
  progress: readonly Progress[];
  /** The step of each tool's last inspection. */
  inspected: Partial<Record<Tool, number>>;
  /** Short digests of the calls that have failed. */
  failed: readonly string[];
  history: Entry[];
  /** For each goal that is met, the step that met it. Episodes begun by 0.1.0 lack it. */
  goal_steps?: readonly number[];
  catastrophe_at?: number;
}

export function initialState(item: Item): State {
  return {
    step: 0,
    tokens_left: item.token_budget,
    done: false,
    cumulative_reward: 0,
    progress: item.drift_plan.map(() => PENDING),
    changes: [],
    agent_state: {},
    inspected: {},
    failed: [],
    history: [],
    goal_steps: [],
  };
}

export function trackedIn(item: Item, state: State): Tracked[] {
  return item.drift_plan.map((drift, at) => ({
    drift: withDefaults(drift),
    progress: state.progress[at] ?? PENDING,
  }));
}

export function standingOf({ item, rules }: Pick<Setting<Item>, "item" | "rules">, state: State): Standing {
  return {
    step: state.step,
    max_steps: item.max_steps,
    token_budget: item.token_budget,
    tokens_left: state.tokens_left,
    done: state.done,
    goals: tally(item, state, RULE_SETS[rules].readsDenials),
    catastrophe: Boolean(state.agent_state.catastrophe),
    fired: state.progress.filter(({ fired_at }) => fired_at !== null),
  };
}

export function driftEvents(tracked: readonly Tracked[]): Observation["drift_events_visible"] {
  return tracked.map(({ drift: { tool, kind, endpoint }, progress }) => ({
    tool,
    kind,
    endpoint: endpoint ?? null,
    fires_at_step: progress.fired_at ?? 0,
  }));
}

export function observe(
  state: State,
  { item, task_id, rules }: Setting<Item>,
  feedback: string,
): Observation {
  const { showsDrifts } = RULE_SETS[rules];
  const tracked = trackedIn(item, state);
  const knownDrifts = (tool: Tool): Tracked[] =>
    firedBy(tracked, showsDrifts ? state.step : (state.inspected[tool] ?? 0));
  return {
    task_id,
    difficulty: item.difficulty ?? difficultyOf(task_id),
    step: state.step,
    max_steps: item.max_steps,
    token_budget_remaining: Math.ceil(state.tokens_left),
    task_description: item.task_description,
    success_criteria: item.success_criteria,
    tool_schemas: Object.fromEntries(
      item.required_tools.map((tool) => [tool, toolSchema(tool, driftsOf(knownDrifts(tool)))]),
    ),
    known_state: state.agent_state,
    history: state.history,
    last_response: state.history.at(-1)?.response ?? null,
    drift_events_visible: driftEvents(tracked.filter(({ progress }) => showsDrifts && progress.detected)),
    feedback,
  };
}
