import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Form } from "../ui/controls.tsx";

interface Props {
  submit: string;
  /** What is still to be filled in, as a sentence. The form is not sent while there is any. */
  missing?: string | false;
  /** The move may end the episode, so Enter in one field does not send it. */
  final?: boolean;
  onSend(): void;
  children: ComponentChildren;
}

/** A form that spends a step, and so is never sent blank or by accident. */
export function MoveForm({ submit, missing, final, onSend, children }: Props): VNode {
  const [attempt, setAttempt] = useState<"send" | "enter">();
  function onKeyDown(event: KeyboardEvent): void {
    const box = event.target;
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey || !(box instanceof HTMLInputElement)) return;
    const isChoice = box.type === "radio" || box.type === "checkbox";
    if (isChoice || final) event.preventDefault();
    if (isChoice) box.click();
    else if (final) setAttempt("enter");
  }
  function send(): void {
    setAttempt(missing ? "send" : undefined);
    if (!missing) onSend();
  }
  const prompt =
    missing || (attempt === "enter" && `When all is filled in, press “${submit}” or Ctrl+Enter.`);
  return (
    <div class="stack" onKeyDownCapture={onKeyDown}>
      <Form submit={submit} onSubmit={send}>
        {children}
      </Form>
      {attempt && prompt && (
        <p class="warn" role="alert">
          {prompt}
        </p>
      )}
    </div>
  );
}

export function TextBox(props: {
  label: string;
  value: string;
  look?: string;
  onChange(text: string): void;
}): VNode {
  return (
    <label class="field">
      <span>{props.label}</span>
      <textarea
        class={props.look}
        rows={5}
        value={props.value}
        onInput={(event) => props.onChange(event.currentTarget.value)}
      />
    </label>
  );
}
