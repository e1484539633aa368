import type { VNode } from "preact";
import { caveatsOf } from "../../client/figures.ts";
import type { RunSummary } from "../../client/index.ts";
import { percent, whole } from "../format.ts";
import { useLoad } from "../loading.ts";
import { link, useAddressList } from "../navigation.ts";
import { filtersForFigure } from "../runs/filter.ts";
import { hasLevels, LEVELS, LevelChart, level50Sentence } from "../runs/level-chart.tsx";
import { describeRun, isLive, nameOf } from "../runs/parts.tsx";
import { useSession } from "../session.ts";
import { Button } from "../ui/controls.tsx";
import { Card, type Column, Empty, Heading, Table } from "../ui/layout.tsx";
import { Fresh, Warnings } from "../ui/states.tsx";
import { OlderRuns, RunPicker, useRunChoices } from "./run-picker.tsx";

/** As many as the style sheet has colours. */
const MOST_RUNS = 7;

function levelColumn(level: number): Column<RunSummary> {
  return {
    name: `Level ${level}`,
    numeric: true,
    cell(run) {
      const figures = run.by_level[level];
      if (!figures) return "–";
      return (
        <>
          <a href={link(["runs", run.run_id], filtersForFigure(run, { level }))}>
            {percent(figures.pass_rate)}
          </a>
          <small>of {whole(figures.count)}</small>
        </>
      );
    },
  };
}

function warningsFor(runs: RunSummary[]): string[] {
  const scales = new Set(runs.map(({ env, revision }) => `${env} ${revision}`));
  return [
    ...(scales.size > 1
      ? ["These runs differ in environment or revision, so a level is not equally hard in all"]
      : []),
    ...runs.flatMap((run) => caveatsOf(run).map((caveat) => `${nameOf(run)}, ${run.env}. ${caveat}`)),
  ];
}

function Levels({ runs, remove }: { runs: RunSummary[]; remove(id: string): void }): VNode {
  const swatch = (run: RunSummary): VNode => <i class={`swatch series-${runs.indexOf(run)}`} />;
  const name: Column<RunSummary> = {
    name: "Run",
    wraps: true,
    cell: (run) => (
      <>
        {swatch(run)} <a href={link(["runs", run.run_id])}>{nameOf(run)}</a>
      </>
    ),
  };
  const played = LEVELS.filter((level) => runs.some(({ by_level }) => by_level[level]));
  return (
    <>
      <Warnings title="Before you quote these figures" lines={warningsFor(runs)} />
      <Card title="Where half pass">
        <LevelChart runs={runs} />
        {runs.map((run) => (
          <div key={run.run_id} class="card-head">
            <div>
              {swatch(run)} <b>{nameOf(run)}.</b> {level50Sentence(run)}
              <small>{describeRun(run)}</small>
            </div>
            <Button look="link" onClick={() => remove(run.run_id)}>
              Take off<span class="unseen"> {nameOf(run)}</span>
            </Button>
          </div>
        ))}
      </Card>
      <Card title="Episodes passed">
        <Table columns={[name, ...played.map(levelColumn)]} rows={runs} />
      </Card>
    </>
  );
}

export function LevelsPage(): VNode {
  const { client } = useSession();
  const [listed, setIds] = useAddressList("runs");
  const ids = [...new Set(listed)];
  const choices = useRunChoices();
  const chosen = useLoad(
    () => Promise.all(ids.slice(0, MOST_RUNS).map((id) => client.run(id))),
    [ids.join()],
    (runs) => runs.some(isLive),
  );
  const others = choices.runs.filter((run) => hasLevels(run) && !ids.includes(run.run_id));
  return (
    <>
      <Heading
        title="Pass rate by level"
        above={<a href={link(["runs"])}>Runs</a>}
        actions={
          <div class="fields">
            <RunPicker label="Add a run" runs={others} value="" onChange={(id) => setIds([...ids, id])} />
            <OlderRuns {...choices} />
          </div>
        }
      />
      {ids.length > MOST_RUNS && <p class="notice warn">Only the first {MOST_RUNS} runs are shown.</p>}
      <Fresh from={chosen}>
        {(runs) =>
          runs.length > 0 ? (
            <Levels runs={runs} remove={(id) => setIds(ids.filter((other) => other !== id))} />
          ) : (
            <Empty title="Add a run that was played at levels" />
          )
        }
      </Fresh>
    </>
  );
}
