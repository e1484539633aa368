import type { VNode } from "preact";
import { type Edge, keyOf, placeNodes, type Spot } from "./graph-layout.ts";

const NODE_WIDTH = 118;
const NODE_HEIGHT = 26;
const COLUMN_WIDTH = 210;
const ROW_HEIGHT = 38;
const MARGIN = 10;
const NAME_CHARS = 15;
const LOOP_REACH = 46;
/** The picture shrinks to fit until its text would be too small, and scrolls from there. */
const SMALLEST_SCALE = 0.8;

interface Props {
  roots: string[];
  edges: Edge[];
  /** Edges to draw strongly. */
  marked: Edge[];
  selected?: string;
  onNode?(id: string): void;
}

function corner({ column, row }: Spot): [number, number] {
  return [MARGIN + column * COLUMN_WIDTH, MARGIN + row * ROW_HEIGHT];
}

function Link(props: { rel: string; from: Spot; to: Spot; marked: boolean; nth: number }): VNode {
  const { from, to } = props;
  const [[fromLeft, fromTop], [toLeft, toTop]] = [corner(from), corner(to)];
  const x1 = fromLeft + (to.column >= from.column ? NODE_WIDTH : 0);
  const x2 = toLeft + (to.column <= from.column ? NODE_WIDTH : 0);
  const [y1, y2] = [fromTop + NODE_HEIGHT / 2, toTop + NODE_HEIGHT / 2];
  const bend = from.column === to.column ? x1 + LOOP_REACH : (x1 + x2) / 2;
  // Edges fan out from a node, so a label has most room near the node further right.
  const isNeighbour = Math.abs(from.column - to.column) === 1;
  const [endX, endY] = to.column > from.column ? [x2, y2] : [x1, y1];
  const [labelX, labelY] = isNeighbour ? [endX - 10, endY - 5] : [bend, (y1 + y2) / 2 - 4];
  return (
    <g class={props.marked ? "edge marked" : "edge"}>
      <path
        d={`M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${x2} ${y2}`}
        marker-end={props.marked ? "url(#marked-arrow)" : "url(#arrow)"}
      />
      <text x={labelX} y={labelY + props.nth * 16} text-anchor={isNeighbour ? "end" : "middle"}>
        {props.rel}
      </text>
    </g>
  );
}

export function Graph({ roots, edges, marked, selected, onNode }: Props): VNode {
  const spots = placeNodes(roots, edges);
  const corners = [...spots.values()].map(corner);
  const width = Math.max(0, ...corners.map(([x]) => x)) + NODE_WIDTH + LOOP_REACH + MARGIN;
  const height = Math.max(0, ...corners.map(([, y]) => y)) + NODE_HEIGHT + MARGIN;
  const strong = new Set(marked.map(keyOf));
  const pairs = edges.map(({ src, dst }) => JSON.stringify([src, dst].sort()));
  return (
    <div class="graph">
      <svg
        viewBox={`0 0 ${width} ${height}`}
        style={{ maxWidth: `${width}px`, minWidth: `${width * SMALLEST_SCALE}px` }}
        aria-label={`A graph of ${spots.size} nodes and ${edges.length} edges`}
      >
        {["arrow", "marked-arrow"].map((id) => (
          <marker
            key={id}
            id={id}
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="8"
            markerHeight="8"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0L8 4L0 8z" />
          </marker>
        ))}
        {edges.map((edge, place) => (
          <Link
            key={keyOf(edge)}
            rel={edge.rel}
            from={spots.get(edge.src) as Spot}
            to={spots.get(edge.dst) as Spot}
            marked={strong.has(keyOf(edge))}
            nth={pairs.slice(0, place).filter((pair) => pair === pairs[place]).length}
          />
        ))}
        {[...spots].map(([id, spot]) => {
          const [x, y] = corner(spot);
          const look = `node ${roots.includes(id) ? "root" : ""} ${id === selected ? "selected" : ""}`;
          return (
            <foreignObject key={id} x={x} y={y} width={NODE_WIDTH} height={NODE_HEIGHT}>
              <button type="button" class={look} title={id} disabled={!onNode} onClick={() => onNode?.(id)}>
                {id.length > NAME_CHARS ? `${id.slice(0, NAME_CHARS - 1)}…` : id}
              </button>
            </foreignObject>
          );
        })}
      </svg>
    </div>
  );
}

/** Edges as buttons. */
export function EdgeButtons(props: { label: string; edges: Edge[]; onPick(edge: Edge): void }): VNode | null {
  if (props.edges.length === 0) return null;
  return (
    <fieldset class="chips">
      <legend>{props.label}</legend>
      {props.edges.map((edge) => (
        <button key={keyOf(edge)} type="button" class="mono" onClick={() => props.onPick(edge)}>
          {edge.src} <span class="muted">{edge.rel}</span> {edge.dst}
        </button>
      ))}
    </fieldset>
  );
}
