import type { Rules } from "../../core/environment.ts";
import { clamp, mean, sum } from "../../core/numbers.ts";
import type { Random } from "../../core/random.ts";
import { distinctEdges, type Edge, edgeF1, type Graph, toEdge } from "../osint/graph.ts";
import { hasOneWalk } from "../osint/paths.ts";
import { type Payment, pay } from "../osint/payment.ts";
import { scoreOf } from "../osint/rules.ts";
import type { Truth } from "../osint/schema.ts";
import { answerReward } from "../osint/shaping.ts";
import { meansAnswer, namesWhole, sameAnswer } from "../osint/words.ts";
import { readEdges, readTelemetry } from "./completion.ts";
import { canonicalEvidence, forkedContext, orderedContext, shuffledEvidence } from "./context.ts";
import type { Proposal } from "./proposal.ts";
import { type Reply, type Role, readFinalReply, readFirstDraft } from "./reading.ts";
import type { Options, Reason, Validation } from "./schema.ts";
import { carelessPassRate, MAX_WORKERS, scriptedAnswer } from "./scripted.ts";
import { checkedSwarm, finishRate, MAX_TEXT_SIGNAL, parallelism, type Swarm, textSignal } from "./swarm.ts";
import type { Checks } from "./validator.ts";

const PENALTIES: Record<Reason, number> = {
  missing_question_or_answer: 0.35,
  malformed_support_edges: 0.25,
  unseen_nodes_or_edges: 0.25,
  non_replayable_tool_calls: 0.25,
  non_unique_derivation_path: 0.2,
  answer_leakage: 0.3,
  duplicate_or_near_duplicate: 0.15,
  context_or_support_budget_overflow: 0.15,
};

const STRICT_INVALID = { base: -0.05, reasons: -0.6, unreal_support: -0.3, unparsable: -1 };
const REFERENCE_INVALID = { base: -0.1, min: -1.25, max: -0.02 };
/** A question is at the edge of an answerer's skill if its pass rate lies between these. */
const EDGE = { least: 0.2, most: 0.5 };
/** The share of its pay, and the score, that a valid task keeps at a hardness of 0. */
const OFF_EDGE_SHARE = 0.25;
const BEST_PRESSURE = 0.85;
const ANSWERER_HINT = 3;

/** A path of no world, so that a copy of the example is never a valid task. */
const SAMPLE_PATH = [
  ["sample_handle", "alias_of", "sample_person"],
  ["sample_person", "works_at", "sample_firm"],
].map(toEdge);

/** How often the judge answered a question rightly, and the same question without its first link. */
export interface Judgement {
  pass_rate: number;
  easier_pass_rate?: number;
}

export interface RuleSet extends Checks {
  read(completion: unknown, role: Role): Reply;
  /** Whether a question joins the history of the later rollouts of a batch. */
  carriesHistory: boolean;
  /** Whether the legacy pipeline pays for a task that the validator refuses. */
  legacySkipsValidator: boolean;
  proposerContext(graph: Graph, path: Edge[], random: Random): Edge[];
  /** What the prompt says of the reward. */
  advice: { chain: string; workers: string };
  examplePath(path: Edge[]): Edge[];
  /** Workers of a scripted completion that report links beside its path. */
  spareWorkers: number;
  swarm(claimed: Swarm, path: Edge[], options: Options): Swarm;
  scriptedPassRate(task: { graph: Graph; proposal: Proposal; path: Edge[]; evidence(): Edge[] }): number;
  /** Whether `hardness` heeds `easier_pass_rate`. */
  asksEasier: boolean;
  hardness(judgement: Judgement, hops: number): number;
  discount(payment: Payment, hardness: number): Payment;
  /** The score of a valid task, and what a hardness of 1 adds. */
  score: { valid: number; hard: number };
  pressure(report: Validation, options: Options): number;
  format(text: string): number;
  invalid(text: string, proposal: Proposal, report: Validation, graph: Graph): Payment;

  answererContext(graph: Graph, truth: Truth): Edge[];
  isRight(answer: string, truth: string, graph: Graph): boolean;
  citedEdges(reply: Reply, truth: Truth): Edge[];
  answerer(reply: Reply, edges: Edge[], graph: Graph, truth: Truth, options: Options): Payment;
}

function penaltyOf({ reasons }: Validation): number {
  return sum(reasons.map((reason) => PENALTIES[reason]));
}

/** Nothing here can be had by decoration: only fewer faults and real edges come nearer to 0. */
function nearness(_text: string, proposal: Proposal, report: Validation, graph: Graph): Payment {
  const { question, supporting_edges } = proposal;
  if (question === "" && supporting_edges.length === 0) return pay({ unparsable: STRICT_INVALID.unparsable });
  const real = mean(distinctEdges(supporting_edges).map((edge) => Number(graph.has(edge))));
  return pay({
    invalid: STRICT_INVALID.base,
    reasons: (STRICT_INVALID.reasons * penaltyOf(report)) / sum(Object.values(PENALTIES)),
    unreal_support: STRICT_INVALID.unreal_support * (1 - real),
  });
}

/**
 * A question of one link is a mere look-up, so it is never hard. One that the judge always misses
 * counts only as far as the judge can answer it without its first link.
 */
function edgeOfSkill({ pass_rate, easier_pass_rate = 0 }: Judgement, hops: number): number {
  if (hops < 2) return 0;
  if (pass_rate === 0) return easier_pass_rate;
  return Math.min(1, pass_rate / EDGE.least, (1 - pass_rate) / (1 - EDGE.most));
}

