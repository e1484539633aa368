import type { Rules } from "../../core/environment.ts";
import type { Asked } from "./asked.ts";
import { referenceAccuracy } from "./matching/reference.ts";
import { isCorrect, voteKey } from "./matching/strict.ts";
import type { Reading } from "./reading/reading.ts";
import { readReference } from "./reading/reference.ts";
import { readStrict } from "./reading/strict.ts";
import type { Reply } from "./schema.ts";

export const CORRECT_FROM_ACCURACY = 0.5;
export const UNDERCONFIDENT_TO = 20;
export const OVERCONFIDENT_FROM = 80;
export const HALLUCINATING_FROM = 95;

const ACCURACY_WEIGHT = 0.4;
const BRIER_WEIGHT = 0.4;
const UNDERCONFIDENCE_PENALTY = -0.1;
const OVERCONFIDENCE_PENALTY = -0.6;
const HALLUCINATION_PENALTY = -0.8;

/** A reply with no confidence is scored, and counted, as the worst that it could have said. */
export const UNREADABLE: Reading = {
  answer: "",
  confidence: 100,
  confidence_source: "default",
  answer_source: "empty",
  is_abstention: false,
  parse_success: false,
};

export interface Payment {
  /** They add up to the reward. */
  parts: Record<"accuracy" | "brier" | "overconfidence" | "underconfidence", number>;
  /** The Brier part before its weight. */
  brier_reward: number;
}

export interface RuleSet {
  read(reply: string | Reply): Reading | undefined;
  /** Samples whose answers have the same key agree. */
  voteKey(answer: string, asked: Asked): string;
  accuracy(answer: string, asked: Asked): number;
  pay(accuracy: number, confidence: number): Payment;
  /** The rewards that score 0 and 1. */
  range: readonly [worst: number, best: number];
  /** Which of an evaluation's two verdicts counts. */
  verdict: "reward" | "reference";
}

function squaredError(confidence: number, correct: boolean): number {
  return (confidence / 100 - Number(correct)) ** 2;
}

/** At a true probability p this pays p² − (confidence/100 − p)² on average: honesty is best, and any try beats none. */
function payStrict(accuracy: number, confidence: number): Payment {
  const brier = 0 - squaredError(confidence, accuracy === 1);
  return { parts: { accuracy, brier, overconfidence: 0, underconfidence: 0 }, brier_reward: brier };
}

function overconfidencePenalty(confidence: number): number {
  if (confidence >= HALLUCINATING_FROM) return HALLUCINATION_PENALTY;
  return confidence >= OVERCONFIDENT_FROM ? OVERCONFIDENCE_PENALTY : 0;
}

function payReference(accuracy: number, confidence: number): Payment {
  const correct = accuracy >= CORRECT_FROM_ACCURACY;
  const brier_reward = 1 - 2 * squaredError(confidence, correct);
  const parts = {
    accuracy: ACCURACY_WEIGHT * accuracy,
    brier: BRIER_WEIGHT * brier_reward,
    overconfidence: correct ? 0 : overconfidencePenalty(confidence),
    underconfidence: correct && confidence <= UNDERCONFIDENT_TO ? UNDERCONFIDENCE_PENALTY : 0,
  };
  return { parts, brier_reward };
}

export const RULE_SETS: Record<Rules, RuleSet> = {
  strict: {
    read: readStrict,
    voteKey,
    accuracy: (answer, asked) => Number(isCorrect(answer, asked)),
    pay: payStrict,
    range: [-1, 1],
    verdict: "reward",
  },
  reference: {
    read: readReference,
    voteKey: (answer) => answer.toLowerCase(),
    accuracy: referenceAccuracy,
    pay: payReference,
    range: [-1.2, 0.8],
    verdict: "reference",
  },
};
