import type { Rules } from "../../core/environment.ts";
import { clamp, round, sum } from "../../core/numbers.ts";
import { teamOf } from "./handbook.ts";
import {
  type Action,
  type BugType,
  type Item,
  type Label,
  type Matches,
  type NextStep,
  PRIORITIES,
  type Truth,
} from "./schema.ts";
import { gradedLabels, weightOf } from "./tasks.ts";

const SCORE_SCALE = 1.5;
const SCORE_OFFSET = -0.5;
const HALF_CREDIT = 0.5;
const DECIMALS = 4;
const NEIGHBOURS: readonly (readonly NextStep[])[] = [
  ["fix_immediately", "schedule_sprint"],
  ["schedule_sprint", "needs_more_info"],
  ["wontfix", "duplicate"],
];

const ADJACENT_PRIORITY_CREDIT = 1 / 3;
const CONFIDENCE_BONUS = 0.1;
const MISCALIBRATION_COST = 0.25;
/** What a wrong answer earns at confidence 1. */
const UNREADABLE_REWARD = -0.65;

const REFERENCE_FLOOR = 0.01;
const REFERENCE_CEILING = 0.99;
const REFERENCE_BONUS = { sureAndRight: 0.1, sureAndWrong: -0.15, near: 0.05, far: -0.05 };
const SURE = 0.8;
const RIGHT = 0.8;
const WRONG = 0.5;
const NEAR = 0.2;

const MATCH_NAMES: Record<Label, string> = {
  bug_type: "bug_type_match",
  priority: "priority_match",
  assigned_developer: "developer_match",
  suggested_action: "action_match",
};

interface RuleSet {
  priorityCredit(distance: number): number;
  /** The type in which a wrongly named developer must specialise to earn half credit. */
  specialityNeeded(action: Action, truth: Truth): BugType | null | undefined;
  score(weighted: number, taskId: string): number;
  bonus(confidence: number, score: number): number;
  reward(total: number): number;
  unreadableReward: number;
  /** The labels whose match the grade reports. */
  reported(taskId: string): Label[];
  /** The name that `developer_match` compares. */
  reportedName(name: string): string;
  showsBugId: boolean;
}

function withinReferenceRange(value: number): number {
  return clamp(value, REFERENCE_FLOOR, REFERENCE_CEILING);
}

function referenceBonus(confidence: number, score: number): number {
  if (confidence >= SURE && score >= RIGHT) return REFERENCE_BONUS.sureAndRight;
  if (confidence >= SURE && score < WRONG) return REFERENCE_BONUS.sureAndWrong;
  return Math.abs(confidence - score) < NEAR ? REFERENCE_BONUS.near : REFERENCE_BONUS.far;
}

export const RULE_SETS: Record<Rules, RuleSet> = {
  strict: {
    priorityCredit: (distance) => [1, ADJACENT_PRIORITY_CREDIT][distance] ?? 0,
    specialityNeeded: (_action, truth) => truth.bug_type,
    score: (weighted) => weighted,
    bonus: (confidence, score) => CONFIDENCE_BONUS - MISCALIBRATION_COST * (confidence - score) ** 2,
    // Far enough out to drop only the noise of adding doubles: −0.65 must equal −0.65.
    reward: (total) => round(total, 12),
    unreadableReward: UNREADABLE_REWARD,
    reported: gradedLabels,
    reportedName: (name) => name.trim(),
    showsBugId: false,
  },
  reference: {
    priorityCredit: (distance) => 1 - distance * (1 / 3),
    specialityNeeded: (action) => action.bug_type,
    score: (weighted, taskId) =>
      withinReferenceRange(taskId === "task_3" ? round(weighted, DECIMALS) : weighted),
    bonus: referenceBonus,
    reward: (total) => round(withinReferenceRange(total), DECIMALS),
    unreadableReward: REFERENCE_FLOOR,
    reported: (taskId) => (taskId === "task_3" ? gradedLabels(taskId) : ["bug_type", "priority"]),
    reportedName: (name) => name,
    showsBugId: true,
  },
};

function priorityCredit(rules: RuleSet, { priority }: Action, truth: Truth): number {
  if (!priority || !truth.priority) return 0;
  return rules.priorityCredit(Math.abs(PRIORITIES.indexOf(priority) - PRIORITIES.indexOf(truth.priority)));
}

function developerCredit(rules: RuleSet, action: Action, item: Item): number {
  const named = action.assigned_developer?.trim();
  if (named === item.ground_truth.assigned_developer) return 1;
  const type = rules.specialityNeeded(action, item.ground_truth);
  const developer = teamOf(item).find(({ name }) => name === named);
  return type && developer?.specialities.includes(type) ? HALF_CREDIT : 0;
}

function nextStepCredit({ suggested_action: given }: Action, { suggested_action: right }: Truth): number {
  if (!given || !right) return 0;
  if (given === right) return 1;
  return NEIGHBOURS.some((pair) => pair.includes(given) && pair.includes(right)) ? HALF_CREDIT : 0;
}

export function matchesOf(rules: RuleSet, taskId: string, action: Action, truth: Truth): Matches {
  const given = { ...action, assigned_developer: rules.reportedName(action.assigned_developer ?? "") };
  const matches = (label: Label): number => Number(truth[label] != null && given[label] === truth[label]);
  return Object.fromEntries(rules.reported(taskId).map((label) => [MATCH_NAMES[label], matches(label)]));
}

export interface Payment {
  credits: Record<Label, number>;
  score: number;
  bonus: number;
  reward: number;
  /** Adds up to the reward. */
  breakdown: Record<string, number>;
}

export function pay(rules: RuleSet, taskId: string, action: Action, item: Item): Payment {
  const truth = item.ground_truth;
  const credits = {
    bug_type: Number(action.bug_type === truth.bug_type),
    priority: priorityCredit(rules, action, truth),
    assigned_developer: developerCredit(rules, action, item),
    suggested_action: nextStepCredit(action, truth),
  };
  const weighted = sum(gradedLabels(taskId).map((label) => weightOf(taskId, label) * credits[label]));
  const score = rules.score(weighted, taskId);
  const base = score * SCORE_SCALE + SCORE_OFFSET;
  const bonus = action.confidence == null ? 0 : rules.bonus(action.confidence, score);
  const reward = rules.reward(base + bonus);
  const clamped = round(reward - base - bonus, DECIMALS);
  const breakdown = { base, confidence_bonus: bonus, ...(clamped === 0 ? {} : { clamp: clamped }) };
  return { credits, score: round(score, DECIMALS), bonus, reward, breakdown };
}
