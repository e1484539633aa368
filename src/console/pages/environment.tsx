import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { EnvironmentInfo, ResetOptions, Schemas } from "../../client/index.ts";
import { useLoad, useWork } from "../loading.ts";
import { link, setQuery, wholeNumber } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Button, Chips, Form } from "../ui/controls.tsx";
import { Card, Fold, Heading } from "../ui/layout.tsx";
import type { Schema } from "../ui/schema.ts";
import { SchemaField } from "../ui/schema-form.tsx";
import { Loaded, Problem, statusOf } from "../ui/states.tsx";
import { Json, LazyFold } from "../ui/value.tsx";
import { Observed } from "../views/index.tsx";
import { Snippets } from "./snippets.tsx";
import { sampleOf, startPlaying } from "./starting.ts";

/** The page sets these itself, or they are for programs. */
const UNOFFERED = "task_id seed run_id tags episode_id resume request_id prompt on_invalid".split(" ");

function offeredOptions({ properties = {} }: Schema): Schema {
  return {
    type: "object",
    properties: Object.fromEntries(Object.entries(properties).filter(([name]) => !UNOFFERED.includes(name))),
  };
}

function Environment(props: { env: EnvironmentInfo; schemas: Schemas; query: URLSearchParams }): VNode {
  const { env, schemas, query } = props;
  const { client } = useSession();
  const work = useWork();
  const task = env.tasks.find(({ task_id }) => task_id === query.get("task")) ?? env.tasks[0];
  const seed = wholeNumber(query.get("seed")) ?? 0;
  const [draft, setDraft] = useState<unknown>({});
  const [options, setOptions] = useState<ResetOptions>({});
  const isPicked = options.index !== undefined || options.item_id !== undefined;
  const reset = { ...options, task_id: task?.task_id, seed: isPicked ? undefined : seed };
  const sample = useLoad(() => sampleOf(client, env.id, reset), [task, seed, options]);
  const play = (): Promise<void> => work.run(() => startPlaying(client, env.id, reset));
  const tasks = new Map(env.tasks.map((one) => [one.task_id, one]));
  return (
    <>
      <Heading
        title={env.name}
        above={<a href={link([])}>Environments</a>}
        actions={
          <>
            <a class="button" href={link(["runs"], { env: env.id })}>
              Runs
            </a>
            <a class="button" href={`${env.url}/docs`}>
              API reference
            </a>
          </>
        }
      >
        {env.description}
      </Heading>
      <div class="split side-first">
        <div class="stack">
          <Card title="Tasks">
            <Chips
              look="stacked"
              label="Task"
              options={[...tasks.keys()]}
              nameOf={(id) => `${tasks.get(id)?.name} (${tasks.get(id)?.difficulty})`}
              value={task?.task_id}
              onChange={(id) => setQuery({ task: id })}
            />
            <p class="muted">
              <code>{task?.task_id}</code> {task?.description}
            </p>
            <Fold title="Reset options">
              <Form submit="Apply" onSubmit={() => setOptions(draft as ResetOptions)}>
                <SchemaField
                  name=""
                  required
                  schema={offeredOptions(schemas.reset)}
                  value={draft}
                  onChange={setDraft}
                />
              </Form>
            </Fold>
            <LazyFold title="Action schema">{() => <Json value={schemas.action} />}</LazyFold>
          </Card>
          <Snippets env={env.id} task={task?.task_id ?? ""} needsKey={statusOf(sample.error) === 401} />
        </div>
        <div class="stack">
          <div class="card-head">
            <h2>
              A sample item <span class="muted">seed {sample.data?.metadata.seed ?? seed}</span>
            </h2>
            <div class="row">
              <Button onClick={() => setQuery({ seed: seed + 1 })}>Another</Button>
              <Button look="primary" onClick={play}>
                Play this item
              </Button>
            </div>
          </div>
          <Problem error={work.error} />
          <Loaded from={sample}>
            {(first) => (
              <Observed key={first.metadata.item_id} env={env.id} first={first} current={first} steps={[]} />
            )}
          </Loaded>
        </div>
      </div>
    </>
  );
}

export function EnvironmentPage({ id, query }: { id: string; query: URLSearchParams }): VNode {
  const { client } = useSession();
  const loading = useLoad(() => Promise.all([client.environment(id), client.schemas(id)]), []);
  return (
    <Loaded from={loading}>
      {([env, schemas]) => <Environment env={env} schemas={schemas} query={query} />}
    </Loaded>
  );
}
