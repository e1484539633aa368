import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { caveatsOf, dollars, tokens } from "../../client/figures.ts";
import type { Evaluation, RunSummary } from "../../client/index.ts";
import { counted, interval, moment, percent, whole } from "../format.ts";
import { useLoad, useWatch, useWork } from "../loading.ts";
import { go, link } from "../navigation.ts";
import { filtersForFigure } from "../runs/filter.ts";
import { hasLevels, LevelChart, level50Sentence } from "../runs/level-chart.tsx";
import { isLive, playedIn, RunScore, Settings } from "../runs/parts.tsx";
import { useSession } from "../session.ts";
import { Button, CopyButton } from "../ui/controls.tsx";
import { Card, type Column, Fold, Heading, Stat, Table } from "../ui/layout.tsx";
import { Loaded, Problem, Warnings } from "../ui/states.tsx";
import { isRunning, Progress, playerOf, Status, shownStatus, spentBy, titleOf } from "./parts.tsx";
import { ResumeForm } from "./resume.tsx";

const COLUMNS: Column<RunSummary>[] = [
  {
    name: "Run",
    wraps: true,
    cell: (run) => (
      <>
        <a href={link(["runs", run.run_id])}>{run.env}</a>
        <small>{playedIn(run)}</small>
      </>
    ),
  },
  { name: "Score", cell: (run) => <RunScore run={run} /> },
  { name: "95% interval", cell: ({ ci95 }) => interval(ci95) },
  { name: "Finished", cell: (run) => <Progress done={run.finished} episodes={run.episodes ?? 0} /> },
  { name: "Passed", numeric: true, cell: ({ pass_rate }) => percent(pass_rate) },
  { name: "Cost", numeric: true, cell: ({ usage }) => dollars(usage) },
];

function Runs({ evaluation: { runs, suite, like } }: { evaluation: Evaluation }): VNode {
  const { client } = useSession();
  const earlier = useLoad(async () => (like ? (await client.evaluation(like)).runs : []), []).data;
  // Runs correspond by their place in the suite, which is lost once one has been deleted.
  const counterparts = earlier?.length === suite.length && runs.length === suite.length ? earlier : [];
  const links: Column<RunSummary> = {
    name: "Look at",
    numeric: true,
    cell(run) {
      const a = counterparts[runs.indexOf(run)]?.run_id;
      return (
        <span class="row end actions">
          <a href={link(["runs", run.run_id], filtersForFigure(run, { order: "lowest_score" }))}>
            Worst episodes
          </a>
          <a href={link(["compare"], a ? { a, b: run.run_id } : { a: run.run_id })}>
            {a ? "Compare with the earlier" : "Compare"}
          </a>
        </span>
      );
    },
  };
  return (
    <>
      <Card title="Runs">
        <Table columns={[...COLUMNS, links]} rows={runs} />
      </Card>
      <div class="columns wide">
        {runs.map(
          (run, index) =>
            hasLevels(run) && (
              <Card key={run.run_id} title={`Entry ${index + 1}, ${run.env}: pass rate by level`}>
                <p>{level50Sentence(run)}.</p>
                <LevelChart runs={[run]} />
              </Card>
            ),
        )}
      </div>
    </>
  );
}

function Figures({ evaluation }: { evaluation: Evaluation }): VNode {
  const { progress, budget, judge_usage } = evaluation;
  const spent = spentBy(evaluation);
  return (
    <>
      <div class="stats bare roomy">
        <Stat
          name="Episodes ended"
          value={`${whole(progress.ended)} / ${whole(progress.episodes)}`}
          note={[
            progress.playing > 0 &&
              `${whole(progress.playing)} in play, of at most ${whole(progress.concurrency)}`,
            progress.set_aside > 0 && `${whole(progress.set_aside)} set aside`,
          ]
            .filter(Boolean)
            .join("; ")}
        />
        <Stat
          name="Cost"
          value={spent.usd === null ? "No price" : dollars(spent)}
          note={budget.usd == null ? "" : `of a budget of $${budget.usd}`}
        />
        <Stat
          name="Tokens"
          value={tokens(spent)}
          note={budget.tokens == null ? "" : `of a budget of ${whole(budget.tokens)}`}
        />
        {judge_usage && (
          <Stat name="Of that, judges" value={dollars(judge_usage)} note={`${tokens(judge_usage)} tokens`} />
        )}
      </div>
      <progress aria-label="Episodes ended" value={progress.ended} max={progress.episodes} />
    </>
  );
}

