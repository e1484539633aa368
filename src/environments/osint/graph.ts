import { groupBy } from "../../core/group-by.ts";

export interface Edge {
  src: string;
  rel: string;
  dst: string;
  confidence: number;
}

/** An edge as callers write it: `[src, rel, dst]`, or an object. */
export type EdgeRow = readonly string[] | (Omit<Edge, "confidence"> & { confidence?: number | null });

export function toEdge(row: EdgeRow): Edge {
  if ("src" in row) return { src: row.src, rel: row.rel, dst: row.dst, confidence: row.confidence ?? 1 };
  const [src = "", rel = "", dst = ""] = row;
  return { src, rel, dst, confidence: 1 };
}

/** An edge is its triple. The lengths keep ids that contain the separator apart. */
export function keyOf({ src, rel, dst }: Edge): string {
  return `${src.length} ${rel.length} ${src}${rel}${dst}`;
}

export function spell({ src, rel, dst }: Edge): string {
  return `${src} ${rel} ${dst}`;
}

export function distinctEdges(edges: readonly Edge[]): Edge[] {
  const seen = new Set<string>();
  return edges.filter((edge) => seen.size < seen.add(keyOf(edge)).size);
}

export function nodesOf(edges: readonly Edge[]): string[] {
  return [...new Set(edges.flatMap(({ src, dst }) => [src, dst]))];
}

export function edgeF1(claimed: readonly Edge[], support: readonly Edge[]): number {
  const wanted = new Set(support.map(keyOf));
  const given = new Set(claimed.map(keyOf));
  const hits = [...given].filter((key) => wanted.has(key)).length;
  return hits === 0 ? 0 : (2 * hits) / (given.size + wanted.size);
}

/** An immutable directed graph, indexed by either end of its edges. */
export class Graph {
  /** Each node's type, by id. */
  readonly nodes: ReadonlyMap<string, string>;
  readonly edges: readonly Edge[];
  /** The nodes that have an outgoing edge. */
  readonly sources: readonly string[];
  readonly #byKey = new Map<string, Edge>();
  readonly #outgoing: Map<string, Edge[]>;
  readonly #incoming: Map<string, Edge[]>;

  constructor(nodes: Iterable<readonly [string, string]>, edges: readonly Edge[]) {
    for (const edge of edges) {
      const key = keyOf(edge);
      if (!this.#byKey.has(key)) this.#byKey.set(key, edge);
    }
    this.nodes = new Map(nodes);
    this.edges = [...this.#byKey.values()];
    this.#outgoing = groupBy(this.edges, ({ src }) => src);
    this.#incoming = groupBy(this.edges, ({ dst }) => dst);
    this.sources = [...this.#outgoing.keys()];
  }

  /** The graph's own edge with this triple. */
  find(edge: Edge): Edge | undefined {
    return this.#byKey.get(keyOf(edge));
  }

  has(edge: Edge): boolean {
    return this.#byKey.has(keyOf(edge));
  }

  from(node: string, rel?: string): readonly Edge[] {
    return withRelation(this.#outgoing.get(node), rel);
  }

  into(node: string, rel?: string): readonly Edge[] {
    return withRelation(this.#incoming.get(node), rel);
  }

  ofType(type: string): string[] {
    return [...this.nodes.keys()].filter((id) => this.nodes.get(id) === type);
  }
}

function withRelation(edges: readonly Edge[] = [], rel: string | undefined): readonly Edge[] {
  return rel === undefined ? edges : edges.filter((edge) => edge.rel === rel);
}
