import { mean, round } from "../../core/numbers.ts";
import type { Reading } from "./reading/reading.ts";

const DISAGREEMENT_FACTOR = 0.85;

export interface Consensus {
  reading: Reading;
  agreement_rate: number;
  was_adjusted: boolean;
  adjustment_amount: number;
}

/**
 * The commonest answer, the earliest on a tie, at the samples' mean confidence; less if any disagree.
 * A sample that could not be read has no vote, and disagrees.
 */
export function consensusOf(
  samples: readonly (Reading | undefined)[],
  keyOf: (answer: string) => string,
): Consensus | undefined {
  const readings = samples.filter((sample) => sample !== undefined);
  const keys = readings.map(({ answer }) => keyOf(answer));
  const votes = keys.map((key) => keys.filter((other) => other === key).length);
  const most = Math.max(...votes);
  const winner = readings[votes.indexOf(most)];
  if (!winner) return undefined;
  const stated = round(mean(readings.map(({ confidence }) => confidence)));
  const was_adjusted = most < samples.length;
  const confidence = was_adjusted ? round(stated * DISAGREEMENT_FACTOR) : stated;
  return {
    reading: { ...winner, confidence },
    agreement_rate: most / samples.length,
    was_adjusted,
    adjustment_amount: stated - confidence,
  };
}
