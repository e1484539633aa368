import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { EnvironmentInfo, GymClient, RunSummary } from "../../client/index.ts";
import { useWork } from "../loading.ts";
import { go } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Form, Select } from "../ui/controls.tsx";
import { Card } from "../ui/layout.tsx";
import { Problem, statusOf } from "../ui/states.tsx";

const LENGTHS = ["20", "200", "1000"];
/** A browser opens six connections to a server, and the page needs some of its own. */
const PLAYERS = 3;

/** Why this tab stopped playing a run, by the run's id. */
export const policyFaults = new Map<string, Error>();

async function playRun(
  client: GymClient,
  run: RunSummary,
  env: EnvironmentInfo,
  policy: string,
): Promise<void> {
  const tasks = env.tasks.filter(({ default_level }) => default_level === undefined);
  let begun = 0;
  async function player(): Promise<void> {
    while (begun < (run.episodes ?? 0)) {
      const task_id = tasks[begun++ % tasks.length]?.task_id;
      let result = await client.reset(env.id, { run_id: run.run_id, task_id });
      const id = result.episode_id as string;
      while (!result.done) result = await client.step(env.id, id, await client.suggest(id, policy));
    }
  }
  await Promise.all(Array.from({ length: PLAYERS }, player)).catch((error: Error) => {
    // A conflict means that somebody has closed the run.
    if (statusOf(error) !== 409) policyFaults.set(run.run_id, error);
  });
}

export function PolicyRun({
  environments,
  env: wanted,
}: {
  environments: EnvironmentInfo[];
  env?: string;
}): VNode | null {
  const { client } = useSession();
  const work = useWork();
  const [envId, setEnvId] = useState(wanted);
  const [chosen, setChosen] = useState("heuristic");
  const [length, setLength] = useState("200");
  const env = environments.find(({ id }) => id === envId) ?? environments[0];
  const policy = env?.policies.find((name) => name === chosen) ?? env?.policies[0];
  if (!env || !policy) return null;
  const start = async (): Promise<void> => {
    const name = `${env.id}, ${policy}`;
    const run = await client.createRun({ env: env.id, name, episodes: Number(length), reset: { seed: 0 } });
    playRun(client, run, env, policy);
    go(["runs", run.run_id]);
  };
  return (
    <Card title="Try a built-in policy">
      <p class="muted">
        This tab plays the episodes, taking the tasks in turn, for as long as it stays open.
      </p>
      <Form inline submit="Start a run" onSubmit={() => work.run(start)}>
        <Select label="Play" options={environments.map(({ id }) => id)} value={env.id} onChange={setEnvId} />
        <Select label="Policy" options={env.policies} value={policy} onChange={setChosen} />
        <Select label="Episodes" options={LENGTHS} value={length} onChange={setLength} />
      </Form>
      <Problem error={work.error} />
    </Card>
  );
}
