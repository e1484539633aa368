import type { Rules } from "../../core/environment.ts";
import { edgeF1, type Graph } from "../osint/graph.ts";
import type { Payment } from "../osint/payment.ts";
import type { Truth } from "../osint/schema.ts";
import { Blobs } from "./blobs.ts";
import { decodeCompletion, extractAnswer } from "./completion.ts";
import { RULE_SETS } from "./rules.ts";
import type { Options } from "./schema.ts";

export interface ScoredAnswer extends Payment {
  answer: string;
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
  const text = decodeCompletion(completion);
  const blobs = new Blobs(text);
  const reply = { text, answer: extractAnswer(text, blobs), blob: blobs.first() ?? {} };
  const edges = ruleSet.citedEdges(reply, truth);
  return {
    ...ruleSet.answerer(reply, edges, graph, truth, options),
    answer: reply.answer,
    right: ruleSet.isRight(reply.answer, truth.answer, graph),
    edge_f1: edgeF1(edges, truth.support),
  };
}
