import type { VNode } from "preact";
import type { Figures, RunSummary } from "../../client/index.ts";
import { decimal, interval, ownValue, percent, signed, toneOf, whole } from "../format.ts";
import { useLoad } from "../loading.ts";
import { link, setQuery } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Select } from "../ui/controls.tsx";
import { Card, type Column, Empty, Heading, Stat, Table } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { Curve } from "./curve.tsx";
import { Distribution } from "./distribution.tsx";
import { Metrics } from "./metrics.tsx";
import { isLive, nameOf, RunStatus, ScoreBar, Settings } from "./parts.tsx";

const OFFERED_RUNS = 50;
const SIDES = ["a", "b"] as const;

type Row = [name: string, a: Figures | undefined, b: Figures | undefined];

function Difference({ row: [, a, b] }: { row: Row }): VNode {
  const difference = a?.mean_score != null && b?.mean_score != null ? b.mean_score - a.mean_score : null;
  const isClear = a?.ci95 && b?.ci95 && (a.ci95[1] < b.ci95[0] || b.ci95[1] < a.ci95[0]);
  return <span class={isClear ? toneOf(difference) : "muted"}>{signed(difference)}</span>;
}

function Side({ run, place }: { run: RunSummary; place: number }): VNode {
  return (
    <Card title={`Run ${SIDES[place]?.toUpperCase()}`} aside={<RunStatus run={run} />}>
      <h3 class="large">
        <i class={`swatch series-${place}`} /> <a href={link(["runs", run.run_id])}>{nameOf(run)}</a>
      </h3>
      <div class="row">
        <Settings values={{ env: run.env, model: run.model, reset: run.reset }} />
      </div>
      <div class="stats bare">
        <Stat name="Score" value={decimal(run.mean_score)} note={run.ci95 && interval(run.ci95)} />
        <Stat name="Return" value={decimal(run.mean_return)} />
        <Stat name="Passed" value={percent(run.pass_rate)} />
        <Stat
          name="Finished"
          value={whole(run.finished)}
          note={`${whole(run.abandoned + run.failed)} faults`}
        />
      </div>
    </Card>
  );
}

function Comparison({ a, b }: { a: RunSummary; b: RunSummary }): VNode {
  const tasks = new Set([...Object.keys(a.by_task), ...Object.keys(b.by_task)]);
  const rows = [...tasks].map((task): Row => [task, ownValue(a.by_task, task), ownValue(b.by_task, task)]);
  const columns: Column<Row>[] = [
    { name: "Task", cell: ([name]) => name },
    { name: "Run A", cell: ([, figures]) => figures && <ScoreBar figures={figures} /> },
    {
      name: "Run B",
      cell: ([, , figures]) =>
        figures && (
          <span class="series-1">
            <ScoreBar figures={figures} />
          </span>
        ),
    },
    { name: "Difference", numeric: true, cell: (row) => <Difference row={row} /> },
  ];
  const runs = [a, b];
  return (
    <>
      {a.env !== b.env && (
        <p class="notice warn">These runs are of different environments, so their scores differ in kind.</p>
      )}
      <div class="columns wide">
        {runs.map((run, place) => (
          <Side key={place} run={run} place={place} />
        ))}
      </div>
      {a.count + b.count > 0 && (
        <div class="split">
          <Curve runs={runs} />
          <Distribution runs={runs} />
        </div>
      )}
      <Card title="Score by task">
        <Table columns={columns} rows={[["All tasks", a, b], ...rows]} />
        <small>The difference is B less A. It is coloured where the two 95% intervals do not overlap.</small>
      </Card>
      {runs.map(
        (run, place) =>
          run.count > 0 &&
          Object.keys(run.metrics).length > 0 && (
            <div key={place} class={`stack series-${place}`}>
              <h2>
                <i class="swatch" /> {nameOf(run)}
              </h2>
              <Metrics run={run} />
            </div>
          ),
      )}
    </>
  );
}

export function ComparePage({ query }: { query: URLSearchParams }): VNode {
  const { client } = useSession();
  const ids = SIDES.flatMap((side) => query.get(side) ?? []);
  // An agent's key cannot list runs, and may still compare two whose ids it has.
  const listed = useLoad(() => client.runs({ limit: OFFERED_RUNS }), []).data?.runs ?? [];
  const chosen = useLoad(
    () => Promise.all(ids.map((id) => client.run(id))),
    [ids.join()],
    (runs) => runs.some(isLive),
  );
  const offered = new Map([...listed, ...(chosen.data ?? [])].map((run) => [run.run_id, nameOf(run)]));
  return (
    <>
      <Heading
        title="Two runs side by side"
        above={<a href={link(["runs"])}>Runs</a>}
        actions={SIDES.map((side) => (
          <Select
            key={side}
            label={`Choose run ${side.toUpperCase()}`}
            blank=""
            options={[...offered.keys()]}
            nameOf={(id) => offered.get(id) ?? id}
            value={query.get(side) ?? ""}
            onChange={(id) => setQuery({ [side]: id })}
          />
        ))}
      />
      <Loaded from={chosen}>
        {([a, b]) => (a && b ? <Comparison a={a} b={b} /> : <Empty title="Choose two runs above" />)}
      </Loaded>
    </>
  );
}
