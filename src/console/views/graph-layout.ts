const CENTRES_TRIED = 24;

export interface Edge {
  src: string;
  rel: string;
  dst: string;
}

export interface Spot {
  column: number;
  row: number;
}

export function keyOf({ src, rel, dst }: Edge): string {
  return JSON.stringify([src, rel, dst]);
}

export function distinct(edges: readonly Edge[]): Edge[] {
  return [
    ...new Map(edges.map(({ src, rel, dst }) => [keyOf({ src, rel, dst }), { src, rel, dst }])).values(),
  ];
}

/**
 * A node stands one column right of the node that led to it, in the first free row from there down.
 * Edges are placed in the order given, so a node never moves when more of the graph is uncovered.
 */
export function placeNodes(roots: readonly string[], edges: readonly Edge[]): Map<string, Spot> {
  const spots = new Map<string, Spot>();
  const taken = new Set<string>();
  let rows = 0;
  function place(id: string, column: number, fromRow: number): Spot {
    let row = fromRow;
    while (taken.has(`${column} ${row}`)) row++;
    taken.add(`${column} ${row}`);
    spots.set(id, { column, row });
    rows = Math.max(rows, row + 1);
    return { column, row };
  }
  for (const root of roots) place(root, 0, 0);
  const waiting = [...edges];
  while (waiting.length > 0) {
    const touching = waiting.findIndex(({ src, dst }) => spots.has(src) || spots.has(dst));
    const [{ src, dst }] = waiting.splice(Math.max(0, touching), 1) as [Edge];
    const from = spots.get(src) ?? spots.get(dst) ?? place(src, 0, rows);
    for (const id of [src, dst]) if (!spots.has(id)) place(id, from.column + 1, from.row);
  }
  return spots;
}

/** Begins at the edge that gives the fewest columns, so that a graph given whole fits the page. */
export function centreFirst(edges: readonly Edge[]): Edge[] {
  const layouts = edges.slice(0, CENTRES_TRIED).map((first) => {
    const order = [first, ...edges.filter((edge) => edge !== first)];
    return { order, width: Math.max(...[...placeNodes([], order).values()].map(({ column }) => column)) };
  });
  return layouts.sort((a, b) => a.width - b.width)[0]?.order ?? [];
}
