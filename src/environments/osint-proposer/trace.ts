import type { Random } from "../../core/random.ts";
import { type Edge, type Graph, keyOf, nodesOf } from "../osint/graph.ts";
import { endOf, randomWalk } from "../osint/paths.ts";
import { questionFor } from "../osint/question.ts";
import type { ToolCall } from "./proposal.ts";

const MAX_ROUTES = 4;
/** Counting cycle-free paths is exponential on a dense graph, so it stops after this much work an edge. */
const WORK_PER_EDGE = 16;
const CANDIDATE_HOPS = [2, 4] as const;
const SELF_PLAY_EDGES = 8;

export interface Subgraph {
  nodes: string[];
  edges: Edge[];
  path: Edge[];
  answer?: string;
}

/** The graph's own edges for a path whose edges all exist and chain; otherwise empty. */
export function tracePath(graph: Graph, path: readonly Edge[]): Edge[] {
  const found = path.flatMap((edge) => graph.find(edge) ?? []);
  const chains = path.every((edge, hop) => hop === 0 || path[hop - 1]?.dst === edge.src);
  return chains && found.length === path.length ? found : [];
}

/** Cycle-free paths with this one's start, relations and end: at most 4, and 4 if too costly to count. */
export function routeCount(graph: Graph, path: readonly Edge[]): number {
  let routes = 0;
  let work = WORK_PER_EDGE * graph.edges.length;
  function extend(node: string, visited: string[]): void {
    const hop = path[visited.length - 1];
    if (!hop) {
      routes += Number(node === endOf(path));
      return;
    }
    work -= graph.from(node).length;
    for (const { dst } of graph.from(node, hop.rel)) {
      if (routes < MAX_ROUTES && work >= 0 && !visited.includes(dst)) extend(dst, [...visited, dst]);
    }
  }
  if (path[0]) extend(path[0].src, [path[0].src]);
  return work < 0 ? MAX_ROUTES : routes;
}

/** Up to `count` different paths of 2 to 4 hops with one route each; single edges if there are none. */
export function pathCandidates(
  graph: Graph,
  count: number,
  random: Random,
  accept: (path: Edge[]) => boolean = () => true,
): Edge[][] {
  const found = new Map<string, Edge[]>();
  for (let attempt = 0; attempt < Math.max(16, 20 * count) && found.size < count; attempt++) {
    const path = randomWalk(graph, random.int(...CANDIDATE_HOPS), random);
    if (path.length >= CANDIDATE_HOPS[0] && routeCount(graph, path) === 1 && accept(path)) {
      found.set(JSON.stringify(path.map(keyOf)), path);
    }
  }
  if (found.size > 0) return [...found.values()];
  const singles: Edge[][] = [];
  for (const edge of graph.edges) {
    if (singles.length < count && accept([edge])) singles.push([edge]);
  }
  return singles;
}

/** The path's edges, then others that touch its nodes, in the graph's order. */
export function canonicalSubgraph(graph: Graph, given: readonly Edge[], maxExtraEdges = 4): Subgraph {
  const path = tracePath(graph, given);
  if (path.length === 0) return { nodes: [], edges: [], path: [] };
  const onPath = new Set(nodesOf(path));
  const extras = graph.edges.filter(
    (edge) => (onPath.has(edge.src) || onPath.has(edge.dst)) && !path.includes(edge),
  );
  const edges = [...path, ...extras.slice(0, Math.max(0, maxExtraEdges))];
  return { nodes: nodesOf(edges).sort(), edges, path, answer: endOf(path) };
}

/** The canonical subgraph at the size that self-play uses: 8 edges in all. */
export function selfPlaySubgraph(graph: Graph, path: readonly Edge[]): Subgraph {
  return canonicalSubgraph(graph, path, SELF_PLAY_EDGES - path.length);
}

function byRelationAndEnd(a: Edge, b: Edge): number {
  return (a.rel === b.rel ? a.dst < b.dst : a.rel < b.rel) ? -1 : 1;
}

/** The calls by which a path is found, traced and turned into a task. */
export function toolTrace(graph: Graph, given: readonly Edge[]): ToolCall[] {
  const path = tracePath(graph, given);
  if (path.length === 0) return [];
  return [
    ...path.map((edge, hop_index) => ({
      tool_name: "enumerate_neighbors",
      args: { node_id: edge.src, hop_index, expected_edge: edge },
      output: { neighbors: graph.from(edge.src).toSorted(byRelationAndEnd) },
    })),
    { tool_name: "trace_path", args: { path }, output: { path } },
    { tool_name: "select_answer", args: { strategy: "path_dst" }, output: { answer: endOf(path) } },
    {
      tool_name: "emit_question",
      args: { style: "relation_path_v1" },
      output: { question: questionFor(path) },
    },
  ];
}
