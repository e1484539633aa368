import type { VNode } from "preact";
import { caveatsOf } from "../../client/figures.ts";
import type { Figures, RunSummary } from "../../client/index.ts";
import { decimal, moment, percent, whole } from "../format.ts";
import { useWatch, useWork } from "../loading.ts";
import { go, link } from "../navigation.ts";
import { useIsAdmin, useSession } from "../session.ts";
import { Button, CopyButton } from "../ui/controls.tsx";
import { Card, type Column, Empty, Heading, Table } from "../ui/layout.tsx";
import { Loaded, Problem, Warnings } from "../ui/states.tsx";
import { Curve } from "./curve.tsx";
import { Distribution } from "./distribution.tsx";
import { Episodes } from "./episodes.tsx";
import { filtersForFigure, showEpisodes } from "./filter.ts";
import { EpisodesLink, Headline } from "./headline.tsx";
import { hasLevels, LevelChart, level50Sentence } from "./level-chart.tsx";
import { Metrics } from "./metrics.tsx";
import { isLive, nameOf, RunSettings, RunStatus, ScoreBar, sortedEntries } from "./parts.tsx";

function Slices({ run, kind }: { run: RunSummary; kind: "task" | "level" | "tag" }): VNode | null {
  const columns: Column<[string, Figures]>[] = [
    {
      name: kind,
      wraps: kind !== "level",
      cell: ([name]) => <EpisodesLink to={filtersForFigure(run, { [kind]: name })}>{name}</EpisodesLink>,
    },
    { name: "Score", cell: ([, figures]) => <ScoreBar figures={figures} /> },
    { name: "Return", numeric: true, cell: ([, { mean_return }]) => decimal(mean_return) },
    { name: "Passed", numeric: true, cell: ([, { pass_rate }]) => percent(pass_rate) },
    { name: "Episodes", numeric: true, cell: ([, { count }]) => whole(count) },
  ];
  const rows = sortedEntries(run[`by_${kind}`]);
  if (rows.length === 0) return null;
  return (
    <Card title={`By ${kind}`}>
      <div class="capped">
        <Table columns={columns} rows={rows} />
      </div>
    </Card>
  );
}

function Run({ run, reload }: { run: RunSummary; reload(): Promise<void> }): VNode {
  const { client } = useSession();
  const isAdmin = useIsAdmin();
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
          isAdmin ? (
            <>
              <a href={link(["runs"])}>Runs</a> / <a href={link(["runs"], { env })}>{env}</a>
            </>
          ) : (
            env
          )
        }
        actions={
          <>
            <CopyButton label="Copy id" text={run_id} />
            {isAdmin && (
              <>
                <a class="button" href={link(["compare"], { a: run_id })}>
                  Compare
                </a>
                {run.status === "open" && <Button onClick={close}>Close</Button>}
                <Button onClick={remove}>Delete</Button>
              </>
            )}
          </>
        }
      >
        <RunStatus run={run} />
        <RunSettings run={run} />
        {moment(run.created_at)}
      </Heading>
      <Problem error={work.error} />
      <Headline run={run} />
      <Warnings title="Before you quote these figures" lines={caveatsOf(run)} />
      {run.count === 0 ? (
        <Empty title="No episode has been scored yet">
          <p>
            The charts appear as episodes with this <code>run_id</code> end.
          </p>
          <code>{run_id}</code>
        </Empty>
      ) : (
        <div class="split">
          <Curve runs={[run]} />
          <Distribution
            runs={[run]}
            onPick={isAdmin ? (bin) => showEpisodes(filtersForFigure(run, { bin })) : undefined}
          />
        </div>
      )}
      {hasLevels(run) && (
        <div class="columns wide">
          <Card
            title="Pass rate by level"
            aside={isAdmin && <a href={link(["levels"], { runs: run_id })}>Add other runs</a>}
          >
            <p>{level50Sentence(run)}.</p>
            <LevelChart runs={[run]} />
          </Card>
          <Slices run={run} kind="level" />
        </div>
      )}
      <div class="columns wide">
        <Slices run={run} kind="task" />
        <Slices run={run} kind="tag" />
      </div>
      <Metrics run={run} />
      <Episodes run={run} />
    </>
  );
}

export function RunPage({ id }: { id: string }): VNode {
  const { client } = useSession();
  const loading = useWatch(() => client.run(id), [], isLive);
  return <Loaded from={loading}>{(run) => <Run run={run} reload={loading.reload} />}</Loaded>;
}
