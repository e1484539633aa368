import type { VNode } from "preact";

/** The props that tie a box to its text. */
export interface TextBinding {
  value: string;
  onChange(value: string): void;
}

interface NumberProps {
  label: string;
  /** As typed, and empty for none. The browser keeps a form with a bad number from being sent. */
  value: string;
  onChange(value: string): void;
  min: number;
  max?: number;
  fractions?: boolean;
  placeholder?: string;
}

export function NumberInput({ label, onChange, fractions, ...attributes }: NumberProps): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="number"
        step={fractions ? "any" : 1}
        {...attributes}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

export function numberIn(text: string | null | undefined): number | undefined {
  return text?.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

export function Checkbox(props: {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}): VNode {
  return (
    <label class="row">
      <input type="checkbox" checked={props.checked} onChange={() => props.onChange(!props.checked)} />
      {props.label}
    </label>
  );
}
