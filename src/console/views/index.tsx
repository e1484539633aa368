import type { VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { Result } from "../../client/index.ts";
import type { Step } from "../episode/source.ts";
import { Card } from "../ui/layout.tsx";
import { Value } from "../ui/value.tsx";
import { bugTriage } from "./bug-triage.tsx";
import { calibration } from "./calibration.tsx";
import { codeReview } from "./code-review.tsx";
import { openAnswer } from "./open-answer.tsx";
import { osint } from "./osint.tsx";
import { osintProposer } from "./osint-proposer.tsx";
import { schemaDrift } from "./schema-drift.tsx";
import type { Mark, Play, Scene, View } from "./view.ts";

const VIEWS = new Map<string, View<unknown>>([
  ["bug-triage", bugTriage],
  ["code-review", codeReview],
  ["schema-drift", schemaDrift],
  ["calibration", calibration],
  ["open-answer", openAnswer],
  ["osint", osint],
  ["osint-proposer", osintProposer],
]);
const TEASER_CHARS = 400;

export function hasView(env: string): boolean {
  return VIEWS.has(env);
}

/** A user's own environment may have a built-in one's id, and another shape. */
function fromView<Value>(env: string, take: (view: View<unknown>) => Value): Value | undefined {
  const view = VIEWS.get(env);
  try {
    return view && take(view);
  } catch {
    return undefined;
  }
}

export function teaserOf(env: string, observation: unknown): string {
  const teaser = fromView(env, (view) => view.teaser(observation));
  return (teaser ?? JSON.stringify(observation, null, 1) ?? "").slice(0, TEASER_CHARS);
}

export function marksOf(env: string, { observation, metadata }: Result): Mark[] {
  return fromView(env, (view) => view.marks?.(observation, metadata)) ?? [];
}

export function scoringOf(env: string, { metadata }: Result): string | undefined {
  return VIEWS.get(env)?.scoring?.(metadata);
}

interface Props {
  env: string;
  first: Result;
  current: Result;
  steps: Step[];
  play?: Play;
}

function sceneOf({ first, current: { observation, metadata }, steps, play }: Props): Scene<unknown> {
  return { first: first.observation, current: observation, metadata, steps, play };
}

/** An observation in its environment's view or, if there is none, field by field. */
export function Observed(props: Props): VNode {
  const [viewError] = useErrorBoundary();
  const view = VIEWS.get(props.env);
  if (view && !viewError) return <view.Show {...sceneOf(props)} />;
  return (
    <Card title="Observation">
      <Value value={props.current.observation} />
    </Card>
  );
}

export function ViewControls(props: Props & { play: Play }): VNode | null {
  const [viewError] = useErrorBoundary();
  const Controls = VIEWS.get(props.env)?.Controls;
  return Controls && !viewError ? <Controls {...sceneOf(props)} play={props.play} /> : null;
}
