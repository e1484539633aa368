import type { Outcome, Rules, Statistics } from "../../core/environment.ts";
import type { JsonObject } from "../../core/json.ts";
import { round } from "../../core/numbers.ts";
import { FIRST_PHASE, type Progress, progressAfter } from "./curriculum.ts";
import { type Counts, count, type Figures, figuresOf, noCounts, noFigures } from "./figures.ts";
import { type Recent, recentAfter, recentEce } from "./history.ts";
import { RULE_SETS } from "./rules.ts";
import { DOMAINS, type Facts, type Options, OTHER_DOMAIN } from "./schema.ts";
import { evaluationOf } from "./tasks.ts";

/** Rewards are summed as whole millionths, so that their order cannot change the sum. */
const REWARD_UNITS = 1e6;
const DECIMALS = 4;
const CONFIDENCE_DECIMALS = 2;
const FINGERPRINT_DECIMALS = 3;

interface Tally {
  episodes: number;
  reward_units: number;
  overall: Counts;
  domains: Partial<Record<Facts["domain"], Counts>>;
  /** The task and rules of every episode so far; null if there is none, or they differ. */
  setting: { task_id: string; rules: Rules } | null;
  recent: Recent;
  progress: Progress;
}

type ByDomain = Map<string, Figures>;

function rounded(figures: object): JsonObject {
  return Object.fromEntries(
    Object.entries(figures).map(([name, value]) => {
      if (Array.isArray(value)) return [name, value.map(rounded)];
      const decimals = name === "mean_confidence" ? CONFIDENCE_DECIMALS : DECIMALS;
      return [name, typeof value === "number" ? round(value, decimals) : value];
    }),
  );
}

/** A domain that was never asked about is null, and so cannot look perfect. */
function fingerprint(overall: Figures | undefined, domains: ByDomain): JsonObject {
  const each = (value: (figures: Figures) => number): JsonObject =>
    Object.fromEntries(
      DOMAINS.map((domain) => {
        const figures = domains.get(domain);
        return [domain, figures ? round(value(figures), FINGERPRINT_DECIMALS) : null];
      }),
    );
  return {
    domain_scores: each(({ ece }) => 1 - ece),
    domain_ece: each(({ ece }) => ece),
    domain_accuracy: each(({ accuracy }) => accuracy),
    overall_ece: overall ? round(overall.ece, FINGERPRINT_DECIMALS) : null,
  };
}

function evaluate(tally: Tally, overall: Figures, domains: ByDomain): JsonObject | null {
  const evaluation = evaluationOf(tally.setting?.task_id);
  if (!tally.setting || !evaluation) return null;
  const { threshold } = evaluation;
  const meanReward = tally.reward_units / REWARD_UNITS / tally.episodes;
  const verdicts = {
    reward: { score: Math.max(0, meanReward), passed: meanReward >= threshold },
    reference: evaluation.referenceVerdict(overall, [...domains.values()]),
  };
  const { score, passed } = verdicts[RULE_SETS[tally.setting.rules].verdict];
  const complete = tally.episodes >= evaluation.episodes;
  return {
    ...tally.setting,
    score: round(score, 6),
    passed: complete && passed,
    complete,
    threshold,
    reference_score: round(verdicts.reference.score, 6),
    reference_passed: complete && verdicts.reference.passed,
  };
}

function add(tally: Tally, { task_id, rules, facts, return: reward }: Outcome<Facts>): Tally {
  const isSame = tally.setting?.task_id === task_id && tally.setting.rules === rules;
  tally.setting = isSame || tally.episodes === 0 ? { task_id, rules } : null;
  tally.episodes++;
  tally.reward_units += Math.round(reward * REWARD_UNITS);
  const inDomain = tally.domains[facts.domain] ?? noCounts();
  tally.domains[facts.domain] = inDomain;
  count(inDomain, facts);
  count(tally.overall, facts);
  tally.recent = recentAfter(tally.recent, facts);
  tally.progress = progressAfter(tally.progress, tally.episodes, () => recentEce(tally.recent));
  return tally;
}

function report(tally: Tally): JsonObject {
  const overall = figuresOf(tally.overall);
  const domains: ByDomain = new Map();
  for (const domain of [...DOMAINS, OTHER_DOMAIN] as const) {
    const figures = figuresOf(tally.domains[domain] ?? noCounts());
    if (figures) domains.set(domain, figures);
  }
  return {
    ...rounded(overall ?? noFigures()),
    by_domain: Object.fromEntries([...domains].map(([domain, figures]) => [domain, rounded(figures)])),
    fingerprint: fingerprint(overall, domains),
    phase: tally.progress.phase,
    evaluation: overall ? evaluate(tally, overall, domains) : null,
  };
}

export const statistics: Statistics<Facts, Tally, Options> = {
  empty: () => ({
    episodes: 0,
    reward_units: 0,
    overall: noCounts(),
    domains: {},
    setting: null,
    recent: [],
    progress: { phase: FIRST_PHASE, since: 0 },
  }),
  add,
  report,
  plan(tally, { ordinal, task_id }) {
    const evaluation = evaluationOf(task_id);
    return evaluation ? (evaluation.plan?.(ordinal) ?? {}) : { phase: tally.progress.phase };
  },
};
