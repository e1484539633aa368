import type { Setting, Start, Transition } from "../../core/environment.ts";
import type { JsonObject } from "../../core/json.ts";
import { apply, applyUnreadable, type Outcome } from "./events.ts";
import { typesOf } from "./matching.ts";
import { codeFeatures, progressOf, rewardToGo, stateFeatures } from "./progress.ts";
import { ruleSetOf } from "./rules.ts";
import type { Action, HitIndices, Item, Observation, State } from "./schema.ts";
import { structureOf } from "./structure.ts";
import { descriptionOf, playedTask } from "./tasks.ts";
import { acknowledge, announce, SEVERITY_RUBRIC, verdictOn } from "./text.ts";

type Step = Transition<State, Observation>;

function observe(state: State, { item, task_id }: Setting<Item>, feedback: string): Observation {
  return {
    task_id: playedTask({ item, task_id }),
    language: item.language,
    flagged_issues: state.flags,
    step_count: state.steps,
    max_steps: item.max_steps,
    hints_remaining: item.hints.length - state.hints_used,
    feedback,
  };
}

export function start(setting: Setting<Item>): Start<State, Observation> {
  const { item } = setting;
  const rules = ruleSetOf(setting);
  const structure = structureOf(item);
  const state: State = {
    flags: [],
    flag_steps: [],
    unreadable_steps: [],
    steps: 0,
    hints_used: 0,
    unreadable: 0,
    submitted: false,
    earned: 0,
    code_features: codeFeatures(structure),
    claimed: [],
    misses: 0,
    types_hit: [],
    files_flagged: [],
  };
  const observation = {
    ...observe(state, setting, "The review has begun."),
    task_description: item.task_description ?? descriptionOf(playedTask(setting)),
    code_files: item.code_files,
    severity_rubric: item.severity_rubric ?? SEVERITY_RUBRIC,
    code_metadata: structure,
  };
  if (!rules.tellsAsItGoes) return { state, observation };
  const issue_categories = typesOf(item.ground_truth_issues);
  const state_features = stateFeatures(state, item, rules.match(state, item));
  const code_metadata = { ...structure, issue_categories, state_features };
  return {
    state,
    observation: { ...observation, feedback: announce(issue_categories), current_score: 0, code_metadata },
  };
}

function hitsOf(state: State, setting: Setting<Item>): HitIndices[] {
  const { item } = setting;
  return ruleSetOf(setting)
    .match(state, item)
    .hits.map(({ flag, fault }) => ({
      flag: state.flags.indexOf(flag),
      // A matching may hold a copy of the fault, but a line has only one.
      fault: item.ground_truth_issues.findIndex(
        ({ filename, line_number }) => filename === fault.filename && line_number === fault.line_number,
      ),
    }));
}

/** Pays for an outcome, and tells as much of it as the rules allow. */
function conclude(outcome: Outcome, setting: Setting<Item>): Step {
  const { item } = setting;
  const { event } = outcome;
  const rules = ruleSetOf(setting);
  const done = outcome.state.submitted || outcome.state.steps >= item.max_steps || event.kind === "silence";
  const { reward, breakdown, reward_parts } = done ? rules.payLast(outcome, item) : rules.pay(outcome, item);
  const state = { ...outcome.state, earned: outcome.state.earned + reward };
  const truncated = done && !state.submitted;
  const ending = truncated ? " The steps have run out, and the review is graded as it stands." : "";
  const observation = observe(state, setting, (acknowledge(event) + ending).trim());
  const step = { state, observation, reward, breakdown, done, truncated };
  if (!done && !rules.tellsAsItGoes) return step;

  const revealed = {
    current_score: rules.currentScore(state, item),
    ...progressOf(state, item, rules.match(state, item)),
    ...(done && { ground_truth_issues: item.ground_truth_issues }),
  };
  const info = done ? { hits: hitsOf(state, setting) } : undefined;
  if (!rules.tellsAsItGoes) return { ...step, revealed, info };
  const feedback = (acknowledge(event) + verdictOn(event) + ending).trim();
  return {
    ...step,
    revealed: { ...revealed, feedback, reward_breakdown: breakdown },
    info: { ...rewardToGo(state, item), ...info, ...(reward_parts && { reward_parts }) },
  };
}

function afterStep(state: State): State {
  return { ...state, steps: state.steps + 1 };
}

export function step(state: State, action: Action, setting: Setting<Item>): Step {
  return conclude(apply(afterStep(state), action, setting.item, ruleSetOf(setting)), setting);
}

export function unreadable(state: State, reason: string, setting: Setting<Item>): Step {
  return conclude(applyUnreadable(afterStep(state), reason), setting);
}

export function settle(state: State, setting: Setting<Item>): Step {
  return conclude({ state, event: { kind: "silence" } }, setting);
}

export function describe(state: State, setting: Setting<Item>): JsonObject {
  const { item } = setting;
  const { tellsAsItGoes, currentScore } = ruleSetOf(setting);
  return {
    task_id: playedTask(setting),
    difficulty: item.difficulty,
    flagged_issues: state.flags,
    submitted: state.submitted,
    ...(tellsAsItGoes && { current_score: state.steps === 0 ? 0 : currentScore(state, item) }),
  };
}
