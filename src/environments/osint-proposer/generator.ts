import type { Rules } from "../../core/environment.ts";
import { clamp } from "../../core/numbers.ts";
import { type Payment, pay } from "../osint/payment.ts";
import { readReply } from "./answerer.ts";
import { judgeLocally } from "./judge.ts";
import { legacyReward } from "./legacy.ts";
import { type Proposal, proposalOf } from "./proposal.ts";
import { type Judgement, RULE_SETS } from "./rules.ts";
import type { Trainer, Validation } from "./schema.ts";
import { finishRate, parallelism, workerDiversity } from "./swarm.ts";
import { type Bench, validate } from "./validator.ts";

const CONSISTENCY = { pressure: 0.55, parallel: 0.25, finish: 0.2 };
const RANGE = [-1.8, 1.2] as const;

/** The unweighted terms of a valid task, each from 0 to 1. */
export interface Terms {
  hardness: number;
  diversity: number;
  context_pressure: number;
  parallel: number;
  finish: number;
}

export interface CheckedProposal {
  text: string;
  proposal: Proposal;
  validation: Validation;
}

export interface ScoredProposal extends CheckedProposal, Payment {
  /** From 0 to 1. It is 0 for a task that is not valid, or is padded. */
  hardness: number;
  terms?: Terms;
}

/** Reads a completion, and replays its task against the graph. */
export function checkProposal(completion: unknown, bench: Bench, rules: Rules): CheckedProposal {
  const reply = readReply(completion, "proposer", rules, bench.options);
  const proposal = proposalOf(reply, bench.options.max_support_edges);
  return { text: reply.text, proposal, validation: validate(proposal, bench, RULE_SETS[rules]) };
}

function weigh(terms: Terms, format: number, { options }: Bench): Payment {
  const consistency =
    CONSISTENCY.pressure * terms.context_pressure +
    CONSISTENCY.parallel * terms.parallel +
    CONSISTENCY.finish * terms.finish;
  const { reward, breakdown } = pay({
    validity: options.validity_weight,
    hardness: options.hardness_weight * terms.hardness,
    diversity: options.diversity_weight * terms.diversity,
    consistency: options.consistency_weight * consistency,
    format: options.format_weight * format,
  });
  return { reward: clamp(reward, ...RANGE), breakdown };
}

/** `judge` is called only if the reward depends on it. */
export function payProposal(
  checked: CheckedProposal,
  bench: Bench,
  rules: Rules,
  judge: () => Judgement,
): ScoredProposal {
  const { graph, options } = bench;
  const { text, proposal, validation } = checked;
  const ruleSet = RULE_SETS[rules];
  const isLegacy = options.pipeline === "legacy";
  if (!validation.is_valid && !(isLegacy && ruleSet.legacySkipsValidator)) {
    return { ...checked, hardness: 0, ...ruleSet.invalid(text, proposal, validation, graph) };
  }
  const path = validation.replayed_edges;
  const claimed = { workers: proposal.subagent_outputs, telemetry: proposal.orchestrator };
  const { workers, telemetry, isPadded } = ruleSet.swarm(claimed, path, options);
  const hardness = isPadded ? 0 : ruleSet.hardness(judge(), path.length);
  if (isLegacy) {
    const payment = ruleSet.discount(legacyReward(proposal, bench, hardness), hardness);
    return { ...checked, hardness: validation.is_valid ? hardness : 0, ...payment };
  }
  const terms = {
    hardness,
    diversity: workerDiversity(workers),
    context_pressure: ruleSet.pressure(validation, options),
    parallel: parallelism(telemetry, options.parallelism_hint),
    finish: finishRate(telemetry),
  };
  const payment = ruleSet.discount(weigh(terms, ruleSet.format(text), bench), hardness);
  return { ...checked, hardness, terms, ...payment };
}

/** The generator reward of one completion. `judge` is an answerer's answer or replies; without it, a script judges. */
export function scoreProposal(
  completion: unknown,
  bench: Bench,
  rules: Rules,
  judge: Trainer = {},
): ScoredProposal {
  const checked = checkProposal(completion, bench, rules);
  return payProposal(checked, bench, rules, () =>
    judgeLocally(checked.proposal, checked.validation.replayed_edges, bench, rules, judge),
  );
}
