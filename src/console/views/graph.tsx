import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { counted } from "../format.ts";
import { type DrawnEdge, type Edge, isAmong, keyOf, LOOKS, spelled } from "./edges.ts";
import { type Box, drawingOf, shortName } from "./graph-layout.ts";

/** The picture shrinks to fit until its text would be too small, and scrolls from there. */
const SMALLEST_SCALE = 0.72;

interface Props {
  roots: string[];
  edges: DrawnEdge[];
  selected?: string;
  onNode?(id: string): void;
}

function frameOf({ x, y, width, height }: Box): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function Graph({ roots, edges, selected, onNode }: Props): VNode | null {
  const shape = JSON.stringify([roots, edges.map(keyOf)]);
  const drawing = useMemo(() => drawingOf(roots, edges), [shape]);
  const { width, height, nodes } = drawing;
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = frame.current;
    const node = nodes.get(selected ?? roots[0] ?? "");
    if (!(box && node)) return;
    const scale = box.scrollWidth / width;
    // Not scrollIntoView, which would move the whole page too.
    box.scrollTo(node.x * scale - box.clientWidth / 2, node.y * scale - box.clientHeight / 2);
    // A node that was clicked is in view already, and must stay under the pointer.
  }, [drawing, onNode ? undefined : selected]);
  if (nodes.size === 0) return null;
  const looks = (Object.keys(LOOKS) as DrawnEdge["look"][]).filter((look) =>
    edges.some((edge) => edge.look === look),
  );
  return (
    <>
      <div class="graph" ref={frame} tabIndex={onNode ? undefined : 0}>
        <svg
          viewBox={`0 0 ${width} ${height}`}
          style={{ maxWidth: `${width}px`, minWidth: `${width * SMALLEST_SCALE}px` }}
          aria-label={`A graph of ${counted(nodes.size, "node")} and ${counted(edges.length, "edge")}`}
        >
          {looks.map((look) => (
            <marker
              key={look}
              id={`arrow-${look}`}
              class={`edge ${look}`}
              viewBox="0 0 8 8"
              refX="8"
              refY="4"
              markerWidth="8"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <polygon points="0,0 8,4 0,8" />
            </marker>
          ))}
          {drawing.edges.map(({ path, label }, index) => {
            const edge = edges[index] as DrawnEdge;
            return (
              <g key={keyOf(edge)} class={`edge ${edge.look}`}>
                <title>{`${spelled(edge)}: ${LOOKS[edge.look]}`}</title>
                <path d={path} marker-end={`url(#arrow-${edge.look})`} />
                <rect {...frameOf({ ...label, height: label.height - 3 })} />
                <text x={label.x} y={label.y}>
                  {shortName(edge.rel)}
                </text>
              </g>
            );
          })}
          {[...nodes].map(([id, box]) => (
            <foreignObject key={id} {...frameOf(box)}>
              <button
                type="button"
                class={`node ${roots.includes(id) ? "root" : ""} ${id === selected ? "selected" : ""}`}
                title={id}
                disabled={!onNode}
                onClick={() => onNode?.(id)}
              >
                {shortName(id)}
              </button>
            </foreignObject>
          ))}
        </svg>
      </div>
      {looks.some((look) => look !== "known") && (
        <p class="row legend">
          {looks.map((look) => (
            <span key={look} class={`edge ${look}`}>
              {LOOKS[look]}
            </span>
          ))}
        </p>
      )}
    </>
  );
}

/** The button of a `taken` edge stays, disabled, so that no other slides under the pointer. */
export function EdgeButtons(props: {
  label: string;
  edges: Edge[];
  taken?: Edge[];
  onPick(edge: Edge): void;
}): VNode | null {
  const isTaken = isAmong(props.taken ?? []);
  if (props.edges.length === 0) return null;
  return (
    <fieldset class="chips">
      <legend>{props.label}</legend>
      {props.edges.map((edge) => (
        <button
          key={keyOf(edge)}
          type="button"
          class="mono"
          aria-disabled={isTaken(edge)}
          onClick={() => isTaken(edge) || props.onPick(edge)}
        >
          {edge.src} <span class="muted">{edge.rel}</span> {edge.dst}
        </button>
      ))}
    </fieldset>
  );
}
