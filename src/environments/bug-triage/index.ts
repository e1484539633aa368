import { defineEnvironment } from "../../core/define.ts";
import type { Grade, Setting, Start, Transition, Turn } from "../../core/environment.ts";
import { teamOf } from "./handbook.ts";
import { generateItem, twinOf } from "./items.ts";
import { generateLevelled } from "./levels/generate.ts";
import { MAX_REPORTS } from "./levels/knobs.ts";
import { observe, shownBugId } from "./observe.ts";
import { heuristic, oracle, randomPolicy } from "./policies.ts";
import {
  answerReport,
  creditQueue,
  isQueue,
  type QueueState,
  rightLabels,
  settleQueue,
  skipReport,
  startQueue,
  twinQueue,
} from "./queue.ts";
import { labelRubric } from "./rubric.ts";
import { matchesOf, pay, RULE_SETS } from "./rules.ts";
import { Action, Item, Observation, type State } from "./schema.ts";
import { gradedLabels, QUEUE, TASKS } from "./tasks.ts";
import { feedback, givenAndExpected, OPENING_FEEDBACK, render } from "./text.ts";

function refuse({ item, task_id }: Setting<Item>): string | undefined {
  if (task_id === QUEUE) return `${QUEUE} plays generated items only; a single report suits task_3`;
  const needed = gradedLabels(task_id);
  const missing = needed.filter((label) => item.ground_truth[label] == null);
  if (missing.length > 0) {
    return `${task_id} needs ${missing.map((label) => `ground_truth.${label}`).join(", ")}, which this item lacks`;
  }
  const developer = item.ground_truth.assigned_developer;
  if (needed.includes("assigned_developer") && !teamOf(item).some(({ name }) => name === developer)) {
    return `ground_truth.assigned_developer is "${developer}", who is not in the item's team`;
  }
  return undefined;
}

/** Text is forgiven its letter case. The reader cannot respell a name, because it does not know the team. */
function withTeamSpelling(action: Action, { item, sent }: Turn<Item>): Action {
  if (typeof sent.text !== "string") return action;
  const given = action.assigned_developer?.trim().toLowerCase();
  const developer = teamOf(item).find(({ name }) => name.toLowerCase() === given);
  return developer ? { ...action, assigned_developer: developer.name } : action;
}

function step(state: State, given: Action, turn: Turn<Item>): Transition<State, Observation> {
  const { item, task_id } = turn;
  const rules = RULE_SETS[turn.rules];
  const action = withTeamSpelling(given, turn);
  if (isQueue(turn)) return answerReport(state as QueueState, action, turn);
  const payment = pay(rules, task_id, action, item);
  const { score, reward, breakdown, credits } = payment;
  const rubric = labelRubric(
    task_id,
    (label) => credits[label],
    (label) => givenAndExpected(label, action, item.ground_truth),
  );
  return {
    state: { score, reward, matches: matchesOf(rules, task_id, action, item.ground_truth) },
    observation: observe(turn, feedback(task_id, action, payment), score),
    revealed: { feedback: feedback(task_id, action, payment, item.ground_truth) },
    info: { rubric },
    reward,
    breakdown,
    done: true,
  };
}

function unanswered({ rules, task_id }: Setting<Item>, reward: number): State {
  return { score: 0, reward, matches: matchesOf(RULE_SETS[rules], task_id, {}, {}) };
}

function unreadable(state: State, reason: string, turn: Turn<Item>): Transition<State, Observation> {
  if (isQueue(turn)) return skipReport(state as QueueState, reason, turn);
  const reward = RULE_SETS[turn.rules].unreadableReward;
  return {
    state: unanswered(turn, reward),
    observation: observe(turn, `Score: 0.00 | ${reason}`, 0),
    reward,
    breakdown: { unreadable: reward },
    done: true,
  };
}

function start(setting: Setting<Item>): Start<State, Observation> {
  if (isQueue(setting)) return startQueue(setting);
  return { state: unanswered(setting, 0), observation: observe(setting, OPENING_FEEDBACK, null) };
}

function settle(state: State, turn: Turn<Item>): Transition<State, Observation> {
  return isQueue(turn)
    ? settleQueue(state as QueueState, turn)
    : unreadable(state, "No reply was given", turn);
}

/** At a level, only an episode with every label right passes. */
function grade({ score, matches }: State, { level }: Setting<Item>): Grade {
  if (level === undefined) return { score, breakdown: matches };
  return { score, breakdown: matches, passed: Object.values(matches).every((share) => share === 1) };
}

export const bugTriage = defineEnvironment({
  id: "bug-triage",
  revision: 2,
  name: "Bug triage",
  description:
    "Read a bug report and a triage policy, then decide its type, priority, developer and next action.",
  tasks: TASKS,
  schemas: { item: Item, action: Action, observation: Observation },
  levels: ["task_3", QUEUE],
  defaultTask: ({ level }) => (level === undefined ? undefined : QUEUE),
  maxSteps: MAX_REPORTS,
  work: ({ level }) => ({
    item: level ? 2400 * level : 200,
    step: 60 + 30 * (level ?? 0),
    oracle: 30 * (level ?? 0),
  }),
  forfeit: RULE_SETS.strict.unreadableReward,
  generate: ({ task_id, split, level, random }) =>
    level === undefined
      ? generateItem(split, random)
      : generateLevelled(split, level, task_id === QUEUE, random),
  refuse,
  start,
  step,
  unreadable,
  settle,
  grade,
  credit: (state, ending) => (isQueue(ending) ? creditQueue(state as QueueState, ending.rewards) : undefined),
  describe: ({ reward }, setting) => ({
    task_id: setting.task_id,
    bug_id: shownBugId(setting),
    cumulative_reward: reward,
  }),
  render,
  tools: [
    { name: "triage", description: "Give your decision on the bug report. It is final.", parameters: Action },
  ],
  oracle: (view) =>
    oracle(
      view.task_id,
      isQueue(view) ? rightLabels(view.state as QueueState, view.item) : view.item.ground_truth,
    ),
  policies: { random: randomPolicy, heuristic },
  source: (item) => item.source ?? item.title,
  twin: (item, random) => twinQueue(twinOf(item, random)),
});
