import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted, isRecord } from "../format.ts";

const OPEN_DEPTH = 2;
const OPEN_ENTRIES = 30;

function Entries({ value, depth }: { value: object; depth: number }): VNode {
  return (
    <dl class="pairs">
      {Object.entries(value).map(([name, part]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <Value value={part} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Drawn only once opened, so that a large observation costs nothing until somebody asks for it. */
export function LazyFold(props: { title: string; open?: boolean; children(): VNode }): VNode {
  const { title, children } = props;
  const [toggled, setToggled] = useState<boolean>();
  const open = toggled ?? props.open;
  return (
    <details
      class="fold"
      open={open}
      onToggle={({ currentTarget: fold }) => fold.open !== Boolean(open) && setToggled(fold.open)}
    >
      <summary>{title}</summary>
      {open && children()}
    </details>
  );
}

export function Preformatted({ text }: { text: string }): VNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, and the keyboard must be able to scroll it.
  return <pre tabIndex={0}>{text}</pre>;
}

export function Json({ value }: { value: unknown }): VNode {
  return <Preformatted text={JSON.stringify(value, null, 2)} />;
}

/** Any JSON value, for a person to read. */
export function Value({ value, depth = 0 }: { value: unknown; depth?: number }): VNode {
  if (typeof value === "string" && value !== "") return <span class="prose">{value}</span>;
  const parts = Array.isArray(value) || isRecord(value) ? Object.values(value) : [];
  const isFlatList = Array.isArray(value) && parts.every((part) => typeof part !== "object");
  if (parts.length === 0 || isFlatList) return <code>{JSON.stringify(value)}</code>;
  const entries = (): VNode => <Entries value={value as object} depth={depth} />;
  if (depth === 0 || (depth < OPEN_DEPTH && parts.length <= OPEN_ENTRIES)) return entries();
  return (
    <LazyFold title={counted(parts.length, Array.isArray(value) ? "item" : "field")}>{entries}</LazyFold>
  );
}
