import type { VNode } from "preact";
import { counted, summary, whole, words } from "../format.ts";
import { Badge, Card, Fold } from "../ui/layout.tsx";
import { Json, LazyFold } from "../ui/value.tsx";
import { callIn, DriftMove } from "./schema-drift-move.tsx";
import { changesBetween, signatureOf } from "./tool-schemas.ts";
import type { Drift } from "./types.ts";
import type { Scene, View } from "./view.ts";

type Observation = Drift.Observation;

function Turn({
  before,
  after,
  isLast,
}: {
  before: Observation;
  after: Observation;
  isLast: boolean;
}): VNode {
  const { action, response } = after.history.find(({ step }) => step === after.step) ?? {};
  const { type = "unreadable reply", ...details } = action ?? {};
  const call = callIn(action);
  const { removed, added } = changesBetween(before.tool_schemas, after.tool_schemas);
  const diff = [
    ...removed.map((line) => ["bad", `− ${line}`]),
    ...added.map((line) => ["good", `+ ${line}`]),
  ];
  return (
    <li class={response?.ok === false ? "failed" : undefined}>
      <div class="row">
        <b>{call ? <code>{`${call.tool}.${call.endpoint}`}</code> : words(type)}</b>
        {type === "retry_with_variant" && <Badge>retry</Badge>}
        {response && <Badge tone={response.ok ? "good" : "bad"}>{response.status}</Badge>}
      </div>
      {Object.keys(details).length > 0 && (
        <code class="muted">{call ? JSON.stringify(call.params ?? {}) : summary(details)}</code>
      )}
      {response?.error && <p class="bad">{response.error}</p>}
      {(isLast || !response) && <p class="muted">{after.feedback}</p>}
      {diff.length > 0 && (
        <figure class="diff">
          <figcaption>What changed in the schema</figcaption>
          {diff.map(([tone, line]) => (
            <code key={line} class={tone}>
              {line}
            </code>
          ))}
        </figure>
      )}
      {response?.body != null && (
        <LazyFold title="Response" open={isLast && call !== undefined}>
          {() => <Json value={response.body} />}
        </LazyFold>
      )}
    </li>
  );
}

function Show(scene: Scene<Observation>): VNode {
  const { first, current, steps, play } = scene;
  return (
    <>
      <Card
        title="Task"
        aside={
          <>
            <Badge>{current.difficulty}</Badge>
            <Badge>{counted(current.max_steps - current.step, "step")} left</Badge>
            <Badge>{whole(current.token_budget_remaining)} tokens left</Badge>
          </>
        }
      >
        <p class="prose">{current.task_description}</p>
        <p class="muted">{current.success_criteria.join(" ")}</p>
        <Fold title="The tools, as last seen" open={steps.length === 0 && !play}>
          <pre class="whole">
            {Object.entries(current.tool_schemas)
              .flatMap(([tool, endpoints]) =>
                Object.entries(endpoints).map(([name, endpoint]) => `${tool}.${signatureOf(name, endpoint)}`),
              )
              .join("\n")}
          </pre>
        </Fold>
      </Card>
      {steps.length > 0 && (
        <Card title="Tool calls">
          <ol class="calls">
            {steps.map(({ step, observation }, place) => (
              <Turn
                key={step}
                before={steps[place - 1]?.observation ?? first}
                after={observation}
                isLast={place === steps.length - 1}
              />
            ))}
          </ol>
          {current.drift_events_visible.map(({ tool, kind, endpoint, fires_at_step }, place) => (
            <p key={place} class="notice warn">
              Drift at step {fires_at_step}: {words(kind)} in {endpoint ? `${tool}.${endpoint}` : tool}
            </p>
          ))}
        </Card>
      )}
    </>
  );
}

export const schemaDrift: View<Observation> = {
  Show,
  Controls: DriftMove,
  scoring: ({ rules }) =>
    rules === "strict"
      ? "The score is the rubric total without efficiency, rescaled to end at 1. An unfinished task gets at most 0.2."
      : "The score is the share of the goals that were met, or 0 after a catastrophe.",
  teaser: ({ task_description }) => task_description,
};
