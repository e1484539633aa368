import type { VNode } from "preact";
import type { Figures, RunSummary } from "../../client/index.ts";
import { decimal, interval, moment, percent, whole } from "../format.ts";
import { useLoad, useWork } from "../loading.ts";
import { go, link } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Button, CopyButton } from "../ui/controls.tsx";
import { Card, type Column, Empty, Heading, Stat, Table } from "../ui/layout.tsx";
import { Loaded, Problem } from "../ui/states.tsx";
import { Curve } from "./curve.tsx";
import { Distribution } from "./distribution.tsx";
import { Episodes, filterBy } from "./episodes.tsx";
import { Metrics } from "./metrics.tsx";
import { isLive, nameOf, RunStatus, ScoreBar, Settings } from "./parts.tsx";

function Slices({ kind, slices }: { kind: "task" | "tag"; slices: Record<string, Figures> }): VNode | null {
  const columns: Column<[string, Figures]>[] = [
    { name: kind, cell: ([name]) => name },
    { name: "Score", cell: ([, figures]) => <ScoreBar figures={figures} /> },
    { name: "Return", numeric: true, cell: ([, { mean_return }]) => decimal(mean_return) },
    { name: "Passed", numeric: true, cell: ([, { pass_rate }]) => percent(pass_rate) },
    { name: "Episodes", numeric: true, cell: ([, { count }]) => whole(count) },
  ];
  const rows = Object.entries(slices);
  if (rows.length === 0) return null;
  return (
    <Card title={`By ${kind}`}>
      <div class="capped">
        <Table columns={columns} rows={rows} />
      </div>
    </Card>
  );
}

function Faults({ run }: { run: RunSummary }): VNode {
  function show(status: string): void {
    filterBy({ status });
    document.querySelector("[aria-label=Episodes]")?.scrollIntoView();
  }
  const counts = (["abandoned", "failed"] as const).map((status) => (
    <Button key={status} look={run[status] > 0 ? "link bad" : "link"} onClick={() => show(status)}>
      {whole(run[status])} {status}
    </Button>
  ));
  return (
    <Stat name="Faults" value={whole(run.abandoned + run.failed)} note={<span class="row">{counts}</span>} />
  );
}

function Headline({ run }: { run: RunSummary }): VNode {
  const [k, chance] = Object.entries(run.pass_at_k).at(-1) ?? [];
  const planned = run.episodes === null ? "" : ` / ${whole(run.episodes)}`;
  return (
    <div class="stats">
      <Stat
        name="Mean score"
        value={decimal(run.mean_score)}
        note={run.ci95 && `95%: ${interval(run.ci95)}`}
      />
      <Stat
        name="Mean return"
        value={decimal(run.mean_return)}
        note={run.return_ci95 && `95%: ${interval(run.return_ci95)}`}
      />
      <Stat
        name="Passed"
        value={percent(run.pass_rate)}
        note={Number(k) > 1 && `pass@${k} ${percent(chance)}`}
      />
      <Stat name="Finished" value={whole(run.finished) + planned} note={`${whole(run.pending)} under way`} />
      <Faults run={run} />
    </div>
  );
}

function Run({
  run,
  query,
  reload,
}: {
  run: RunSummary;
  query: URLSearchParams;
  reload(): Promise<void>;
}): VNode {
  const { client } = useSession();
  const work = useWork();
  const { run_id, env } = run;
  function close(): void {
    if (confirm("Close this run? It takes no more episodes, and its unfinished ones count as abandoned."))
      work.run(() => client.closeRun(run_id).then(reload));
  }
  function remove(): void {
    if (confirm("Delete this run and its copies of its episodes? This cannot be undone."))
      work.run(() => client.deleteRun(run_id).then(() => go(["runs"])));
  }
  return (
    <>
      <Heading
        title={nameOf(run)}
        above={
          <>
            <a href={link(["runs"])}>Runs</a> / <a href={link(["runs"], { env })}>{env}</a>
          </>
        }
        actions={
          <>
            <CopyButton label="Copy id" text={run_id} />
            <a class="button" href={link(["compare"], { a: run_id })}>
              Compare
            </a>
            {run.status === "open" && <Button onClick={close}>Close</Button>}
            <Button onClick={remove}>Delete</Button>
          </>
        }
      >
        <RunStatus run={run} />
        <Settings values={{ model: run.model, reset: run.reset }} />
        {moment(run.created_at)}
      </Heading>
      <Problem error={work.error} />
      <Headline run={run} />
      {run.count === 0 ? (
        <Empty title="No episode has been scored yet">
          <p>
            Reset with this <code>run_id</code>, and the charts appear as episodes end.
          </p>
          <code>{run_id}</code>
        </Empty>
      ) : (
        <div class="split">
          <Curve runs={[run]} />
          <Distribution runs={[run]} />
        </div>
      )}
      <div class="columns wide">
        <Slices kind="task" slices={run.by_task} />
        <Slices kind="tag" slices={run.by_tag} />
      </div>
      <Metrics run={run} />
      <Episodes run={run} query={query} />
    </>
  );
}

export function RunPage({ id, query }: { id: string; query: URLSearchParams }): VNode {
  const { client } = useSession();
  const loading = useLoad(() => client.run(id), [], isLive);
  return <Loaded from={loading}>{(run) => <Run run={run} query={query} reload={loading.reload} />}</Loaded>;
}