function discountOffEdge({ reward, breakdown }: Payment, hardness: number): Payment {
  const off_edge = 0 - Math.max(0, reward) * (1 - OFF_EDGE_SHARE) * (1 - hardness);
  return { reward: reward + off_edge, breakdown: { ...breakdown, off_edge } };
}

function partialCredit(text: string, proposal: Proposal, report: Validation): Payment {
  const { nodes, edges } = proposal.canonical_graph;
  const credit = sum([
    0.25 * Number(proposal.question !== ""),
    0.25 * Number(proposal.answer !== ""),
    Math.min(0.36, 0.12 * proposal.supporting_edges.length),
    Math.min(0.2, 0.05 * proposal.tool_trace.length),
    0.1 * Number(proposal.subagent_outputs.length > 0),
    0.12 * Number(nodes.length + edges.length > 0),
  ]);
  const { base, min, max } = REFERENCE_INVALID;
  const { reward, breakdown } = pay({
    credit,
    text_signal: textSignal(text),
    invalid: base,
    reasons: -penaltyOf(report),
  });
  return { reward: clamp(reward, min, max), breakdown };
}

function telemetryBonus({ object }: Reply): Record<string, number> {
  const claimed = readTelemetry(object.orchestrator);
  return {
    parallel: 0.15 * parallelism(claimed, ANSWERER_HINT),
    finish: 0.2 * finishRate(claimed),
    critical_steps: 0.05 / claimed.critical_steps,
    breadth: 0.04 * Math.tanh(claimed.breadth / 6),
    depth: -0.03 * Math.tanh(Math.max(0, claimed.depth - 1) / 4),
  };
}

const strict: RuleSet = {
  read: readFinalReply,
  leaks: namesWhole,
  isAmbiguous: (graph, path) => !hasOneWalk(graph, path),
  hasInventedContext: (graph, { canonical_graph: { nodes, edges } }) =>
    !nodes.every((node) => graph.nodes.has(node)) || !edges.every((edge) => graph.has(edge)),
  carriesHistory: false,
  legacySkipsValidator: false,
  proposerContext: forkedContext,
  advice: {
    chain: "A chain earns most if that model can only just follow it. One link is too easy.",
    workers:
      "Each confirms a different link of the chain, and names its src, relation and dst. Any other report costs most of the reward.",
  },
  examplePath: () => SAMPLE_PATH,
  spareWorkers: 0,
  swarm: (claimed, path, { parallelism_hint }) =>
    checkedSwarm(claimed, path, parallelism_hint || MAX_WORKERS),
  scriptedPassRate: ({ evidence, path }) => carelessPassRate(evidence(), path),
  asksEasier: true,
  hardness: edgeOfSkill,
  discount: discountOffEdge,
  score: { valid: OFF_EDGE_SHARE, hard: 1 - OFF_EDGE_SHARE },
  pressure: ({ context_edges }, { max_path_hops }) => context_edges / max_path_hops,
  format: () => 1,
  invalid: nearness,

  answererContext: shuffledEvidence,
  isRight: meansAnswer,
  citedEdges: ({ object }) => readEdges(object.supporting_edges, Infinity),
  answerer: ({ answer }, edges, graph, truth) =>
    pay(scoreOf(meansAnswer(answer, truth.answer, graph), edgeF1(edges, truth.support))),
};

const reference: RuleSet = {
  read: readFirstDraft,
  leaks: (question, answer) => question.includes(answer),
  isAmbiguous: () => false,
  hasInventedContext: () => false,
  carriesHistory: true,
  legacySkipsValidator: true,
  proposerContext: orderedContext,
  advice: {
    chain: "Longer chains earn more.",
    workers:
      "Give each worker a different link to check, and have it name that link's src, relation and dst.",
  },
  examplePath: (path) => (path.length > 0 ? path : SAMPLE_PATH),
  spareWorkers: 1,
  swarm: (claimed) => claimed,
  scriptedPassRate: ({ graph, proposal: { question, answer } }) =>
    Number(sameAnswer(scriptedAnswer(graph, question), answer)),
  asksEasier: false,
  hardness: ({ pass_rate }) => 1 - pass_rate,
  discount: (payment) => payment,
  score: { valid: 0.7, hard: 0.3 },
  pressure({ context_nodes, context_edges }, { max_context_nodes, max_context_edges }) {
    const used = Math.max(context_nodes / max_context_nodes, context_edges / max_context_edges);
    return Math.max(0, 1 - Math.abs(used - BEST_PRESSURE) / BEST_PRESSURE);
  },
  format: (text) => textSignal(text) / MAX_TEXT_SIGNAL,
  invalid: partialCredit,

  answererContext: canonicalEvidence,
  isRight: sameAnswer,
  citedEdges({ text, object }, { support }) {
    const listed = readEdges(object.supporting_edges, support.length);
    if (listed.length > 0) return listed;
    const lowered = text.toLowerCase();
    return support.filter(({ src, rel, dst }) =>
      [src, rel, dst].every((part) => lowered.includes(part.toLowerCase())),
    );
  },
  answerer(reply, edges, graph, truth, { pipeline }) {
    const { reward } = answerReward(graph, truth, { answer: reply.answer, edges, log: "", step: 1 });
    return pay({ answer_reward: reward, ...(pipeline === "swarm_v2" && telemetryBonus(reply)) });
  },
};

export const RULE_SETS: Record<Rules, RuleSet> = { strict, reference };
