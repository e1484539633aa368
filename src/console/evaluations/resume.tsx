import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Evaluation, ResumeRequest } from "../../client/index.ts";
import { Form } from "../ui/controls.tsx";
import { NumberInput, numberIn, type TextBinding } from "../ui/inputs.tsx";
import { BudgetInputs } from "./budget-inputs.tsx";

/** A box that was not touched is not sent, so it cannot undo what somebody else has set since. */
export function ResumeForm({
  evaluation,
  onResume,
}: {
  evaluation: Evaluation;
  onResume(request: ResumeRequest): void;
}): VNode {
  const { budget, concurrency, model } = evaluation;
  const [typed, setTyped] = useState<{ usd?: string; tokens?: string; concurrency?: string }>({});
  const box = (name: keyof typeof typed, now: number | null | undefined): TextBinding => ({
    value: typed[name] ?? String(now ?? ""),
    onChange: (value) => setTyped({ ...typed, [name]: value }),
  });
  // An emptied box lifts its limit.
  const limit = (text: string | undefined): number | null | undefined =>
    text === undefined ? undefined : (numberIn(text) ?? null);
  const resume = (): void =>
    onResume({
      budget: { usd: limit(typed.usd), tokens: limit(typed.tokens) },
      concurrency: numberIn(typed.concurrency),
    });
  return (
    <Form inline submit="Resume" onSubmit={resume}>
      {(model !== null || budget.usd != null || budget.tokens != null) && (
        <BudgetInputs usd={box("usd", budget.usd)} tokens={box("tokens", budget.tokens)} />
      )}
      <NumberInput label="Episodes at once" min={1} {...box("concurrency", concurrency)} />
    </Form>
  );
}
