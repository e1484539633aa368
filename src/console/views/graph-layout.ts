// Dagre puts nodes and labels in columns. An edge runs level through a column and bends only between two, so it
// never passes behind a node or another edge's label.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Edge } from "./edges.ts";

const NODE_HEIGHT = 28;
const LABEL_HEIGHT = 16;
/** Of the 12 px monospace type that names are set in. */
const CHAR_WIDTH = 7.3;
const NODE_PADDING = 20;
const LABEL_PADDING = 6;
const NAME_CHARS = 32;
const MARGIN = 8;
const GAP = 14;
/** How much wider a gap is made for each pixel that an edge climbs in it, and at most. */
const RUN_PER_RISE = 0.35;
const WIDEST_GAP = 90;
/** The height of a node's side over which its edges are spread. */
const PORTS_HEIGHT = 18;

/** `x` and `y` are its middle. */
export interface Box extends Point {
  width: number;
  height: number;
}

export interface Drawing {
  width: number;
  height: number;
  nodes: Map<string, Box>;
  /** In the order of the edges given. */
  edges: { path: string; label: Box }[];
}

/** Ids often differ only at their end, so a long one loses its middle. */
export function shortName(name: string): string {
  const half = NAME_CHARS / 2;
  return name.length > NAME_CHARS ? `${name.slice(0, half - 1)}…${name.slice(-half)}` : name;
}

function widthOf(name: string, padding: number): number {
  return Math.ceil(shortName(name).length * CHAR_WIDTH) + padding;
}

/** An SVG path through boxes in neighbouring columns. `widths` gives a column's width by its `x`. */
function pathThrough(stops: Box[], widths: Map<number, number>): string {
  const [first, last] = [stops[0], stops.at(-1)] as [Box, Box];
  const side = Math.sign(last.x - first.x) / 2;
  const borderOf = ({ x }: Box, towards: number): number => x + towards * (widths.get(x) ?? 0);
  const bends = stops.slice(1).map((to, index) => {
    const from = stops[index] as Box;
    const [start, end] = [borderOf(from, side), borderOf(to, -side)];
    const middle = (start + end) / 2;
    return `H${start}C${middle} ${from.y} ${middle} ${to.y} ${end} ${to.y}`;
  });
  return `M${first.x + side * first.width} ${first.y}${bends.join("")}H${last.x - side * last.width}`;
}

/** Gives each edge at a side of a node a height of its own, so that an arrowhead belongs to one edge. */
function spreadEnds(routes: Box[][]): void {
  const sides = new Map<string, { end: Box; next: Box }[]>();
  for (const stops of routes) {
    for (const [end, next] of [stops, stops.toReversed()] as [Box, Box][]) {
      const side = `${end.x} ${end.y} ${next.x > end.x}`;
      sides.set(side, [...(sides.get(side) ?? []), { end, next }]);
    }
  }
  for (const ends of sides.values()) {
    ends.sort((a, b) => a.next.y - b.next.y);
    for (const [index, { end }] of ends.entries())
      end.y += PORTS_HEIGHT * ((index + 0.5) / ends.length - 0.5);
  }
}

/** Steep edges in a narrow gap cannot be told apart. Moves the columns apart, and gives the width that this adds. */
function widenSteepGaps(routes: Box[][], boxes: Box[]): number {
  const extraAfter = new Map<number, number>();
  for (const stops of routes) {
    for (const [index, to] of stops.slice(1).entries()) {
      const from = stops[index] as Box;
      const left = Math.min(from.x, to.x);
      const extra = Math.round(Math.min(WIDEST_GAP, RUN_PER_RISE * Math.abs(to.y - from.y))) - GAP;
      extraAfter.set(left, Math.max(extra, extraAfter.get(left) ?? 0));
    }
  }
  const shiftAt = (x: number): number =>
    [...extraAfter].reduce((shift, [left, extra]) => (left < x ? shift + extra : shift), 0);
  for (const box of [...routes.flat(), ...boxes]) box.x += shiftAt(box.x);
  return shiftAt(Infinity);
}

interface DagreLayout extends Omit<Drawing, "edges"> {
  /** One for each edge, with the points that the edge runs through. */
  labels: (Box & { points: Point[] })[];
}

function layOutWithDagre(roots: readonly string[], edges: readonly Edge[]): DagreLayout {
  const ids = [...new Set([...roots, ...edges.flatMap(({ src, dst }) => [src, dst])])];
  // Dagre keeps nodes in plain objects, where an id such as `constructor` would go astray.
  const keys = new Map(ids.map((id, index) => [id, `node ${index}`]));
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({
    rankdir: "LR",
    nodesep: 12,
    edgesep: 8,
    ranksep: 2 * GAP,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  const nodes = new Map(
    ids.map((id) => [id, { x: 0, y: 0, width: widthOf(id, NODE_PADDING), height: NODE_HEIGHT }]),
  );
  for (const [id, box] of nodes) graph.setNode(keys.get(id) as string, box);

  const labels = edges.map(({ src, rel, dst }, index) => {
    const label = {
      x: 0,
      y: 0,
      width: widthOf(rel, LABEL_PADDING),
      height: LABEL_HEIGHT,
      labelpos: "c" as const,
      points: [] as Point[],
    };
    // A loop is laid out as an edge to nowhere, which makes room for its label.
    if (src === dst) graph.setNode(`loop ${index}`, { width: 0, height: 0 });
    graph.setEdge(
      keys.get(src) as string,
      src === dst ? `loop ${index}` : (keys.get(dst) as string),
      label,
      `${index}`,
    );
    return label;
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, nodes, labels };
}

export function drawingOf(roots: readonly string[], edges: readonly Edge[]): Drawing {
  const { width, height, nodes, labels } = layOutWithDagre(roots, edges);
  const routes = edges.map(({ src, dst }, index) => {
    const between =
      labels[index]?.points.slice(1, -1).map((point) => ({ ...point, width: 0, height: 0 })) ?? [];
    return [{ ...nodes.get(src) }, ...between, { ...nodes.get(dst) }] as Box[];
  });
  const boxes = [...nodes.values(), ...labels];
  const added = widenSteepGaps(routes, boxes);
  spreadEnds(routes);
  const widths = new Map<number, number>();
  for (const { x, width } of boxes) widths.set(x, Math.max(width, widths.get(x) ?? 0));
  return {
    width: width + added,
    height,
    nodes,
    edges: routes.map((stops, index) => {
      const label = labels[index] as Box;
      const isLoop = edges[index]?.src === edges[index]?.dst;
      return { label, path: isLoop ? loopThrough(stops, label, widths) : pathThrough(stops, widths) };
    }),
  };
}

/** The path of an edge from a node to itself: out along the top of its label, and back along the bottom. */
function loopThrough(stops: Box[], label: Box, widths: Map<number, number>): string {
  const turn = (offset: number): Box => ({ ...label, y: label.y + offset, width: -label.width });
  const out = pathThrough([stops[0] as Box, turn(-LABEL_HEIGHT / 2)], widths);
  const back = pathThrough([turn(LABEL_HEIGHT / 2), stops.at(-1) as Box], widths);
  return out + back.replace("M", "L");
}
