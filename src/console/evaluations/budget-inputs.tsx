import type { VNode } from "preact";
import { NumberInput, type TextBinding } from "../ui/inputs.tsx";

export function BudgetInputs({ usd, tokens }: { usd: TextBinding; tokens: TextBinding }): VNode {
  return (
    <>
      <NumberInput label="Budget in dollars" min={0} fractions placeholder="No limit" {...usd} />
      <NumberInput label="Budget in tokens" min={1} placeholder="No limit" {...tokens} />
    </>
  );
}
