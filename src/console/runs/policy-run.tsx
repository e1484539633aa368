import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { EnvironmentInfo } from "../../client/index.ts";
import { useWork } from "../loading.ts";
import { go } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Form, Select } from "../ui/controls.tsx";
import { Card } from "../ui/layout.tsx";
import { Problem } from "../ui/states.tsx";

const LENGTHS = ["20", "200", "1000"];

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
    const standard = env.tasks.filter(({ default_level }) => default_level === undefined);
    const tasks = standard.length > 0 ? standard.map(({ task_id }) => task_id) : undefined;
    const suite = [{ env: env.id, episodes: Number(length), tasks }];
    const { runs } = await client.createEvaluation({ name, policy, suite });
    go(["runs", ...runs.map(({ run_id }) => run_id)]);
  };
  return (
    <Card title="Try a built-in policy">
      <p class="muted">The server plays the episodes, taking the tasks in turn. You may close this tab.</p>
      <Form inline submit="Start a run" onSubmit={() => work.run(start)}>
        <Select label="Play" options={environments.map(({ id }) => id)} value={env.id} onChange={setEnvId} />
        <Select label="Policy" options={env.policies} value={policy} onChange={setChosen} />
        <Select label="Episodes" options={LENGTHS} value={length} onChange={setLength} />
      </Form>
      <Problem error={work.error} />
    </Card>
  );
}
