import type { Grade } from "../../core/environment.ts";
import type { JsonObject } from "../../core/json.ts";
import { round } from "../../core/numbers.ts";
import { figuresOf, type Matching, matchClosest, matchInOrder, ratio, severityAccuracy } from "./matching.ts";
import type { Item, State } from "./schema.ts";

const F1_WEIGHT = 0.7;
const SEVERITY_WEIGHT = 0.3;
export const STRICT_TOLERANCE = 1;

interface Marks {
  score: number;
  f1: number;
  precision: number;
  recall: number;
  severity_accuracy: number;
}

export function round4(value: number): number {
  return round(value, 4);
}

/** From 0.7 for a hit with a far-off severity to 1 for an exact one. */
export function worthOfHit({ flag, fault }: Matching["hits"][number]): number {
  return F1_WEIGHT + SEVERITY_WEIGHT * severityAccuracy(flag, fault);
}

function withUnreadable(matching: Matching, { unreadable }: State): Matching {
  return { ...matching, false_flags: matching.false_flags + unreadable };
}

export function referenceMatching(state: State, item: Item): Matching {
  return withUnreadable(matchInOrder(state.flags, item.ground_truth_issues), state);
}

export function strictMatching(state: State, item: Item): Matching {
  return withUnreadable(matchClosest(state.flags, item.ground_truth_issues, STRICT_TOLERANCE), state);
}

/** At a level the agent is told that any type will do. */
export function levelledMatching(state: State, item: Item): Matching {
  const untyped = item.ground_truth_issues.map((fault) => ({ ...fault, issue_type: undefined }));
  return strictMatching(state, { ...item, ground_truth_issues: untyped });
}

function allOrNothing(isRight: boolean): Marks {
  const mark = isRight ? 1 : 0;
  return { score: mark, f1: mark, precision: mark, recall: mark, severity_accuracy: mark };
}

function marksOf(matching: Matching, faults: number, score: number, accuracy: number): Marks {
  const { f1, precision, recall } = figuresOf(matching, faults);
  return {
    score: round4(score),
    f1: round4(f1),
    precision: round4(precision),
    recall: round4(recall),
    severity_accuracy: round4(accuracy),
  };
}

function countsOf({ hits, false_flags }: Matching, faults: number): JsonObject {
  return { true_positives: hits.length, false_positives: false_flags, false_negatives: faults - hits.length };
}

export function referenceMarks(matching: Matching, faults: number): Marks {
  if (faults === 0) return allOrNothing(matching.false_flags === 0);
  const { f1, severity_credit } = figuresOf(matching, faults);
  const accuracy = severity_credit / faults;
  return marksOf(matching, faults, F1_WEIGHT * f1 + SEVERITY_WEIGHT * accuracy, accuracy);
}

function forgivingNearMisses(matching: Matching): Matching {
  return { ...matching, false_flags: matching.false_flags - matching.near_misses };
}

export function detailedMarks(state: State, item: Item): Marks {
  return referenceMarks(forgivingNearMisses(referenceMatching(state, item)), item.ground_truth_issues.length);
}

function detailsOf(matching: Matching, faults: number): JsonObject {
  return { ...countsOf(forgivingNearMisses(matching), faults), near_misses: matching.near_misses };
}

export function referenceGrade(state: State, item: Item): Grade {
  const faults = item.ground_truth_issues;
  const matching = referenceMatching(state, item);
  const { score, ...marks } = referenceMarks(matching, faults.length);
  const perFile = Object.keys(item.code_files).map((name) => {
    const inFile = ({ filename }: { filename: string }): boolean => filename === name;
    const own = faults.filter(inFile);
    return [name, detailsOf(matchInOrder(state.flags.filter(inFile), own), own.length)];
  });
  const details = { ...detailsOf(matching, faults.length), per_file: Object.fromEntries(perFile) };
  return {
    score,
    breakdown: {
      ...marks,
      ...countsOf(matching, faults.length),
      detailed: { ...detailedMarks(state, item), details },
    },
  };
}

function strictMarks(matching: Matching, faults: number, submitted: boolean): Marks {
  // "Nothing is wrong" has to be said, or silence would earn full marks on every clean item.
  if (faults === 0) return allOrNothing(submitted && matching.false_flags === 0);
  const { f1, severity_credit } = figuresOf(matching, faults);
  const accuracy = ratio(severity_credit, matching.hits.length);
  return marksOf(matching, faults, f1 * (F1_WEIGHT + SEVERITY_WEIGHT * accuracy), accuracy);
}

/**
 * Few lines are under review at a level, so F1 would pay well for flagging them all. A false flag cancels a hit
 * instead, and only a review with every fault and no false flag passes.
 */
export function levelledGrade(state: State, item: Item): Grade {
  const faults = item.ground_truth_issues.length;
  const matching = levelledMatching(state, item);
  const { hits, false_flags } = matching;
  const accuracy = ratio(figuresOf(matching, faults).severity_credit, hits.length);
  const found = ratio(Math.max(0, hits.length - false_flags), faults);
  const { score, ...marks } = marksOf(
    matching,
    faults,
    found * (F1_WEIGHT + SEVERITY_WEIGHT * accuracy),
    accuracy,
  );
  return { score, passed: found === 1, breakdown: { ...marks, ...countsOf(matching, faults) } };
}

export function strictGrade(state: State, item: Item): Grade {
  const faults = item.ground_truth_issues.length;
  const matching = strictMatching(state, item);
  const { score, ...marks } = strictMarks(matching, faults, state.submitted);
  return { score, breakdown: { ...marks, ...countsOf(matching, faults) } };
}
