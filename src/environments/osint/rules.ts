import type { Rules } from "../../core/environment.ts";
import { type Edge, edgeF1, type Graph, nodesOf } from "./graph.ts";
import { type Payment, pay } from "./payment.ts";
import type { Options, Truth } from "./schema.ts";
import { answerReward, edgeReward, recallOf, type Submission } from "./shaping.ts";
import type { SharedContext } from "./tools.ts";
import { hasSameWords, meansAnswer, sameAnswer } from "./words.ts";

/** The score under both rule sets, and the default of what strict rules pay. */
const SCORE = { answer: 0.7, edges: 0.3 };
const WASTED_STEP_FACTOR = 2;
/** A dossier's whole budget costs this many times `step_cost`: by default, less than one right edge earns. */
const DOSSIER_BUDGET_COST = 2;

const NEW_CALL = 0.05;
const REPEATED_CALL = -0.2;
const FAILED_CALL = -0.25;
const CALL_RECALL = 0.08;
const DUPLICATE_EDGE = -0.15;
const OUT_OF_STEPS = -0.3;

export interface Scene {
  graph: Graph;
  truth: Truth;
  options: Options;
}

export interface RuleSet {
  grader: string;
  paysEdgesAtEnd: boolean;
  isRight(answer: string, truth: string, graph: Graph): boolean;
  sharedContext(scene: Scene): SharedContext;
  /** A tool call; text that cannot be read counts as a failed one. */
  call(scene: Scene, call: { repeated: boolean; failed: boolean; output(): string }): Payment;
  edge(scene: Scene, added: { edge: Edge; repeated: boolean; earlier: Edge[]; step: number }): Payment;
  answer(scene: Scene, submission: Omit<Submission, "log"> & { log(): string }): Payment;
  /** The end of an episode with no answer, `unused` steps before its limit. */
  timeout(scene: Scene, edges: Edge[], unused: number): Payment;
}

export function scoreOf(right: boolean, f1: number): { answer: number; edges: number } {
  return { answer: right ? SCORE.answer : 0, edges: SCORE.edges * f1 };
}

function stepCost({ options }: Scene, wasted: boolean): number {
  return -options.step_cost * (wasted ? WASTED_STEP_FACTOR : 1);
}

function strictRules(isRight: RuleSet["isRight"]): RuleSet {
  return {
    grader: "answer_and_edge_f1",
    paysEdgesAtEnd: true,
    isRight,
    // A directory of every node and no edge: it is the same whatever the question.
    sharedContext: ({ graph }) => ({ nodes: [...graph.nodes.keys()], edges: [] }),
    call: (scene, { repeated, failed }) => pay({ step_cost: stepCost(scene, repeated || failed) }),
    edge: (scene, { repeated }) => pay({ step_cost: stepCost(scene, repeated) }),
    answer: (scene, { answer, edges }) =>
      pay({
        step_cost: stepCost(scene, false),
        answer: isRight(answer, scene.truth.answer, scene.graph) ? scene.options.answer_weight : 0,
        edges: scene.options.edge_weight * edgeF1(edges, scene.truth.support),
      }),
    timeout: (scene, edges, unused) =>
      pay({
        unused_steps: unused * stepCost(scene, true),
        edges: scene.options.edge_weight * edgeF1(edges, scene.truth.support),
      }),
  };
}

const reference: RuleSet = {
  grader: "shaped_edges_and_answer",
  paysEdgesAtEnd: false,
  isRight: sameAnswer,
  sharedContext: ({ truth }) => ({ nodes: nodesOf(truth.canonical), edges: truth.canonical }),
  call: ({ truth }, { repeated, failed, output }) =>
    pay({
      tool_novelty: repeated ? REPEATED_CALL : NEW_CALL,
      tool_error: failed ? FAILED_CALL : 0,
      tool_recall: CALL_RECALL * recallOf(truth, output()),
    }),
  edge: ({ graph, truth }, { edge, repeated, earlier, step }) =>
    repeated ? pay({ duplicate_edge: DUPLICATE_EDGE }) : edgeReward(graph, truth, edge, earlier, step),
  answer: ({ graph, truth }, submission) =>
    answerReward(graph, truth, { ...submission, log: submission.log() }),
  timeout: () => pay({ out_of_steps: OUT_OF_STEPS }),
};

export const RULE_SETS: Record<Rules, RuleSet> = { strict: strictRules(meansAnswer), reference };
export const DOSSIER_RULES = strictRules(hasSameWords);

export function dossierOptions(options: Options, steps: number): Options {
  return { ...options, max_steps: steps, step_cost: (options.step_cost * DOSSIER_BUDGET_COST) / steps };
}
