import type { VNode } from "preact";
import { useDraft } from "../episode/drafts.ts";
import { MoveForm } from "../episode/move-form.tsx";
import { ownValue } from "../format.ts";
import { Chips, Select, TextInput } from "../ui/controls.tsx";
import { Card } from "../ui/layout.tsx";
import { SchemaField } from "../ui/schema-form.tsx";
import { paramsSchema } from "./tool-schemas.ts";
import type { Drift } from "./types.ts";
import type { PlayedScene } from "./view.ts";

type Scene = PlayedScene<Drift.Observation>;

const MOVES = ["Call", "Inspect", "Report a drift", "Finish"] as const;

export function callIn(action: Drift.Action | null | undefined): Drift.Call | undefined {
  if (action?.type === "call_tool") return action.tool_call ?? undefined;
  return action?.type === "retry_with_variant" ? (action.retry ?? undefined) : undefined;
}

function CallForm({ current, steps, play, tool }: Scene & { tool: string }): VNode {
  const endpoints = ownValue(current.tool_schemas, tool) ?? {};
  const names = Object.keys(endpoints);
  const [chosen, setChosen] = useDraft(`endpoint of ${tool}`, "");
  const endpoint = names.includes(chosen) ? chosen : (names[0] ?? "");
  const schema = paramsSchema(current.tool_schemas, tool, endpoint);

  // A call that failed stays, to be corrected. One that worked leaves empty boxes, so it is not sent again by mistake.
  const successes = steps.filter(({ observation }) => {
    const { action, response } = observation.history.at(-1) ?? {};
    return response?.ok && callIn(action)?.tool === tool && callIn(action)?.endpoint === endpoint;
  });
  const draftName = `call ${successes.length} of ${tool}.${endpoint}`;
  const [typed, setTyped] = useDraft<Record<string, unknown>>(draftName, {});
  // A drift may have taken away a box that was filled in.
  const given = Object.entries(typed).filter(
    ([name, value]) => value !== undefined && Object.hasOwn(schema.properties ?? {}, name),
  );
  const params = Object.fromEntries(given);
  const required = ownValue(endpoints, endpoint)?.required ?? [];

  const last = current.history.at(-1);
  const isRetry = last?.response?.ok === false && callIn(last.action)?.tool === tool;
  const call = { tool, endpoint, params };
  return (
    <MoveForm
      submit={isRetry ? "Retry it" : "Call it"}
      missing={given.length === 0 && required.length > 0 && `Fill in the call first: ${required.join(", ")}.`}
      onSend={() =>
        play.act(
          isRetry ? { type: "retry_with_variant", retry: call } : { type: "call_tool", tool_call: call },
        )
      }
    >
      <Select label="Endpoint" options={names} value={endpoint} onChange={setChosen} />
      <SchemaField
        key={draftName}
        name=""
        required
        schema={schema}
        value={params}
        onChange={(next) => setTyped(next as Record<string, unknown>)}
      />
    </MoveForm>
  );
}

export function DriftMove(scene: Scene): VNode {
  const { current, play } = scene;
  const tools = Object.keys(current.tool_schemas);
  const [move, setMove] = useDraft<(typeof MOVES)[number]>("move", "Call");
  const [tool, setTool] = useDraft("tool", tools[0] ?? "");
  const [drift_kind, setDriftKind] = useDraft<string | undefined>(`drift at ${current.step}`, undefined);
  const [summary, setSummary] = useDraft("summary", "");
  return (
    <Card
      title="Your move"
      aside={<Chips look="tabs" label="Move" options={MOVES} value={move} onChange={setMove} />}
    >
      {move !== "Finish" && <Chips label="Tool" options={tools} value={tool} onChange={setTool} />}
      {move === "Call" && <CallForm {...scene} tool={tool} />}
      {move === "Inspect" && (
        <MoveForm
          submit="Inspect its schema"
          onSend={() => play.act({ type: "inspect_schema", inspect: { tool } })}
        >
          <small>It shows the tool as it is now, which may not be as you last saw it.</small>
        </MoveForm>
      )}
      {move === "Report a drift" && (
        <MoveForm
          submit="Report it"
          missing={!drift_kind && "Choose what changed first."}
          onSend={() => play.act({ type: "report_drift", report: { tool, drift_kind } })}
        >
          <Chips
            label="What changed"
            options={play.choices("drift_kind")}
            value={drift_kind}
            onChange={setDriftKind}
          />
        </MoveForm>
      )}
      {move === "Finish" && (
        <MoveForm
          final
          submit="Complete the task"
          onSend={() => play.act({ type: "complete_task", complete: { summary } })}
        >
          <TextInput label="Summary" value={summary} onChange={setSummary} />
        </MoveForm>
      )}
    </Card>
  );
}
