import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RunSummary } from "../../client/index.ts";
import { decimal, moment, whole } from "../format.ts";
import { useLoad } from "../loading.ts";
import { link, setQuery, wholeNumber } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Pager } from "../ui/controls.tsx";
import { Card, type Column, Empty, Heading, Table } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { EnvironmentFilter, isLive, nameOf, RunLink, RunStatus, ScoreBar } from "./parts.tsx";
import { PolicyRun } from "./policy-run.tsx";

const COLUMNS: Column<RunSummary>[] = [
  { name: "Run", cell: (run) => <RunLink run={run} /> },
  { name: "Score", cell: (run) => <ScoreBar figures={run} /> },
  { name: "Environment", cell: ({ env }) => env },
  { name: "Status", cell: (run) => <RunStatus run={run} /> },

  { name: "Return", numeric: true, cell: ({ mean_return }) => decimal(mean_return) },
  { name: "Finished", numeric: true, cell: ({ finished }) => whole(finished) },
  { name: "Faults", numeric: true, cell: ({ abandoned, failed }) => whole(abandoned + failed) },
  { name: "Started", numeric: true, cell: ({ created_at }) => moment(created_at) },
];

function RunTable({ runs }: { runs: RunSummary[] }): VNode {
  const [ticked, setTicked] = useState<string[]>([]);
  const [a, b] = ticked;
  const toggle = (id: string): void =>
    setTicked(ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked.slice(-1), id]);
  const tick: Column<RunSummary> = {
    name: "",
    cell: (run) => (
      <input
        type="checkbox"
        aria-label={`Compare ${nameOf(run)}`}
        checked={ticked.includes(run.run_id)}
        onChange={() => toggle(run.run_id)}
      />
    ),
  };
  return (
    <Card
      title="Newest first"
      aside={
        b ? (
          <a class="button primary" href={link(["compare"], { a, b })}>
            Compare the two
          </a>
        ) : (
          <span class="muted">Tick two runs to compare them</span>
        )
      }
    >
      <Table columns={[tick, ...COLUMNS]} rows={runs} />
    </Card>
  );
}

export function RunsPage({ query }: { query: URLSearchParams }): VNode {
  const { client } = useSession();
  const env = query.get("env") ?? undefined;
  const cursor = wholeNumber(query.get("cursor"));
  const environments = useLoad(() => client.environments(), []).data;
  const page = useLoad(
    () => client.runs({ env, cursor }),
    [env, cursor],
    ({ runs }) => runs.length === 0 || runs.some(isLive),
  );
  return (
    <>
      <Heading title="Runs" actions={<EnvironmentFilter value={env} />}>
        A run gathers the episodes of one training job or evaluation.
      </Heading>
      <Loaded from={page}>
        {({ runs, next_cursor }) => (
          <>
            {runs.length > 0 ? (
              <RunTable runs={runs} />
            ) : (
              <Empty title="No runs yet">
                <p>
                  Start one below, or make one with <code>POST /runs</code> and reset with its{" "}
                  <code>run_id</code>.
                </p>
              </Empty>
            )}
            <Pager cursor={cursor} next={next_cursor} onChange={(next) => setQuery({ cursor: next })} />
            {environments && <PolicyRun key={env} environments={environments} env={env} />}
          </>
        )}
      </Loaded>
    </>
  );
}
