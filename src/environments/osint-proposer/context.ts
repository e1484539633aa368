// The parts of the graph that the two roles are shown.
import { Random } from "../../core/random.ts";
import { distinctEdges, type Edge, type Graph, nodesOf, spell } from "../osint/graph.ts";
import { explore } from "../osint/paths.ts";
import { readQuestion } from "../osint/question.ts";
import type { Truth } from "../osint/schema.ts";
import { selfPlaySubgraph } from "./trace.ts";

const PROMPTED_EDGES = 6;
const RANDOM_EDGES = 8;
const EVIDENCE = { rivalsPerHop: 3, around: 8 };
const SHORT_EVIDENCE = { rivalsPerHop: 1, around: 2 };
const SHORT_EDGES_AROUND = 2;
const MAX_EVIDENCE = 64;
const MAX_FORK = 6;

/** The canonical subgraph, path first, and then a sample of the whole graph. */
export function orderedContext(graph: Graph, path: Edge[], random: Random): Edge[] {
  const canonical = selfPlaySubgraph(graph, path).edges.slice(0, Math.max(PROMPTED_EDGES, path.length));
  return distinctEdges([...canonical, ...random.sample(graph.edges, RANDOM_EDGES)]);
}

/**
 * The edges shuffled, each with every edge that shares its source and relation. A chain that shows no
 * fork then has none in the graph either, so a proposer can tell that its question has one answer.
 */
function withForks(graph: Graph, edges: Edge[], random: Random): Edge[] {
  const forks = edges.map(({ src, rel }) => graph.from(src, rel).slice(0, MAX_FORK));
  return random.shuffle(distinctEdges(forks.flat()));
}

export function forkedContext(graph: Graph, path: Edge[], random: Random): Edge[] {
  return withForks(graph, orderedContext(graph, path, random), random);
}

export function shortContext(graph: Graph, path: Edge[], random: Random): Edge[] {
  const nearby = nodesOf(path).flatMap((node) => graph.from(node));
  const others = distinctEdges([...path, ...nearby]).slice(path.length);
  return withForks(graph, [...path, ...random.sample(others, SHORT_EDGES_AROUND)], random);
}

/** The start of the canonical graph, and whatever of the support that leaves out. */
export function canonicalEvidence(graph: Graph, { support, canonical }: Truth): Edge[] {
  const around = canonical === support ? selfPlaySubgraph(graph, support).edges : canonical;
  return distinctEdges([...around.slice(0, PROMPTED_EDGES), ...support]);
}

/**
 * Every edge met in following the question, among nearby edges and rival walks with the same relations, in
 * an order that depends on the question alone. Only a question in free words needs its support looked at.
 */
export function shuffledEvidence(graph: Graph, { question, support }: Truth, size = EVIDENCE): Edge[] {
  const random = new Random("osint", "evidence", question);
  const route = readQuestion(question);
  const met = route ? explore(graph, route).edges : [];
  const evidence = met.length > 0 && met.length <= MAX_EVIDENCE ? met : support;
  const relations = route?.relations ?? support.map(({ rel }) => rel);
  const rivals = relations.flatMap((rel, hop) => {
    const openings = graph.edges.filter((edge) => edge.rel === rel);
    return random.sample(openings, size.rivalsPerHop).flatMap((opening) => {
      const onward = relations[hop + 1];
      return [opening, ...(onward === undefined ? [] : graph.from(opening.dst, onward).slice(0, 1))];
    });
  });
  const nearby = nodesOf(evidence).flatMap((node) => graph.from(node));
  const edges = distinctEdges([...evidence, ...rivals, ...random.sample(nearby, size.around)]);
  return random.shuffle(edges.sort((a, b) => (spell(a) < spell(b) ? -1 : 1)));
}

export function shortEvidence(graph: Graph, truth: Truth): Edge[] {
  return shuffledEvidence(graph, truth, SHORT_EVIDENCE);
}
