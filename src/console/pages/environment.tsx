import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { EnvironmentInfo, ResetOptions, Schemas } from "../../client/index.ts";
import { retryAll, useLoad, useWork } from "../loading.ts";
import { link, setQuery } from "../navigation.ts";
import { LEVELS } from "../runs/level-chart.tsx";
import { useIsAdmin, useSession } from "../session.ts";
import { Button, Chips, Form, TextInput } from "../ui/controls.tsx";
import { Card, Heading } from "../ui/layout.tsx";
import type { Schema } from "../ui/schema.ts";
import { SchemaField } from "../ui/schema-form.tsx";
import { Loaded, Problem, statusOf, Waiting } from "../ui/states.tsx";
import { Json, LazyFold } from "../ui/value.tsx";
import { Observed } from "../views/index.tsx";
import { optionsIn, resetIn, UNOFFERED } from "./sample-address.ts";
import { Snippets } from "./snippets.tsx";
import { sampleOf, startPlaying } from "./starting.ts";

const LEVEL_CHOICES = LEVELS.map(String);
const NO_LEVEL = "none";

interface Props {
  env: EnvironmentInfo;
  schemas: Schemas;
  query: URLSearchParams;
}

function TaskChoice({ env: { tasks }, reset }: { env: EnvironmentInfo; reset: ResetOptions }): VNode {
  const byId = new Map(tasks.map((one) => [one.task_id, one]));
  const task = byId.get(reset.task_id ?? "");
  const levelled = task?.levels ? task : tasks.find(({ levels }) => levels);
  const chooseTask = (id: string): void =>
    setQuery({ task: id, file: undefined, ...(!byId.get(id)?.levels && { level: undefined }) });
  const chooseLevel = (level: string): void =>
    setQuery(
      level === NO_LEVEL ? { task: task?.task_id, level: undefined } : { task: levelled?.task_id, level },
    );
  return (
    <>
      <Chips
        look="stacked"
        label="Task"
        options={[...byId.keys()]}
        nameOf={(id) =>
          `${byId.get(id)?.name} (${byId.get(id)?.default_level ? "levels 1 to 10" : byId.get(id)?.difficulty})`
        }
        value={task?.task_id}
        onChange={chooseTask}
      />
      <p class="muted">
        <code>{task?.task_id}</code> {task?.description}
      </p>
      {levelled && (
        <Chips
          label={levelled === task ? "Level" : `Level, in “${levelled.name}”`}
          options={task?.default_level ? LEVEL_CHOICES : [NO_LEVEL, ...LEVEL_CHOICES]}
          value={String(reset.level ?? task?.default_level ?? NO_LEVEL)}
          onChange={chooseLevel}
        />
      )}
    </>
  );
}

function SeedForm({ seed }: { seed: string }): VNode {
  const [typed, setTyped] = useState({ forSeed: seed, text: seed });
  const text = typed.forSeed === seed ? typed.text : seed;
  return (
    <Form inline submit="Show it" onSubmit={() => setQuery({ seed: text.trim() })}>
      <TextInput label="Seed" value={text} onChange={(next) => setTyped({ forSeed: seed, text: next })} />
    </Form>
  );
}

function OptionsForm({
  schema: { properties = {} },
  options,
}: {
  schema: Schema;
  options: ResetOptions;
}): VNode {
  const [draft, setDraft] = useState<unknown>(options);
  const offered = Object.entries(properties).filter(([name]) => !UNOFFERED.includes(name));
  const text = JSON.stringify(draft);
  return (
    <Form submit="Apply" onSubmit={() => setQuery({ options: text === "{}" ? undefined : text })}>
      <SchemaField
        name=""
        required
        schema={{ type: "object", properties: Object.fromEntries(offered) }}
        value={draft}
        onChange={setDraft}
      />
    </Form>
  );
}

function Samples({ env, schemas, query, options }: Props & { options: ResetOptions }): VNode {
  const { client } = useSession();
  const work = useWork();
  const reset = resetIn(query, env, options);
  const { seed } = reset;
  const sample = useLoad(() => sampleOf(client, env.id, reset), [JSON.stringify(reset)]);
  const first = sample.error ? undefined : sample.data;
  const { level, seed: shownSeed, item_id, ignored = [] } = first?.metadata ?? {};
  return (
    <div class="split side-first">
      <div class="stack">
        <Card title="Tasks">
          <TaskChoice env={env} reset={reset} />
          {seed !== undefined && <SeedForm seed={String(seed)} />}
          <LazyFold title="Reset options" open={query.has("options") || undefined}>
            {() => <OptionsForm key={JSON.stringify(options)} schema={schemas.reset} options={options} />}
          </LazyFold>
          <LazyFold title="Action schema">{() => <Json value={schemas.action} />}</LazyFold>
        </Card>
        <Snippets env={env.id} reset={reset} needsKey={statusOf(sample.error) === 401} />
      </div>
      <div class="stack">
        <div class="card-head">
          <h2>
            A sample item{" "}
            {first && (
              <span class="muted">
                {level !== undefined && `level ${level}, `}seed {shownSeed}
              </span>
            )}
          </h2>
          <div class="row">
            {seed !== undefined && (
              <Button onClick={() => setQuery({ seed: typeof seed === "number" ? seed + 1 : 0 })}>
                Another
              </Button>
            )}
            {first && (
              <Button look="primary" onClick={() => work.run(() => startPlaying(client, env.id, reset))}>
                Play this item
              </Button>
            )}
          </div>
        </div>
        {sample.error ? <Problem error={sample.error} retry={retryAll} /> : <Problem error={work.error} />}
        {ignored.length > 0 && <p class="notice warn">This environment ignores: {ignored.join(", ")}</p>}
        {first && <Observed key={item_id} env={env.id} first={first} current={first} steps={[]} />}
        {!(first || sample.error) && <Waiting />}
      </div>
    </div>
  );
}

function samplesOrProblem(props: Props): VNode {
  try {
    return <Samples {...props} options={optionsIn(props.query)} />;
  } catch (error) {
    return (
      <div class="notice bad">
        <p role="alert">The reset options in this address cannot be used. {(error as Error).message}</p>
        <Button onClick={() => setQuery({ options: undefined })}>Drop them</Button>
      </div>
    );
  }
}

function Environment(props: Props): VNode {
  const { env } = props;
  const isAdmin = useIsAdmin();
  return (
    <>
      <Heading
        title={env.name}
        above={<a href={link([])}>Environments</a>}
        actions={
          <>
            {isAdmin && (
              <a class="button" href={link(["runs"], { env: env.id })}>
                Runs
              </a>
            )}
            <a class="button" href={`${env.url}/docs`}>
              API reference
            </a>
          </>
        }
      >
        {env.description}
      </Heading>
      {samplesOrProblem(props)}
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
