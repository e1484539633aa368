import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Result } from "../../client/index.ts";
import { useLoad, type Work } from "../loading.ts";
import { useSession } from "../session.ts";
import { Button, Chips, Form, Select } from "../ui/controls.tsx";
import { Card, Fold } from "../ui/layout.tsx";
import { blankOf, type Schema } from "../ui/schema.ts";
import { SchemaField } from "../ui/schema-form.tsx";
import { Loaded } from "../ui/states.tsx";
import { hasView } from "../views/index.tsx";

const WAYS = ["Policy", "Form", "Text"] as const;

interface Props {
  env: string;
  latest: Result;
  work: Work;
  step(action: unknown): Promise<Result>;
}

function ActionForm({ schema, work, step }: Props & { schema: Schema }): VNode {
  const [action, setAction] = useState(() => blankOf(schema));
  return (
    <Form submit="Send action" onSubmit={() => work.run(() => step(action))}>
      <SchemaField name="" required schema={schema} value={action} onChange={setAction} />
    </Form>
  );
}

function TextForm({ latest, work, step }: Props): VNode {
  const [text, setText] = useState("");
  const { prompt } = latest.metadata;
  return (
    <Form submit="Send text" onSubmit={() => work.run(() => step({ text }).then(() => setText("")))}>
      {prompt && (
        <Fold title="The prompt that a model sees">
          <pre class="prose">{prompt}</pre>
        </Fold>
      )}
      <label class="field">
        <span>A model's raw reply</span>
        <textarea
          class="mono"
          rows={5}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <small>Text that the environment cannot read is scored, as it would be in training.</small>
    </Form>
  );
}

function PolicyForm({ policies, latest, work, step }: Props & { policies: string[] }): VNode {
  const { client } = useSession();
  const [policy, setPolicy] = useState(policies.includes("heuristic") ? "heuristic" : (policies[0] ?? ""));
  const goesOn = useRef(false);
  const stop = (): void => {
    goesOn.current = false;
  };
  useEffect(() => stop, []);
  const move = async (): Promise<Result> => step(await client.suggest(latest.episode_id as string, policy));
  async function finish(): Promise<void> {
    goesOn.current = true;
    try {
      while (goesOn.current && !(await move()).done);
    } finally {
      stop();
    }
  }
  if (policies.length === 0) return <p class="muted">This environment has no built-in policy.</p>;
  return (
    <>
      <Select label="Built-in policy" options={policies} value={policy} onChange={setPolicy} />
      <div class="row">
        <Button onClick={() => work.run(move)}>Let it move</Button>
        <Button onClick={() => (goesOn.current ? stop() : work.run(finish))}>
          {goesOn.current ? "Stop" : "Let it finish"}
        </Button>
      </div>
    </>
  );
}

export function Moves(props: Props): VNode {
  const { client } = useSession();
  const { env, latest } = props;
  const loading = useLoad(() => Promise.all([client.environment(env), client.schemas(env)]), [env]);
  // A fitting view has controls of its own.
  const [way, setWay] = useState<(typeof WAYS)[number]>(hasView(env) ? "Policy" : "Form");
  return (
    <Card
      title="Next move"
      aside={<Chips look="tabs" label="Way to move" options={WAYS} value={way} onChange={setWay} />}
    >
      <Loaded from={loading}>
        {([{ policies, tasks }, { action }]) => (
          <>
            {!hasView(env) && (
              <p>{tasks.find(({ task_id }) => task_id === latest.metadata.task_id)?.description}</p>
            )}
            {way === "Policy" && <PolicyForm {...props} policies={policies} />}
            {way === "Form" && <ActionForm {...props} schema={action} />}
            {way === "Text" && <TextForm {...props} />}
          </>
        )}
      </Loaded>
    </Card>
  );
}
