import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted, signed, summary, toneOf, whole } from "../format.ts";
import { Card } from "../ui/layout.tsx";
import { creditAt, PAGE_STEPS, type Page } from "./source.ts";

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
      const isTyping = (event.target as Element).closest("input, textarea, select, pre, .code, .graph");
      if (stride && !isTyping && !(event.altKey || event.ctrlKey || event.metaKey)) move(stride);
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}

/** It stands above all that changes with the step, so its buttons stay under the pointer. */
export function Stepper(props: Omit<Props, "page"> & { last: number; sending: number }): VNode {
  const { at, last, sending, onPick } = props;
  useArrowKeys((stride) => onPick(at + stride));
  const arrow = (stride: number, label: string, sign: string): VNode => (
    <button type="button" aria-label={label} title={label} onClick={() => onPick(at + stride)}>
      {sign}
    </button>
  );
  return (
    <div class="row" data-repeats>
      {arrow(-1, "Previous step", "←")}
      {arrow(1, "Next step", "→")}
      <span role="status">
        Step {whole(at)} of {whole(last)}
      </span>
      {sending > 0 && <span class="muted sending">Sending {counted(sending, "move")}…</span>}
    </div>
  );
}

export function Timeline({ page: { trajectory, offset }, at, onPick }: Props): VNode {
  const { steps, step_count: last } = trajectory;
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const row = list.current?.querySelector<HTMLElement>("[aria-current=step]");
    // Not scrollIntoView, which would move the whole page too.
    if (row) list.current?.scrollTo(0, row.offsetTop - list.current.clientHeight / 2);
  }, [at, offset]);

  // Credit is worth a column only where it is not simply the reward.
  const showsCredit = steps.some(
    ({ step, reward }) => signed(creditAt(trajectory, step) ?? reward) !== signed(reward),
  );
  const figure = (value: number | null | undefined): VNode => (
    <span class={`numeric ${toneOf(value)}`}>{value != null && signed(value)}</span>
  );
  const row = (step: number, text: string, reward?: number | null, number = String(step)): VNode => (
    <li key={step}>
      <button
        type="button"
        aria-current={step === at && "step"}
        tabIndex={step === at ? 0 : -1}
        onClick={() => onPick(step)}
      >
        <span class="muted">{number}</span>
        <span class="clipped">{text}</span>
        {figure(reward)}
        {showsCredit && figure(reward === undefined ? undefined : creditAt(trajectory, step))}
      </button>
    </li>
  );
  return (
    <Card title="Steps" aside={<small>{showsCredit ? "reward, then credit" : "reward"}</small>}>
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
        {offset === 0 ? row(0, "Start") : row(offset, "Earlier steps", undefined, "…")}
        {steps.map(({ step, action, reward, metadata }) =>
          row(step, summary(metadata.read?.action ?? action), reward),
        )}
        {offset + steps.length < last && row(offset + steps.length + 1, "Later steps", undefined, "…")}
      </ol>
    </Card>
  );
}
