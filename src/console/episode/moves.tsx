import type { VNode } from "preact";
import type { EnvironmentInfo, Result } from "../../client/index.ts";
import { useIsAdmin } from "../session.ts";
import { Button, Chips, Select } from "../ui/controls.tsx";
import { Card, Fold } from "../ui/layout.tsx";
import { blankOf, type Schema, shapesOf } from "../ui/schema.ts";
import { SchemaField } from "../ui/schema-form.tsx";
import { hasView } from "../views/index.tsx";
import { useDraft } from "./drafts.ts";
import { MoveForm, TextBox } from "./move-form.tsx";
import type { Mover } from "./use-mover.ts";

const INPUT_MODES = ["Policy", "Form", "Text"] as const;

interface Props {
  env: EnvironmentInfo;
  schema: Schema;
  latest: Result;
  mover: Mover;
}

function ActionForm({ schema, mover }: Props): VNode {
  const [action, setAction] = useDraft("action", blankOf(schema));
  const isBlank = (JSON.stringify(action) ?? "{}") === "{}";
  const hasFields = shapesOf(schema).every(({ properties = {} }) => Object.keys(properties).length > 0);
  return (
    <MoveForm
      final
      submit="Send action"
      missing={isBlank && hasFields && "Fill in the action first."}
      onSend={() => mover.act(action)}
    >
      <SchemaField name="" required schema={schema} value={action} onChange={setAction} />
    </MoveForm>
  );
}

function TextForm({ latest, mover }: Props): VNode {
  const [text, setText] = useDraft(`text at ${latest.step}`, "");
  const { prompt } = latest.metadata;
  return (
    <MoveForm
      submit="Send text"
      missing={!text.trim() && "Write a reply first."}
      onSend={() => mover.act({ text })}
    >
      {prompt && (
        <Fold title="The prompt that a model sees">
          <pre class="whole">{prompt}</pre>
        </Fold>
      )}
      <TextBox label="A model's raw reply" look="mono" value={text} onChange={setText} />
      <small>Text that the environment cannot read is scored, as it would be in training.</small>
    </MoveForm>
  );
}

function PolicyForm({ env, mover }: Props): VNode {
  const isAdmin = useIsAdmin();
  const policies = env.policies.filter((name) => isAdmin || name !== "oracle");
  const [policy, setPolicy] = useDraft(
    "policy",
    policies.includes("heuristic") ? "heuristic" : (policies[0] ?? ""),
  );
  if (policies.length === 0)
    return <p class="muted">This environment has no built-in policy for your key.</p>;
  return (
    <>
      <Select label="Built-in policy" options={policies} value={policy} onChange={setPolicy} />
      <div class="row">
        <Button onClick={() => mover.letPolicy(policy, false)}>Let it move</Button>
        <Button onClick={mover.stopPolicy ?? (() => mover.letPolicy(policy, true))}>
          {mover.stopPolicy ? "Stop" : "Let it finish"}
        </Button>
      </div>
    </>
  );
}

export function Moves(props: Props): VNode {
  const { env, latest } = props;
  // An environment's view has its own controls, so the form is not needed first.
  const [way, setWay] = useDraft<(typeof INPUT_MODES)[number]>("way", hasView(env.id) ? "Policy" : "Form");
  return (
    <Card
      title="Next move"
      aside={<Chips look="tabs" label="Way to move" options={INPUT_MODES} value={way} onChange={setWay} />}
    >
      {!hasView(env.id) && (
        <p>{env.tasks.find(({ task_id }) => task_id === latest.metadata.task_id)?.description}</p>
      )}
      {way === "Policy" && <PolicyForm {...props} />}
      {way === "Form" && <ActionForm {...props} />}
      {way === "Text" && <TextForm {...props} />}
    </Card>
  );
}
