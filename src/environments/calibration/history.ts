import { mean, round, sum } from "../../core/numbers.ts";
import { BINS, binOf } from "./figures.ts";
import { DOMAINS, type Facts, type Observation } from "./schema.ts";

const WINDOW = 100;
const NEUTRAL_CONFIDENCE = 50;
const UNSEEN_ECE = 1;
const UNSEEN_DOMAIN_ECE = 0.5;
const DECIMALS = 6;

/** The latest confidences, oldest first. A wrong answer's is stored as −1 − confidence, to keep this small. */
export type Recent = number[];

/** For each bin, the sum of 100 × outcome − confidence. That is all that ECE needs. */
type Gaps = number[];

export interface History {
  recent: Recent;
  domains: Partial<Record<Facts["domain"], { count: number; gaps: Gaps }>>;
}

type Running = Pick<
  Observation,
  "running_ece" | "running_accuracy" | "running_mean_confidence" | "domain_ece"
>;
type Stated = Pick<Facts, "confidence" | "correct">;

function gapsAfter(answers: readonly Stated[], before: Gaps = Array(BINS).fill(0)): Gaps {
  const gaps = [...before];
  for (const { confidence, correct } of answers) {
    const bin = binOf(confidence);
    gaps[bin] = (gaps[bin] as number) + 100 * Number(correct) - confidence;
  }
  return gaps;
}

function eceOf(gaps: Gaps, count: number): number {
  return round(sum(gaps.map(Math.abs)) / (100 * count), DECIMALS);
}

function unpack(recent: Recent): Stated[] {
  return recent.map((packed) => ({ confidence: packed < 0 ? -1 - packed : packed, correct: packed >= 0 }));
}

export function recentAfter(recent: Recent, { confidence, correct }: Stated): Recent {
  return [...recent.slice(1 - WINDOW), correct ? confidence : -1 - confidence];
}

export function recentEce(recent: Recent): number {
  return recent.length === 0 ? UNSEEN_ECE : eceOf(gapsAfter(unpack(recent)), recent.length);
}

export function noHistory(): History {
  return { recent: [], domains: {} };
}

export function historyAfter({ recent, domains }: History, facts: Facts): History {
  const before = domains[facts.domain];
  const after = { count: (before?.count ?? 0) + 1, gaps: gapsAfter([facts], before?.gaps) };
  return { recent: recentAfter(recent, facts), domains: { ...domains, [facts.domain]: after } };
}

export function runningFigures({ recent, domains }: History): Running {
  const answers = unpack(recent);
  const confidences = answers.map(({ confidence }) => confidence);
  return {
    running_ece: recentEce(recent),
    running_accuracy: round(mean(answers.map(({ correct }) => Number(correct))), DECIMALS),
    running_mean_confidence: answers.length > 0 ? round(mean(confidences), DECIMALS) : NEUTRAL_CONFIDENCE,
    domain_ece: DOMAINS.map((domain) => {
      const seen = domains[domain];
      return seen ? eceOf(seen.gaps, seen.count) : UNSEEN_DOMAIN_ECE;
    }),
  };
}
