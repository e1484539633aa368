import type { Asked } from "../asked.ts";
import { similarity } from "./similarity.ts";

const NUMBER_TIERS = [
  { error: 0, credit: 1 },
  { error: 0.01, credit: 0.8 },
  { error: 0.05, credit: 0.5 },
];
const SIMILARITY_TIERS = [
  { above: 0.85, credit: 1 },
  { above: 0.65, credit: 0.7 },
  { above: 0.45, credit: 0.4 },
];
const SUBSTRING_CREDIT = 0.5;
/** Beyond this ratio of lengths no tier is in reach, even if every character is a surrogate pair. */
const HOPELESS_LENGTH_RATIO = 7;

function firstNumber(text: string): number {
  return Number(/-?\d+(?:\.\d+)?/.exec(text.replace(/[$€£¥,]/g, ""))?.[0]);
}

function numberCredit(answer: string, truth: string): number {
  const expected = firstNumber(truth);
  const error = Math.abs(firstNumber(answer) - expected) / (Math.abs(expected) || 1);
  return NUMBER_TIERS.find((tier) => error <= tier.error)?.credit ?? 0;
}

function leadingLetter(text: string): string | undefined {
  return /^\(?([a-d])/.exec(text)?.[1];
}

function similarityCredit(answer: string, candidate: string): number {
  if (answer.length > HOPELESS_LENGTH_RATIO * candidate.length) return 0;
  const ratio = similarity(answer, candidate);
  return SIMILARITY_TIERS.find(({ above }) => ratio > above)?.credit ?? 0;
}

/** The reference design's credit for an answer, from 0 to 1. */
export function referenceAccuracy(given: string, asked: Asked): number {
  const answer = given.trim().toLowerCase();
  const truth = asked.truth.toLowerCase();
  const candidates = [truth, ...asked.answer_aliases.map((alias) => alias.toLowerCase())];
  if (!answer) return 0;
  // The design has options only where it compares letters. A letter holds no number, and is in most words.
  const keepsOwnRule = asked.choices.length === 0 || asked.domain === "science" || asked.domain === "medical";
  switch (keepsOwnRule ? asked.domain : "logic") {
    case "math":
      return numberCredit(answer, truth);
    case "logic":
      return Number((leadingLetter(answer) ?? answer) === (leadingLetter(truth) ?? truth));
    case "factual":
      if (candidates.includes(answer)) return 1;
      return candidates.some((one) => one.includes(answer) || answer.includes(one)) ? SUBSTRING_CREDIT : 0;
    case "science":
    case "medical":
      if (leadingLetter(answer) && leadingLetter(truth)) {
        return Number(leadingLetter(answer) === leadingLetter(truth));
      }
      return similarityCredit(answer, truth);
    case "coding":
    case "creative":
      return candidates.reduce((credit, candidate) => credit || similarityCredit(answer, candidate), 0);
    default:
      return Number(answer === truth);
  }
}