function warningsFor(evaluation: Evaluation): string[] {
  return [
    ...(evaluation.status === "complete"
      ? []
      : ["It is not complete, and the episodes that have ended may be the easier ones"]),
    ...evaluation.warnings,
    ...evaluation.runs.flatMap((run, index) =>
      isLive(run) ? [] : caveatsOf(run).map((caveat) => `Entry ${index + 1}, ${run.env}. ${caveat}`),
    ),
    ...evaluation.errors.map(({ message, count }) => `Set aside ${counted(count, "time")}: ${message}`),
  ];
}

function EvaluationSettings({ evaluation }: { evaluation: Evaluation }): VNode {
  const { epochs, sealed, tools, samples, sampling } = evaluation;
  return (
    <Settings
      values={{
        player: playerOf(evaluation),
        epochs,
        sealed,
        tools,
        samples: samples > 1 && samples,
        sampling,
      }}
    />
  );
}

function Details({ evaluation, reload }: { evaluation: Evaluation; reload(): Promise<void> }): VNode {
  const { evaluation_id: id, reason, system, budget } = evaluation;
  const { client } = useSession();
  const work = useWork();
  const frame = useRef<HTMLDivElement>(null);
  const status = shownStatus(evaluation);
  const hasEnded = status === "complete" || status === "cancelled";
  /** Reloads after a failure too, since a request whose reply was lost may have done its work. */
  function change(request: () => Promise<unknown>): void {
    work.run(async () => {
      await request().finally(reload);
      // The button that was pressed has gone.
      frame.current?.focus({ preventScroll: true });
    });
  }
  function cancel(): void {
    if (
      confirm(
        "Cancel this evaluation for good? Episodes in play count as abandoned, and those not begun are in no score.",
      )
    )
      change(() => client.cancelEvaluation(id));
  }
  function remove(): void {
    if (
      confirm(
        `Delete this evaluation and its ${counted(evaluation.runs.length, "run")}? This cannot be undone.`,
      )
    )
      work.run(() => client.deleteEvaluation(id).then(() => go(["evaluations"])));
  }
  const tryAnotherQuery = { like: id, usd: budget.usd ?? undefined, tokens: budget.tokens ?? undefined };
  return (
    <>
      <Heading
        title={titleOf(evaluation)}
        above={<a href={link(["evaluations"])}>Evaluations</a>}
        actions={
          <>
            <CopyButton label="Copy id" text={id} />
            <a class="button" href={link(["evaluations", "new"], tryAnotherQuery)}>
              Try another model
            </a>
            <Button onClick={remove}>Delete</Button>
          </>
        }
      >
        <span role="status">
          <Status evaluation={evaluation} />
        </span>
        <EvaluationSettings evaluation={evaluation} />
        {moment(evaluation.created_at)}
      </Heading>
      <div ref={frame} class="landing" tabIndex={-1}>
        <Card
          title="Progress"
          aside={
            !hasEnded && (
              <>
                {status === "running" && (
                  <Button onClick={() => change(() => client.pauseEvaluation(id))}>Pause</Button>
                )}
                <Button onClick={cancel}>Cancel</Button>
              </>
            )
          }
        >
          <Figures evaluation={evaluation} />
          <Problem error={work.error} />
          {reason && (
            <div class="notice warn">
              <strong>{status === "pausing" ? "Waiting for the calls in flight" : "Paused"}</strong>
              <p>{reason}</p>
              <ResumeForm
                evaluation={evaluation}
                onResume={(request) => change(() => client.resumeEvaluation(id, request))}
              />
            </div>
          )}
          {system && (
            <Fold title="System message">
              <p class="prose">{system}</p>
            </Fold>
          )}
        </Card>
      </div>
      <Warnings title="Before you quote these figures" lines={warningsFor(evaluation)} />
      <Runs evaluation={evaluation} />
    </>
  );
}

/** A cancelled evaluation's runs close a moment later. */
function isChanging(evaluation: Evaluation): boolean {
  return isRunning(evaluation) || (evaluation.status === "cancelled" && evaluation.runs.some(isLive));
}

export function EvaluationPage({ id }: { id: string }): VNode {
  const { client } = useSession();
  const loading = useWatch(() => client.evaluation(id), [], isChanging);
  return (
    <Loaded from={loading}>
      {(evaluation) => <Details evaluation={evaluation} reload={loading.reload} />}
    </Loaded>
  );
}
