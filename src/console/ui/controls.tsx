import type { ComponentChildren, VNode } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
import { words } from "../format.ts";

const COPIED_FOR_MS = 1500;

interface Choice<Value extends string> {
  label: string;
  options: readonly Value[];
  value: Value | undefined;
  onChange(value: NoInfer<Value>): void;
  nameOf?(value: Value): string;
}

/** Adds a value from the address to the options even if it is unknown, so that the box shows what is in effect. */
export function optionsWith(options: Iterable<string>, value: string): string[] {
  return [...new Set([...options, value])].filter(Boolean);
}

export function Select<Value extends string>(props: Choice<Value> & { blank?: string }): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      <select
        id={id}
        value={props.value ?? ""}
        onChange={(event) => props.onChange(event.currentTarget.value as Value)}
      >
        {props.blank !== undefined && <option value="">{props.blank}</option>}
        {props.options.map((option) => (
          <option key={option} value={option}>
            {props.nameOf?.(option) ?? option}
          </option>
        ))}
      </select>
    </div>
  );
}

/** Radio buttons underneath, so the arrow keys work with no code of ours. */
export function Chips<Value extends string>(props: Choice<Value> & { look?: "tabs" | "stacked" }): VNode {
  const group = useId();
  return (
    <fieldset class={`chips ${props.look ?? ""}`}>
      <legend class={props.look ? "unseen" : undefined}>{props.label}</legend>
      {props.options.map((option) => (
        <label key={option}>
          <input
            type="radio"
            name={group}
            checked={option === props.value}
            onChange={() => props.onChange(option)}
          />
          {(props.nameOf ?? words)(option)}
        </label>
      ))}
    </fieldset>
  );
}

export function TextInput(props: {
  label: string;
  value: string;
  onChange(value: string): void;
  placeholder?: string;
}): VNode {
  return (
    <label class="field">
      <span>{props.label}</span>
      <input
        value={props.value}
        placeholder={props.placeholder}
        autocomplete="off"
        onInput={(event) => props.onChange(event.currentTarget.value)}
      />
    </label>
  );
}

export function ConfidenceSlider(props: { value: number; onChange(percent: number): void }): VNode {
  return (
    <label class="field slider">
      <span>
        Confidence <b>{props.value}%</b>
      </span>
      <input
        type="range"
        min={0}
        max={100}
        value={props.value}
        onInput={(event) => props.onChange(event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}

export function Form(props: {
  submit: string;
  onSubmit(): void;
  inline?: boolean;
  children: ComponentChildren;
}): VNode {
  return (
    <form
      class={props.inline ? "fields" : "stack"}
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit();
      }}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        event.currentTarget.requestSubmit();
      }}
    >
      {props.children}
      <button type="submit" class="primary">
        {props.submit}
      </button>
    </form>
  );
}

export function Button(props: { onClick(): void; look?: string; children: ComponentChildren }): VNode {
  return (
    <button type="button" class={props.look} onClick={() => props.onClick()}>
      {props.children}
    </button>
  );
}

/** A page served over plain HTTP from another machine has no clipboard, and gets no button. */
export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }): VNode | null {
  const [outcome, setOutcome] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(""), COPIED_FOR_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  if (!navigator.clipboard) return null;
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setOutcome("Copied"),
      () => setOutcome("Not allowed"),
    );
  return <Button onClick={copy}>{outcome || label}</Button>;
}
