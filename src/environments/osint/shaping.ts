// The reference design's rewards for an edge and for an answer: a weighted sum, squashed into 0 to 1.
import { groupBy } from "../../core/group-by.ts";
import { mean } from "../../core/numbers.ts";
import { type Edge, edgeF1, Graph, keyOf, nodesOf } from "./graph.ts";
import { type Payment, pay } from "./payment.ts";
import type { Truth } from "./schema.ts";
import { normaliseAnswer, sameAnswer } from "./words.ts";

const EDGE_WEIGHTS = {
  easy: { hit: 0.75, miss: -0.45, speed: 0.15, soft: 0, gain: 0, diversity: 0, rarity: 0 },
  medium: { hit: 0.85, miss: -0.55, speed: 0.1, soft: 0.3, gain: 1, diversity: 0, rarity: 0 },
  hard: { hit: 0.85, miss: -0.55, speed: 0.1, soft: 0.3, gain: 1, diversity: 1, rarity: 0.12 },
};

const ANSWER_WEIGHTS = {
  easy: { deduced: 0, recall: 0.25, linked: 0, f1: 0, speed: 0.18, surplus: 0, rarity: 0, repeats: 0 },
  medium: {
    deduced: 1,
    recall: 0.45,
    linked: 0.18,
    f1: 0.35,
    speed: 0.12,
    surplus: -0.04,
    rarity: 0,
    repeats: 0,
  },
  hard: {
    deduced: 1,
    recall: 0.45,
    linked: 0.3,
    f1: 0.55,
    speed: 0.12,
    surplus: -0.05,
    rarity: 0.12,
    repeats: -0.1,
  },
};

const ENTITY = /\b(?:alias|user|org|loc|post|thr|thread|event)_\w+/g;

function squash(terms: Record<string, number>): Payment {
  const { reward, breakdown } = pay(terms);
  return { reward: 1 / (1 + Math.exp(-reward / 2)), breakdown };
}

interface Census {
  byRelation: Map<string, Edge[]>;
  rarest: number;
  busiest: number;
}

const censuses = new WeakMap<Graph, Census>();

function degreeOf(graph: Graph, node: string): number {
  return graph.from(node).length + graph.into(node).length;
}

function censusOf(graph: Graph): Census {
  let census = censuses.get(graph);
  if (!census) {
    const byRelation = groupBy(graph.edges, ({ rel }) => rel);
    const rarest = [...byRelation.values()].reduce((least, { length }) => Math.min(least, length), Infinity);
    const busiest = [...graph.nodes.keys()].reduce((most, node) => Math.max(most, degreeOf(graph, node)), 1);
    census = { byRelation, rarest, busiest };
    censuses.set(graph, census);
  }
  return census;
}

function relationRarity(graph: Graph, { rel }: Edge): number {
  const { byRelation, rarest } = censusOf(graph);
  const idf = (frequency: number): number => Math.log((1 + graph.edges.length) / (1 + frequency)) + 1;
  const known = byRelation.get(rel);
  return (known ? idf(known.length) : 1) / idf(rarest);
}

function entityRarity(graph: Graph, { src, dst }: Edge): number {
  const busyness = mean([src, dst].map((node) => Math.log1p(degreeOf(graph, node))));
  return 1 - busyness / Math.log1p(censusOf(graph).busiest);
}

function plausibility(graph: Graph, edge: Edge): number {
  if (graph.has(edge)) return 1;
  const from = graph.nodes.get(edge.src);
  const to = graph.nodes.get(edge.dst);
  if (!from || !to) return 0;
  const peers = censusOf(graph).byRelation.get(edge.rel) ?? [];
  const prior = mean(
    peers.map(({ src, dst }) => Number(graph.nodes.get(src) === from && graph.nodes.get(dst) === to)),
  );
  const unmasks = edge.rel === "alias_of" && from === "alias" && to === "user";
  return Math.min(1, 0.1 + 0.65 * prior + (unmasks ? 0.2 : 0) + (peers.length > 0 ? 0.1 : 0));
}

/** The nodes joined to this one, in either direction. */
function componentOf(added: Graph, node: string): Set<string> {
  const reached = new Set([node]);
  for (const at of reached) {
    for (const other of nodesOf([...added.from(at), ...added.into(at)])) reached.add(other);
  }
  return reached;
}

