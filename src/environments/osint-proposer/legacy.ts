import { clamp, mean } from "../../core/numbers.ts";
import { nodesOf } from "../osint/graph.ts";
import { type Payment, pay } from "../osint/payment.ts";
import { wordOverlap } from "./novelty.ts";
import type { Proposal } from "./proposal.ts";
import type { Bench } from "./validator.ts";

const HARDNESS = { missed: 1, answered: -0.4, unparsed: -1 };
const LEGACY_RANGE = [-2, 1.2] as const;

function consistencyOf({ question, answer, supporting_edges }: Proposal, { graph }: Bench): number {
  const real = mean(supporting_edges.map((edge) => Number(graph.has(edge))));
  const isNode = graph.nodes.has(answer) || nodesOf(supporting_edges).includes(answer);
  const namesNode = [...graph.nodes.keys()].some((id) => question.includes(id));
  return 0.45 * real + 0.3 * Number(isNode) + 0.25 * Number(namesNode);
}

/** The older pipeline's generator reward, which asks nothing of the validator. */
export function legacyReward(proposal: Proposal, bench: Bench, judged: number): Payment {
  const { question, answer, is_valid, support_rows } = proposal;
  const { options, seen } = bench;
  const withinBudget = support_rows <= options.max_support_edges;
  const validity = 0.4 * Number(question !== "") + 0.4 * Number(answer !== "") + 0.2 * Number(withinBudget);
  const hardness = judged * HARDNESS.missed + (1 - judged) * HARDNESS.answered;
  const { reward, breakdown } = pay({
    validity: options.validity_weight * validity,
    hardness: options.hardness_weight * (is_valid ? hardness : HARDNESS.unparsed),
    diversity: options.diversity_weight * (question === "" ? 0 : 1 - wordOverlap(question, seen)),
    consistency: options.consistency_weight * (is_valid ? consistencyOf(proposal, bench) : 0),
  });
  return { reward: clamp(reward, ...LEGACY_RANGE), breakdown };
}
