import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RunPage, RunSummary } from "../../client/index.ts";
import { useLoad } from "../loading.ts";
import { describeRun } from "../runs/parts.tsx";
import { useSession } from "../session.ts";
import { Button, optionsWith, Select } from "../ui/controls.tsx";

const PAGE_RUNS = 50;

export interface RunChoices {
  runs: RunSummary[];
  /** Set while there are older runs. */
  more?(): void;
}

/** The runs to choose from, newest first. An agent's key cannot list them, and gets none. */
export function useRunChoices(): RunChoices {
  const { client } = useSession();
  const [newer, setNewer] = useState<Partial<RunPage>>({});
  const cursor = newer.next_cursor ?? undefined;
  const { data, isStale } = useLoad(() => client.runs({ cursor, limit: PAGE_RUNS }), [cursor]);
  const runs = [...(newer.runs ?? []), ...((!isStale && data?.runs) || [])];
  const next_cursor = data?.next_cursor;
  return { runs, more: next_cursor == null ? undefined : () => !isStale && setNewer({ runs, next_cursor }) };
}

export function RunPicker(props: {
  label: string;
  runs: RunSummary[];
  value: string;
  onChange(id: string): void;
}): VNode {
  const { runs, ...choice } = props;
  const names = new Map(runs.map((run) => [run.run_id, describeRun(run)]));
  const options = optionsWith(names.keys(), choice.value);
  return <Select {...choice} blank="" options={options} nameOf={(id) => names.get(id) ?? id} />;
}

export function OlderRuns({ more }: RunChoices): VNode | null {
  return more ? <Button onClick={more}>Offer older runs</Button> : null;
}