/** The cosine of two edges' features: the relation weighs 2, and each end's id prefix 1. */
function likeness(a: Edge, b: Edge): number {
  const samePrefix = (x: string, y: string): number => Number(x.split("_")[0] === y.split("_")[0]);
  return (4 * Number(a.rel === b.rel) + samePrefix(a.src, b.src) + samePrefix(a.dst, b.dst)) / 6;
}

function connectivityGain(edge: Edge, earlier: readonly Edge[]): number {
  if (edge.src === edge.dst) return -0.06;
  return componentOf(new Graph([], earlier), edge.src).has(edge.dst) ? -0.03 : 0.1;
}

export function edgeReward(
  graph: Graph,
  truth: Truth,
  edge: Edge,
  earlier: readonly Edge[],
  step: number,
): Payment {
  const weights = EDGE_WEIGHTS[truth.difficulty];
  const novelty =
    earlier.length === 0 ? 0.08 : 0.14 * (0.5 - mean(earlier.map((other) => likeness(edge, other))));
  return squash({
    global_accuracy: truth.support.map(keyOf).includes(keyOf(edge)) ? weights.hit : weights.miss,
    soft_shaping: weights.soft * (plausibility(graph, edge) - 0.5),
    efficiency: weights.speed / step,
    diversity: weights.diversity * novelty,
    relation_informativeness: weights.rarity * (relationRarity(graph, edge) - 0.5),
    entity_informativeness: weights.rarity * (entityRarity(graph, edge) - 0.5),
    connectivity_gain: weights.gain * connectivityGain(edge, earlier),
  });
}

/** The share of the answer, the support's ids and its relations that the text contains. */
export function recallOf({ answer, support }: Truth, text: string): number {
  const terms = [answer, ...support.flatMap(({ src, rel, dst }) => [src, rel, dst])];
  const lowered = text.toLowerCase();
  return mean(
    [...new Set(terms.map((term) => term.toLowerCase()))].map((term) => Number(lowered.includes(term))),
  );
}

function connectivity(added: Graph, nodes: string[]): number {
  if (nodes.length <= 1) return 0;
  const together = nodes.map((node) => {
    const component = componentOf(added, node);
    return nodes.filter((other) => component.has(other)).length;
  });
  return (2 * (Math.max(...together) - 1)) / (nodes.length - 1) - 1;
}

export interface Submission {
  answer: string;
  edges: readonly Edge[];
  /** The tool calls with their arguments and outputs, as JSON. */
  log: string;
  step: number;
}

export function answerReward(graph: Graph, truth: Truth, { answer, edges, log, step }: Submission): Payment {
  const weights = ANSWER_WEIGHTS[truth.difficulty];
  const right = sameAnswer(answer, truth.answer);
  const added = new Graph([], edges);
  const entities = truth.question.match(ENTITY) ?? [];
  const f1 = edgeF1(edges, truth.support);
  const aroundAnswer = componentOf(added, truth.answer);
  const deducible = right && (f1 > 0 || entities.some((entity) => aroundAnswer.has(entity)));
  const centred = (rarity: typeof relationRarity): number =>
    mean(edges.map((edge) => rarity(graph, edge) - 0.5));
  const relations = new Set(edges.map(({ rel }) => rel)).size;
  return squash({
    format_reward: normaliseAnswer(answer) === "" ? -0.55 : 0.15,
    correctness: right ? 1.15 : -1,
    knowledge_carrier: weights.deduced * (deducible ? 0.5 : -0.25),
    knowledge_indexing: weights.recall * recallOf(truth, log),
    connectivity: weights.linked * connectivity(added, [...new Set([...entities, truth.answer])]),
    graph_f1: weights.f1 * f1,
    efficiency: weights.speed / step,
    compactness: weights.surplus * Math.max(0, edges.length - truth.support.length),
    relation_informativeness: weights.rarity * centred(relationRarity),
    entity_informativeness: weights.rarity * centred(entityRarity),
    repetition_penalty: edges.length === 0 ? 0 : weights.repeats * (1 - relations / edges.length),
  });
}
