import { defineEnvironment } from "../../core/define.ts";
import type { Setting, Transition, Turn } from "../../core/environment.ts";
import { GENERAL_POLICY, teamOf } from "./handbook.ts";
import { generateItem, twinOf } from "./items.ts";
import { heuristic, oracle, randomPolicy } from "./policies.ts";
import { matchesOf, pay, RULE_SETS } from "./rules.ts";
import { Action, Item, Observation, type Report, type State } from "./schema.ts";
import { gradedLabels, TASKS } from "./tasks.ts";
import { feedback, OPENING_FEEDBACK, render } from "./text.ts";

function shownBugId({ item, rules }: Setting<Item>): Report["bug_id"] {
  return RULE_SETS[rules].showsBugId ? (item.bug_id ?? null) : null;
}

function observe(setting: Setting<Item>, message: string, score: number | null): Observation {
  const { item, task_id } = setting;
  const { title, description, logs = null, environment = null, reporter = null, created_at = null } = item;
  const bug_id = shownBugId(setting);
  const team = teamOf(item);
  return {
    task_id,
    step_number: score === null ? 0 : 1,
    bug_report: {
      bug_id,
      title,
      description,
      logs,
      environment,
      reporter,
      created_at,
      metadata: item.metadata ?? {},
    },
    triage_policy: item.triage_policy ?? GENERAL_POLICY,
    team,
    available_developers: team.map(({ name }) => name),
    open_bugs: item.open_bugs ?? [],
    grader_score: score,
    feedback: message,
  };
}

function refuse({ item, task_id }: Setting<Item>): string | undefined {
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

function step(_state: State, given: Action, turn: Turn<Item>): Transition<State, Observation> {
  const { item, task_id } = turn;
  const rules = RULE_SETS[turn.rules];
  const action = withTeamSpelling(given, turn);
  const payment = pay(rules, task_id, action, item);
  const { score, reward, breakdown } = payment;
  return {
    state: { score, reward, matches: matchesOf(rules, task_id, action, item.ground_truth) },
    observation: observe(turn, feedback(task_id, action, payment), score),
    revealed: { feedback: feedback(task_id, action, payment, item.ground_truth) },
    reward,
    breakdown,
    done: true,
  };
}

function unanswered({ rules, task_id }: Setting<Item>, reward: number): State {
  return { score: 0, reward, matches: matchesOf(RULE_SETS[rules], task_id, {}, {}) };
}

function unreadable(_state: State, reason: string, turn: Turn<Item>): Transition<State, Observation> {
  const reward = RULE_SETS[turn.rules].unreadableReward;
  return {
    state: unanswered(turn, reward),
    observation: observe(turn, `Score: 0.00 | ${reason}`, 0),
    reward,
    breakdown: { unreadable: reward },
    done: true,
  };
}

export const bugTriage = defineEnvironment({
  id: "bug-triage",
  name: "Bug triage",
  description:
    "Read a bug report and a triage policy, then decide its type, priority, developer and next action.",
  tasks: TASKS,
  schemas: { item: Item, action: Action, observation: Observation },
  maxSteps: 1,
  forfeit: RULE_SETS.strict.unreadableReward,
  generate: ({ split, random }) => generateItem(split, random),
  refuse,
  start: (setting) => ({
    state: unanswered(setting, 0),
    observation: observe(setting, OPENING_FEEDBACK, null),
  }),
  step,
  unreadable,
  settle: (state, turn) => unreadable(state, "No reply was given", turn),
  grade: ({ score, matches }) => ({ score, breakdown: matches }),
  describe: ({ reward }, setting) => ({
    task_id: setting.task_id,
    bug_id: shownBugId(setting),
    cumulative_reward: reward,
  }),
  render,
  oracle,
  policies: { random: randomPolicy, heuristic },
  source: (item) => item.source ?? item.title,
  twin: twinOf,
});
