import type { Rules } from "../../core/environment.ts";
import { clamp } from "../../core/numbers.ts";
import { type Payment, pay } from "../osint/payment.ts";
import { legacyReward } from "./legacy.ts";
import { type Proposal, proposalOf } from "./proposal.ts";
import { RULE_SETS } from "./rules.ts";
import type { Validation } from "./schema.ts";
import { scriptedAnswer } from "./scripted.ts";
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

export interface ScoredProposal extends Payment {
  proposal: Proposal;
  validation: Validation;
  /** The judge missed the answer. */
  missed: boolean;
  terms?: Terms;
}

/** The generator reward of one completion. Without `judgeAnswer`, the scripted answerer is the judge. */
export function scoreProposal(
  completion: unknown,
  bench: Bench,
  rules: Rules,
  judgeAnswer?: string,
): ScoredProposal {
  const { graph, options } = bench;
  const ruleSet = RULE_SETS[rules];
  const reply = ruleSet.read(completion, "proposer");
  const { text } = reply;
  const proposal = proposalOf(reply, options.max_support_edges);
  const validation = validate(proposal, bench, ruleSet);
  const missed = !ruleSet.isRight(
    judgeAnswer ?? scriptedAnswer(graph, proposal.question),
    proposal.answer,
    graph,
  );
  const read = { proposal, validation, missed };
  if (options.pipeline === "legacy" && (validation.is_valid || ruleSet.legacySkipsValidator)) {
    return { ...read, ...legacyReward(proposal, bench, missed) };
  }
  if (!validation.is_valid) return { ...read, ...ruleSet.invalid(text, proposal, validation, graph) };

  const claimed = { workers: proposal.subagent_outputs, telemetry: proposal.orchestrator };
  const { workers, telemetry } = ruleSet.swarm(claimed, bench);
  const terms = {
    hardness: Number(missed),
    diversity: workerDiversity(workers),
    context_pressure: ruleSet.pressure(validation, options),
    parallel: parallelism(telemetry, options.parallelism_hint),
    finish: finishRate(telemetry),
  };
  const consistency =
    CONSISTENCY.pressure * terms.context_pressure +
    CONSISTENCY.parallel * terms.parallel +
    CONSISTENCY.finish * terms.finish;
  const { reward, breakdown } = pay({
    validity: options.validity_weight,
    hardness: options.hardness_weight * terms.hardness,
    diversity: options.diversity_weight * terms.diversity,
    consistency: options.consistency_weight * consistency,
    format: options.format_weight * ruleSet.format(text),
  });
  return { ...read, terms, reward: clamp(reward, ...RANGE), breakdown };
}
