import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted, ownValue, summary, whole, words } from "../format.ts";
import { Chips, Form, Select, TextInput } from "../ui/controls.tsx";
import { Badge, Card, Fold } from "../ui/layout.tsx";
import { SchemaField } from "../ui/schema-form.tsx";
import { Json, LazyFold } from "../ui/value.tsx";
import { changesBetween, paramsSchema, signatureOf, type Tools } from "./tool-schemas.ts";
import type { Scene, View } from "./view.ts";

interface Call {
  tool: string;
  endpoint: string;
  params?: unknown;
}

interface Entry {
  step: number;
  /** As the environment read it, even if it was sent as text. */
  action: ({ type: string; tool_call?: Call; retry?: Call } & Record<string, unknown>) | null;
  response: { ok: boolean; status: number; body: unknown; error: string | null } | null;
}

interface Observation {
  difficulty: string;
  step: number;
  max_steps: number;
  token_budget_remaining: number;
  task_description: string;
  success_criteria: string[];
  tool_schemas: Tools;
  history: Entry[];
  drift_events_visible: { tool: string; kind: string; endpoint: string | null; fires_at_step: number }[];
  feedback: string;
}

const MOVES = ["Call", "Inspect", "Report a drift", "Finish"] as const;
const DRIFT_KINDS = [
  "field_rename",
  "endpoint_deprecation",
  "new_required_param",
  "tool_removal",
  "rate_limit_tightening",
  "response_restructure",
  "error_code_remap",
];

function CallForm({ current, act, tool }: Scene<Observation> & { tool: string }): VNode {
  const endpoints = Object.keys(ownValue(current.tool_schemas, tool) ?? {});
  const [chosen, setChosen] = useState("");
  const [typed, setTyped] = useState<{ form: string; params: unknown }>();
  const endpoint = endpoints.includes(chosen) ? chosen : (endpoints[0] ?? "");
  const schema = paramsSchema(current.tool_schemas, tool, endpoint);
  // Another endpoint, or the same one after a drift, starts with empty boxes.
  const form = JSON.stringify([endpoint, schema]);
  const params = typed?.form === form ? typed.params : {};
  function choose(name: string): void {
    setChosen(name);
    setTyped(undefined);
  }
  return (
    <Form
      submit="Call it"
      onSubmit={() => act?.({ type: "call_tool", tool_call: { tool, endpoint, params } })}
    >
      <Select label="Endpoint" options={endpoints} value={endpoint} onChange={choose} />
      <SchemaField
        key={form}
        name=""
        required
        schema={schema}
        value={params}
        onChange={(next) => setTyped({ form, params: next })}
      />
    </Form>
  );
}

function Controls(scene: Scene<Observation>): VNode {
  const tools = Object.keys(scene.current.tool_schemas);
  const [move, setMove] = useState<(typeof MOVES)[number]>("Call");
  const [tool, setTool] = useState(tools[0] ?? "");
  const [drift_kind, setDriftKind] = useState("field_rename");
  const [text, setText] = useState("");
  const send = (action: object) => (): void => scene.act?.(action);
  return (
    <Card
      title="Your move"
      aside={<Chips look="tabs" label="Move" options={MOVES} value={move} onChange={setMove} />}
    >
      {move !== "Finish" && <Chips label="Tool" options={tools} value={tool} onChange={setTool} />}
      {move === "Call" && <CallForm key={tool} {...scene} tool={tool} />}
      {move === "Inspect" && (
        <Form submit="Inspect its schema" onSubmit={send({ type: "inspect_schema", inspect: { tool } })}>
          <small>It shows the tool as it is now, which may not be as you last saw it.</small>
        </Form>
      )}
      {move === "Report a drift" && (
        <Form submit="Report it" onSubmit={send({ type: "report_drift", report: { tool, drift_kind } })}>
          <Chips label="What changed" options={DRIFT_KINDS} value={drift_kind} onChange={setDriftKind} />
        </Form>
      )}
      {move === "Finish" && (
        <Form
          submit="Complete the task"
          onSubmit={send({ type: "complete_task", complete: { summary: text } })}
        >
          <TextInput label="Summary" value={text} onChange={setText} />
        </Form>
      )}
    </Card>
  );
}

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
  const call = action?.tool_call ?? action?.retry;
  const { removed, added } = changesBetween(before.tool_schemas, after.tool_schemas);
  const diff = [
    ...removed.map((line) => ["bad", `− ${line}`]),
    ...added.map((line) => ["good", `+ ${line}`]),
  ];
  return (
    <li class={response?.ok === false ? "failed" : undefined}>
      <div class="row">
        <b>{call ? <code>{`${call.tool}.${call.endpoint}`}</code> : words(type)}</b>
        {response && <Badge tone={response.ok ? "good" : "bad"}>{response.status}</Badge>}
      </div>
      {action && <code class="muted">{call ? JSON.stringify(call.params) : summary(details)}</code>}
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
  const { first, current, steps, act } = scene;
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
        <Fold title="The tools, as last seen" open={steps.length === 0 && !act}>
          <pre>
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
      {act && <Controls {...scene} />}
    </>
  );
}

export const schemaDrift: View<Observation> = { Show, teaser: ({ task_description }) => task_description };
