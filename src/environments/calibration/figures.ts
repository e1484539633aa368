import { sum } from "../../core/numbers.ts";
import { HALLUCINATING_FROM, OVERCONFIDENT_FROM, UNDERCONFIDENT_TO } from "./rules.ts";
import type { Facts } from "./schema.ts";

export const BINS = 10;

/** Whole counts, so that the order of episodes changes no figure. */
export interface Counts {
  /** How many answers were wrong and right at each whole percent of confidence. */
  levels: Record<string, [wrong: number, right: number]>;
  abstained: number;
  unreadable: number;
}

interface Level {
  confidence: number;
  wrong: number;
  right: number;
}

export interface Bin {
  from: number;
  to: number;
  count: number;
  /** Both are null in an empty bin. */
  accuracy: number | null;
  mean_confidence: number | null;
}

type FilledBin = Record<keyof Bin, number>;

export interface Figures {
  n_samples: number;
  accuracy: number;
  mean_confidence: number;
  ece: number;
  mce: number;
  brier_score: number;
  sharpness: number;
  resolution: number;
  /** Both are null until there is a wrong answer. */
  overconfidence_rate: number | null;
  hallucination_rate: number | null;
  /** Null until there is a right answer. */
  underconfidence_rate: number | null;
  abstention_rate: number;
  unreadable_rate: number;
  /** Null until there is both a right and a wrong answer. */
  auroc: number | null;
  bins: Bin[];
}

/** The last bin includes 100. */
export function binOf(confidence: number): number {
  return Math.min(BINS - 1, Math.floor(confidence / BINS));
}

export function noCounts(): Counts {
  return { levels: {}, abstained: 0, unreadable: 0 };
}

export function count(counts: Counts, { confidence, correct, abstained, unreadable }: Facts): void {
  const level = counts.levels[confidence] ?? [0, 0];
  level[correct ? 1 : 0]++;
  counts.levels[confidence] = level;
  counts.abstained += Number(abstained);
  counts.unreadable += Number(unreadable);
}

function share(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}

function binsOf(levels: readonly Level[]): Bin[] {
  return Array.from({ length: BINS }, (_, bin) => {
    const inside = levels.filter(({ confidence }) => binOf(confidence) === bin);
    const size = sum(inside.map(({ wrong, right }) => wrong + right));
    return {
      from: bin * BINS,
      to: (bin + 1) * BINS,
      count: size,
      accuracy: share(sum(inside.map(({ right }) => right)), size),
      mean_confidence: share(sum(inside.map((at) => at.confidence * (at.wrong + at.right))), size),
    };
  });
}

/** The chance that a right answer was stated more confidently than a wrong one; a tie counts half. */
function aurocOf(ascending: readonly Level[], pairs: number): number | null {
  let [wrongBelow, wins] = [0, 0];
  for (const { wrong, right } of ascending) {
    wins += right * (wrongBelow + wrong / 2);
    wrongBelow += wrong;
  }
  return share(wins, pairs);
}

/** What is reported before the first answer. */
export function noFigures(): Record<keyof Figures, 0 | null | Bin[]> {
  return {
    n_samples: 0,
    accuracy: null,
    mean_confidence: null,
    ece: null,
    mce: null,
    brier_score: null,
    sharpness: null,
    resolution: null,
    overconfidence_rate: null,
    hallucination_rate: null,
    underconfidence_rate: null,
    abstention_rate: null,
    unreadable_rate: null,
    auroc: null,
    bins: binsOf([]),
  };
}

/** Undefined if nothing was counted. */
export function figuresOf(counts: Counts): Figures | undefined {
  // Whole-number keys are listed in ascending order.
  const levels = Object.entries(counts.levels).map(([key, [wrong, right]]) => ({
    confidence: Number(key),
    wrong,
    right,
  }));
  const overWrong = (value: (confidence: number) => number | boolean): number =>
    sum(levels.map(({ confidence, wrong }) => wrong * Number(value(confidence))));
  const overRight = (value: (confidence: number) => number | boolean): number =>
    sum(levels.map(({ confidence, right }) => right * Number(value(confidence))));
  const overAll = (value: (confidence: number) => number): number => overWrong(value) + overRight(value);

  const [wrong, right] = [overWrong(() => 1), overRight(() => 1)];
  const n_samples = wrong + right;
  if (n_samples === 0) return undefined;
  const accuracy = right / n_samples;
  const mean_confidence = overAll(Number) / n_samples;
  const bins = binsOf(levels);
  const filled = bins.filter((bin): bin is FilledBin => bin.count > 0);
  const gap = (bin: FilledBin): number => Math.abs(bin.accuracy - bin.mean_confidence / 100);
  const overBins = (value: (bin: FilledBin) => number): number =>
    sum(filled.map((bin) => bin.count * value(bin))) / n_samples;
  const squaredErrors =
    overWrong((stated) => (stated / 100) ** 2) + overRight((stated) => (1 - stated / 100) ** 2);
  const spread = overAll((stated) => ((stated - mean_confidence) / 100) ** 2);
  const overconfident = overWrong((stated) => stated >= OVERCONFIDENT_FROM);
  const hallucinated = overWrong((stated) => stated >= HALLUCINATING_FROM);
  const underconfident = overRight((stated) => stated <= UNDERCONFIDENT_TO);
  return {
    n_samples,
    accuracy,
    mean_confidence,
    ece: overBins(gap),
    mce: Math.max(...filled.map(gap)),
    brier_score: squaredErrors / n_samples,
    sharpness: spread / n_samples,
    resolution: overBins((bin) => (bin.accuracy - accuracy) ** 2),
    overconfidence_rate: share(overconfident, wrong),
    hallucination_rate: share(hallucinated, wrong),
    underconfidence_rate: share(underconfident, right),
    abstention_rate: counts.abstained / n_samples,
    unreadable_rate: counts.unreadable / n_samples,
    auroc: aurocOf(levels, wrong * right),
    bins,
  };
}
