import type { JsonObject } from "../../core/json.ts";
import { round } from "../../core/numbers.ts";
import { round4 } from "./grading.ts";
import { figuresOf, type Matching, ratio, typesOf } from "./matching.ts";
import { ISSUE_TYPES, type Item, type Observation, type State, type Structure } from "./schema.ts";

const FULL_LINES = 200;
const FULL_FUNCTIONS = 20;
const FULL_CLASSES = 10;
const COMPLEXITY = { low: 0, medium: 0.5, high: 1 };
const REWARD_PER_FAULT = 0.12;

function feature(value: number): number {
  return round4(Math.min(1, value));
}

export function codeFeatures(structure: Structure): number[] {
  return [
    structure.total_lines / FULL_LINES,
    structure.num_functions / FULL_FUNCTIONS,
    structure.num_classes / FULL_CLASSES,
    COMPLEXITY[structure.complexity_estimate],
  ].map(feature);
}

/** Four features of the code, four of its faults and four of the review so far. */
export function stateFeatures(state: State, item: Item, matching: Matching): number[] {
  const present = typesOf(item.ground_truth_issues);
  const { precision, recall } = figuresOf(matching, item.ground_truth_issues.length);
  const falseShare = ratio(matching.false_flags, matching.hits.length + matching.false_flags);
  return [
    ...state.code_features,
    ...ISSUE_TYPES.map((type) => Number(present.includes(type))),
    ...[recall, precision, state.steps / item.max_steps, falseShare].map(feature),
  ];
}

export function progressOf(
  state: State,
  item: Item,
  matching: Matching,
): Pick<Observation, "progress" | "flagged_summary"> {
  const { hits, false_flags, near_misses } = matching;
  const { precision, recall, f1 } = figuresOf(matching, item.ground_truth_issues.length);
  const found = typesOf(hits.map(({ fault }) => fault));
  return {
    progress: {
      precision: round4(precision),
      recall: round4(recall),
      f1: round4(f1),
      true_positives: hits.length,
      false_positives: false_flags,
      total_ground_truth: item.ground_truth_issues.length,
      steps_used: state.steps,
      steps_remaining: item.max_steps - state.steps,
      unfound_issue_types: typesOf(item.ground_truth_issues).filter((type) => !found.includes(type)),
      cumulative_reward: round4(state.earned),
      normalized_return: round4(ratio(state.earned, state.steps)),
      state_features: stateFeatures(state, item, matching),
    },
    flagged_summary: {
      total_flagged: state.flags.length,
      correct: hits.length,
      incorrect: state.flags.length - hits.length - near_misses,
      near_misses,
    },
  };
}

export function rewardToGo({ claimed }: State, item: Item): JsonObject {
  const remaining = item.ground_truth_issues.length - claimed.length;
  return { issues_remaining: remaining, expected_reward_to_go: round(REWARD_PER_FAULT * remaining, 3) };
}
