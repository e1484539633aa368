import type { Rules } from "../../core/environment.ts";
import { type Edge, edgeF1, type Graph } from "../osint/graph.ts";
import type { Payment } from "../osint/payment.ts";
import type { Truth } from "../osint/schema.ts";
import { shortEvidence } from "./context.ts";
import { type Reply, type Role, withLinkLines } from "./reading.ts";
import { RULE_SETS } from "./rules.ts";
import type { Answering, Options } from "./schema.ts";

export interface ScoredAnswer extends Payment {
  answer: string;
  edges: Edge[];
  right: boolean;
  edge_f1: number;
}

export function readReply(completion: unknown, role: Role, rules: Rules, { style }: Options): Reply {
  const reply = RULE_SETS[rules].read(completion, role);
  return style === "short" ? withLinkLines(reply) : reply;
}

/** What an answerer is shown. A judge is shown the same. */
export function answering(graph: Graph, truth: Truth, rules: Rules, { style }: Options): Answering {
  const { question } = truth;
  if (style === "short") return { role: "answerer", context: shortEvidence(graph, truth), question, style };
  return { role: "answerer", context: RULE_SETS[rules].answererContext(graph, truth), question };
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
  const reply = readReply(completion, "answerer", rules, options);
  const edges = ruleSet.citedEdges(reply, truth);
  return {
    ...ruleSet.answerer(reply, edges, graph, truth, options),
    answer: reply.answer,
    edges,
    right: ruleSet.isRight(reply.answer, truth.answer, graph),
    edge_f1: edgeF1(edges, truth.support),
  };
}
