import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { signed, summary, toneOf, whole } from "../format.ts";
import { Card } from "../ui/layout.tsx";
import { PAGE_STEPS, type Page } from "./source.ts";

interface Props {
  page: Page;
  at: number;
  onPick(step: number): void;
}

const STRIDES = new Map([
  ["ArrowLeft", -1],
  ["ArrowRight", 1],
]);

function useArrowKeys(move: (stride: number) => void): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const stride = STRIDES.get(event.key);
      const isTyping = (event.target as Element).closest("input, textarea, select, pre, .code");
      if (stride && !isTyping && !(event.altKey || event.ctrlKey || event.metaKey)) move(stride);
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}

export function Timeline({ page: { trajectory, offset }, at, onPick }: Props): VNode {
  const last = trajectory.step_count;
  const list = useRef<HTMLOListElement>(null);
  useArrowKeys((stride) => onPick(at + stride));
  useLayoutEffect(() => {
    const row = list.current?.querySelector<HTMLElement>("[aria-current=step]");
    // Not scrollIntoView, which would move the whole page too.
    if (row) list.current?.scrollTo(0, row.offsetTop - list.current.clientHeight / 2);
  }, [at, offset]);

  const row = (step: number, text: string, reward: number | null, number = String(step)): VNode => (
    <li key={step}>
      <button
        type="button"
        aria-current={step === at && "step"}
        tabIndex={step === at ? 0 : -1}
        onClick={() => onPick(step)}
      >
        <span class="muted">{number}</span>
        <span class="clipped">{text}</span>
        <span class={toneOf(reward)}>{reward !== null && signed(reward)}</span>
      </button>
    </li>
  );
  const arrow = (stride: number, label: string, sign: string): VNode => (
    <button type="button" aria-label={label} title={label} onClick={() => onPick(at + stride)}>
      {sign}
    </button>
  );
  return (
    <Card
      title="Steps"
      aside={
        <>
          <span class="muted" role="status">
            Step {whole(at)} of {whole(last)}
          </span>
          {arrow(-1, "Previous step", "←")}
          {arrow(1, "Next step", "→")}
        </>
      }
    >
      {last > PAGE_STEPS && (
        <input
          type="range"
          aria-label="Step"
          min={0}
          max={last}
          value={at}
          onChange={(event) => onPick(event.currentTarget.valueAsNumber)}
        />
      )}
      <ol class="timeline" ref={list}>
        {offset === 0 ? row(0, "Start", null) : row(offset, "Earlier steps", null, "…")}
        {trajectory.steps.map(({ step, action, reward, metadata }) =>
          row(step, summary((metadata.messages && metadata.read?.action) || action), reward),
        )}
        {offset + PAGE_STEPS < last && row(offset + PAGE_STEPS + 1, "Later steps", null, "…")}
      </ol>
    </Card>
  );
}
