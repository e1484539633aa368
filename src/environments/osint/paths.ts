import type { Random } from "../../core/random.ts";
import type { Edge, Graph } from "./graph.ts";
import { type Route, routeOf } from "./question.ts";

const ATTEMPTS_PER_LENGTH = 200;

/** One of the walks that reach a node, and whether there are others. */
interface Arrival {
  path: Edge[];
  several: boolean;
}

/** Everything that following a route meets. Walks may revisit nodes: the question does not forbid it. */
export interface Exploration {
  /** The nodes reached after 0, 1, 2… hops. */
  layers: string[][];
  edges: Edge[];
  /** One walk to each node of the last layer. */
  walks: Edge[][];
  /** Exactly one walk fits, so the answer and its support are both fixed. */
  unique: boolean;
}

export function explore(graph: Graph, { start, relations }: Route): Exploration {
  let arrivals = new Map<string, Arrival>([[start, { path: [], several: false }]]);
  const layers = [[start]];
  const edges: Edge[] = [];
  for (const rel of relations) {
    const next = new Map<string, Arrival>();
    for (const [node, { path, several }] of arrivals) {
      for (const edge of graph.from(node, rel)) {
        edges.push(edge);
        const earlier = next.get(edge.dst);
        if (earlier) earlier.several = true;
        else next.set(edge.dst, { path: [...path, edge], several });
      }
    }
    arrivals = next;
    layers.push([...next.keys()]);
  }
  const ends = [...arrivals.values()];
  const unique = ends.length === 1 && !ends[0]?.several;
  return { layers, edges, walks: ends.map(({ path }) => path), unique };
}

export function endOf(path: readonly Edge[]): string {
  return path.at(-1)?.dst ?? "";
}

/** Up to `hops` random edges to nodes not yet visited. It is shorter where it meets a dead end. */
export function randomWalk(graph: Graph, hops: number, random: Random): Edge[] {
  if (graph.sources.length === 0) return [];
  const visited = [random.pick(graph.sources)];
  const path: Edge[] = [];
  while (path.length < hops) {
    const onward = graph.from(visited.at(-1) as string).filter(({ dst }) => !visited.includes(dst));
    if (onward.length === 0) break;
    const edge = random.pick(onward);
    path.push(edge);
    visited.push(edge.dst);
  }
  return path;
}

/** A random path that `accept` takes: of `hops` edges if one is found, else as long as can be, else empty. */
export function findPath(
  graph: Graph,
  hops: number,
  random: Random,
  accept: (path: Edge[]) => boolean,
): Edge[] {
  for (let length = hops; length > 0; length--) {
    for (let attempt = 0; attempt < ATTEMPTS_PER_LENGTH; attempt++) {
      const path = randomWalk(graph, length, random);
      if (path.length === length && accept(path)) return path;
    }
  }
  return [];
}

/** No hop offers a choice, so the path's own edges prove that its question has one answer. */
export function isUnforked(graph: Graph, path: readonly Edge[]): boolean {
  return path.every(({ src, rel }) => graph.from(src, rel).length === 1);
}

export function hasOneWalk(graph: Graph, path: readonly Edge[]): boolean {
  return explore(graph, routeOf(path)).unique;
}
