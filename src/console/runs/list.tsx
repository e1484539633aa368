import type { VNode } from "preact";
import type { RunSummary } from "../../client/index.ts";
import { decimal, moment, whole } from "../format.ts";
import { useWatch } from "../loading.ts";
import { link, useAddress, useAddressList } from "../navigation.ts";
import { useIsAdmin, useSession } from "../session.ts";
import { Button } from "../ui/controls.tsx";
import { Card, type Column, Empty, Heading, Table } from "../ui/layout.tsx";
import { Pager, useCursor } from "../ui/pager.tsx";
import { Fresh } from "../ui/states.tsx";
import { describeRun, EnvironmentFilter, isLive, playedIn, RunLink, RunScore, RunStatus } from "./parts.tsx";

const COLUMNS: Column<RunSummary>[] = [
  { name: "Run", wraps: true, cell: (run) => <RunLink run={run} /> },
  { name: "Score", cell: (run) => <RunScore run={run} /> },
  {
    name: "Environment",
    wraps: true,
    cell: (run) => (
      <>
        <div>{run.env}</div>
        <small>{playedIn(run)}</small>
      </>
    ),
  },
  { name: "Status", cell: (run) => <RunStatus run={run} /> },
  { name: "Return", numeric: true, cell: ({ mean_return }) => decimal(mean_return) },
  {
    name: "Finished",
    numeric: true,
    cell: ({ finished, episodes }) => whole(finished) + (episodes === null ? "" : ` / ${whole(episodes)}`),
  },
  { name: "Faults", numeric: true, cell: ({ failed }) => whole(failed) },
  { name: "Started", numeric: true, cell: ({ created_at }) => moment(created_at) },
];

/** Ticks are in the address, so they last from one page of the list to another. */
function RunTable({ runs, pager }: { runs: RunSummary[]; pager: VNode }): VNode {
  const [ticked, setTicked] = useAddressList("ticked");
  const [a, b] = ticked;
  const toggle = (id: string): void =>
    setTicked(ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked, id]);
  const tick: Column<RunSummary> = {
    name: "Tick",
    cell: (run) => (
      <input
        type="checkbox"
        aria-label={`Compare ${describeRun(run)}`}
        checked={ticked.includes(run.run_id)}
        onChange={() => toggle(run.run_id)}
      />
    ),
  };
  return (
    <Card title="Newest first" aside={pager}>
      <div class="row ticked">
        {ticked.length < 2 && (
          <span class="muted">Tick two runs to compare them, or several to see their levels.</span>
        )}
        {ticked.length === 2 && (
          <a class="button primary" href={link(["compare"], { a, b })}>
            Compare the two
          </a>
        )}
        {ticked.length > 1 && (
          <>
            <a class="button" href={link(["levels"], { runs: ticked.join(".") })}>
              Pass rate by level
            </a>
            <Button look="link" onClick={() => setTicked([])}>
              Untick all {ticked.length}
            </Button>
          </>
        )}
      </div>
      <Table columns={[tick, ...COLUMNS]} rows={runs} />
    </Card>
  );
}

export function RunsPage(): VNode {
  const { client } = useSession();
  const isAdmin = useIsAdmin();
  const env = useAddress("env")[0] || undefined;
  const cursor = useCursor();
  const page = useWatch(
    () => client.runs({ env, cursor }),
    [env, cursor],
    ({ runs }) => runs.length === 0 || runs.some(isLive),
  );
  return (
    <>
      <Heading
        title="Runs"
        actions={
          <div class="fields">
            <EnvironmentFilter />
            {isAdmin && (
              <a class="button primary" href={link(["evaluations", "new"], { "env.0": env })}>
                Start an evaluation
              </a>
            )}
          </div>
        }
      >
        A run gathers the episodes of one training job, or of one entry of an evaluation.
      </Heading>
      <Fresh from={page}>
        {({ runs }) =>
          runs.length > 0 || cursor !== undefined ? (
            <RunTable runs={runs} pager={<Pager from={page} />} />
          ) : (
            <Empty title="No runs yet">
              <p>
                Start an evaluation of a model or a built-in policy, or make a run with{" "}
                <code>POST /runs</code> and reset with its <code>run_id</code>.
              </p>
            </Empty>
          )
        }
      </Fresh>
    </>
  );
}
