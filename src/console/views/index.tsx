import type { VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { Result } from "../../client/index.ts";
import type { Step } from "../episode/source.ts";
import { Card } from "../ui/layout.tsx";
import { Value } from "../ui/value.tsx";
import { bugTriage } from "./bug-triage.tsx";
import { calibration } from "./calibration.tsx";
import { codeReview } from "./code-review.tsx";
import { osint } from "./osint.tsx";
import { osintProposer } from "./osint-proposer.tsx";
import { schemaDrift } from "./schema-drift.tsx";
import type { View } from "./view.ts";

const VIEWS = new Map<string, View<unknown>>([
  ["bug-triage", bugTriage],
  ["code-review", codeReview],
  ["schema-drift", schemaDrift],
  ["calibration", calibration],
  ["osint", osint],
  ["osint-proposer", osintProposer],
]);
const TEASER_CHARS = 400;

export function hasView(env: string): boolean {
  return VIEWS.has(env);
}

// Here and below: a user's own environment may have a built-in one's id, and another shape.
export function teaserOf(env: string, observation: unknown): string {
  const plain = JSON.stringify(observation, null, 1) ?? "";
  try {
    return (VIEWS.get(env)?.teaser(observation) ?? plain).slice(0, TEASER_CHARS);
  } catch {
    return plain.slice(0, TEASER_CHARS);
  }
}

/** An observation in its environment's fitting view or, if there is none, field by field. */
export function Observed(props: {
  env: string;
  first: Result;
  current: Result;
  steps: Step[];
  act?(action: unknown): void;
}): VNode {
  const { env, first, current, steps, act } = props;
  const [misfit] = useErrorBoundary();
  const view = VIEWS.get(env);
  if (view && !misfit)
    return <view.Show first={first.observation} current={current.observation} steps={steps} act={act} />;
  return (
    <Card title="Observation">
      <Value value={current.observation} />
    </Card>
  );
}
