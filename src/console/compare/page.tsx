import type { VNode } from "preact";
import { claimed, dollars, tokens } from "../../client/figures.ts";
import type { RunSummary } from "../../client/index.ts";
import { decimal, interval, percent, whole } from "../format.ts";
import { useLoad } from "../loading.ts";
import { link, setQuery, useAddress } from "../navigation.ts";
import { Curve } from "../runs/curve.tsx";
import { Distribution } from "../runs/distribution.tsx";
import { hasLevels, LevelChart, level50Sentence } from "../runs/level-chart.tsx";
import { Metrics } from "../runs/metrics.tsx";
import { endedCount, isLive, nameOf, RunSettings, RunStatus, scoreWithAbandoned } from "../runs/parts.tsx";
import { useSession } from "../session.ts";
import { Button } from "../ui/controls.tsx";
import { Card, Empty, Heading, Stat } from "../ui/layout.tsx";
import { Fresh, Warnings } from "../ui/states.tsx";
import { LazyFold } from "../ui/value.tsx";
import { Flipped } from "./flipped.tsx";
import { Paired, PairedByTask } from "./paired.tsx";
import { OlderRuns, RunPicker, useRunChoices } from "./run-picker.tsx";

const SIDES = "AB";

function Side({ run, series }: { run: RunSummary; series: number }): VNode {
  const withAbandoned = scoreWithAbandoned(run);
  const { usage, usage_claimed } = run;
  return (
    <Card title={`Run ${SIDES[series]}`} aside={<RunStatus run={run} />}>
      <h3 class="large">
        <i class={`swatch series-${series}`} /> <a href={link(["runs", run.run_id])}>{nameOf(run)}</a>
      </h3>
      <div class="row">
        <RunSettings run={run} />
      </div>
      <div class="stats bare">
        <Stat name="Score" value={decimal(run.mean_score)} note={run.ci95 && interval(run.ci95)} />
        {withAbandoned !== null && <Stat name="With abandoned" value={decimal(withAbandoned)} />}
        <Stat name="Passed" value={percent(run.pass_rate)} />
        <Stat name="Finished" value={whole(run.finished)} />
        {usage && (
          <Stat
            name={claimed("Cost", usage_claimed)}
            value={dollars(usage)}
            note={`${tokens(usage)} tokens`}
          />
        )}
      </div>
      {hasLevels(run) && <p class="muted">{level50Sentence(run)}.</p>}
    </Card>
  );
}

function Pair({ a, b }: { a: RunSummary; b: RunSummary }): VNode {
  const { client } = useSession();
  const runs = [a, b];
  // Pairing reads every episode, so it is done again only when asked, and when the runs have ended.
  const paired = useLoad(
    async () => ({ ...(await client.compare(a.run_id, b.run_id)), ended: endedCount(a) + endedCount(b) }),
    [runs.some(isLive)],
  );
  return (
    <>
      <Fresh from={paired}>
        {(comparison) => (
          <>
            <Warnings title="Before you quote this comparison" lines={comparison.warnings} />
            {comparison.ended !== endedCount(a) + endedCount(b) && (
              <div class="notice">
                More episodes have ended since these runs were paired.
                <Button onClick={paired.reload}>Pair them again</Button>
              </div>
            )}
            <Paired comparison={comparison} />
          </>
        )}
      </Fresh>
      <div class="columns wide">
        {runs.map((run, series) => (
          <Side key={series} run={run} series={series} />
        ))}
      </div>
      {paired.data && (
        <>
          <PairedByTask comparison={paired.data} />
          <Flipped comparison={paired.data} a={a.run_id} b={b.run_id} />
        </>
      )}
      {runs.some(hasLevels) && (
        <Card title="Pass rate by level">
          <LevelChart runs={runs} />
        </Card>
      )}
      {a.count + b.count > 0 && (
        <div class="split">
          <Curve runs={runs} />
          <Distribution runs={runs} />
        </div>
      )}
      {runs.map(
        (run, series) =>
          run.count > 0 &&
          Object.keys(run.metrics).length > 0 && (
            <div key={series} class={`series-${series}`}>
              <LazyFold title={`The environment's figures for run ${SIDES[series]}`}>
                {() => <Metrics run={run} />}
              </LazyFold>
            </div>
          ),
      )}
    </>
  );
}

export function ComparePage(): VNode {
  const { client } = useSession();
  const [[a], [b]] = [useAddress("a"), useAddress("b")];
  const choices = useRunChoices();
  const chosen = useLoad(
    () => Promise.all([a, b].filter(Boolean).map((id) => client.run(id))),
    [a, b],
    (runs) => runs.some(isLive),
  );
  const runs = [...choices.runs, ...(chosen.data ?? [])];
  const env = runs.find(({ run_id }) => run_id === a)?.env;
  const choose = (sides: { a?: string; b?: string }): void =>
    setQuery({ ...sides, flips: undefined, item: undefined });
  return (
    <>
      <Heading
        title="Compare two runs"
        above={<a href={link(["runs"])}>Runs</a>}
        actions={
          <>
            <OlderRuns {...choices} />
            {a && b && <Button onClick={() => choose({ a: b, b: a })}>Swap A and B</Button>}
          </>
        }
      />
      <div class="columns wide">
        <RunPicker label="Choose run A" runs={runs} value={a} onChange={(id) => choose({ a: id })} />
        <RunPicker
          label="Choose run B"
          runs={runs.filter((run) => !env || run.env === env || run.run_id === b)}
          value={b}
          onChange={(id) => choose({ b: id })}
        />
      </div>
      <Fresh from={chosen}>
        {([first, second]) =>
          first && second ? (
            <Pair key={`${first.run_id} ${second.run_id}`} a={first} b={second} />
          ) : (
            <Empty title="Choose two runs of one environment" />
          )
        }
      </Fresh>
    </>
  );
}
