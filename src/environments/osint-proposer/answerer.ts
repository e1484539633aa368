import type { Rules } from "../../core/environment.ts";
import { type Edge, edgeF1, type Graph } from "../osint/graph.ts";
import type { Payment } from "../osint/payment.ts";
import type { Truth } from "../osint/schema.ts";
import { RULE_SETS } from "./rules.ts";
import type { Options } from "./schema.ts";

export interface ScoredAnswer extends Payment {
  answer: string;
  edges: Edge[];
  right: boolean;
  edge_f1: number;
}

/** The answerer reward of one completion: a question answered in a single reply, with no tools. */
export function scoreAnswer(
  completion: unknown,
  graph: Graph,
  truth: Truth,
  rules: Rules,
  options: Options,
): ScoredAnswer {
  const ruleSet = RULE_SETS[rules];
  const reply = ruleSet.read(completion, "answerer");
  const edges = ruleSet.citedEdges(reply, truth);
  return {
    ...ruleSet.answerer(reply, edges, graph, truth, options),
    answer: reply.answer,
    edges,
    right: ruleSet.isRight(reply.answer, truth.answer, graph),
    edge_f1: edgeF1(edges, truth.support),
  };
}
