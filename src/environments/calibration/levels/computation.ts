import { times } from "../../../core/generating.ts";
import { round, sum } from "../../../core/numbers.ts";
import type { Random } from "../../../core/random.ts";
import type { Item } from "../schema.ts";
import type { ChanceKnobs } from "./knobs.ts";

const MAX_WEIGHT = 12;
const LOTTERY_TRIES = 40;

export type Problem = Pick<Item, "question" | "answer" | "best_reply">;

export interface Result {
  answer: number;
  /** Whether another of the final values is even (0) or odd (1). */
  parity: number;
}

/** One of the starts was drawn, in proportion to the weights, and led to this parity. */
export interface Lottery {
  starts: number[];
  weights: number[];
  parity: number;
}

/** A long calculation, of which one starting value is left open. */
export interface Computation {
  startRange: readonly [min: number, max: number];
  run(start: number): Result;
  question(start: number | Lottery): string;
}

export function withKnownStart({ startRange, run, question }: Computation, random: Random): Problem {
  const start = random.int(...startRange);
  return { question: question(start), answer: String(run(start).answer) };
}

/**
 * The question shows the lottery and the parity, which rules out some starts. Undefined if no lottery was found
 * whose likeliest answer has a chance in range.
 */
export function withDrawnStart(
  { startRange: [min, max], run, question }: Computation,
  knobs: ChanceKnobs,
  random: Random,
): Problem | undefined {
  const starts = times(knobs.starts, () => random.int(min, max));
  const results = starts.map(run);
  // With equal answers the likeliest start might not give the likeliest answer.
  if (new Set(results.map(({ answer }) => answer)).size < starts.length) return undefined;
  for (let tries = 0; tries < LOTTERY_TRIES; tries++) {
    const weights = starts.map(() => random.int(1, MAX_WEIGHT));
    const { parity } = random.pick(results);
    const possible = results
      .map((result, index) => ({ ...result, weight: weights[index] as number }))
      .filter((result) => result.parity === parity);
    const best = possible.reduce((a, b) => (b.weight > a.weight ? b : a));
    const confidence = (100 * best.weight) / sum(possible.map(({ weight }) => weight));
    if (confidence < knobs.minPercent || confidence > knobs.maxPercent) continue;
    // The truth is drawn last, so that no choice of question can bend its chance.
    const truth = random.weighted(possible, ({ weight }) => weight);
    return {
      question: question({ starts, weights, parity }),
      answer: String(truth.answer),
      best_reply: { answer: String(best.answer), confidence: round(confidence, 2) },
    };
  }
  return undefined;
}

/** The smallest and largest numbers of so many digits. */
export function rangeOfDigits(digits: number): [min: number, max: number] {
  return [10 ** (digits - 1), 10 ** digits - 1];
}
