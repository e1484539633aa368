import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { GymClient, Result, RunSummary } from "../../client/index.ts";
import { counted } from "../format.ts";
import { retryAll, useLoad, useWork, type Work } from "../loading.ts";
import { go, setQuery, useAddress, wholeNumber } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Button, Chips } from "../ui/controls.tsx";
import { choicesOf } from "../ui/schema.ts";
import { Loaded, nullIfNotFound, Problem, Waiting } from "../ui/states.tsx";
import { Observed, ViewControls } from "../views/index.tsx";
import { Conversation } from "./conversation.tsx";
import { Drafts, useDraftStore } from "./drafts.ts";
import { EpisodeHeading, isConcealed } from "./heading.tsx";
import { useKeptFocus, useSinglePresses } from "./input-guards.ts";
import { Moves } from "./moves.tsx";
import { isModelsTurn } from "./replies.ts";
import {
  episodeOfRun,
  hostedEpisode,
  offsetOf,
  type Page,
  pageAt,
  type ReadPage,
  type Step,
  withStep,
} from "./source.ts";
import { Stepper, Timeline } from "./timeline.tsx";
import { useMover } from "./use-mover.ts";
import { Verdict } from "./verdict.tsx";

const MODES = ["overview", "conversation"] as const;
const MODE_NAMES = { overview: "Overview", conversation: "Conversation" };

interface Props {
  page: Page;
  /** As typed, so it may not be a number. */
  stepInAddress: string | null;
  number?: number;
  onStep(step: Step): void;
  /** Why the episode could not be read again. */
  readError: Error | undefined;
  reload(): void;
}

/** Null if the episode is in no run, or outlived it. */
async function runOf(client: GymClient, runId: string | undefined): Promise<RunSummary | null> {
  if (runId === undefined) return null;
  return client.run(runId).catch(nullIfNotFound);
}

function Fork({ id, from, work }: { id: string; from: Result; work: Work }): VNode {
  const { client } = useSession();
  async function fork(): Promise<void> {
    const [forked] = await client.fork(id, { at_step: from.done ? from.step - 1 : from.step });
    go(["episodes", forked?.episode_id as string]);
  }
  return (
    <Button onClick={() => work.run(fork)}>{from.done ? "Fork before this step" : "Fork from here"}</Button>
  );
}

function Episode({ page, stepInAddress, number, onStep, readError, reload }: Props): VNode {
  const { trajectory, archived } = page;
  const { env, episode_id, initial, steps, step_count, done, settlement } = trajectory;
  const { run_id } = initial.metadata;
  const { client } = useSession();
  const root = useRef<HTMLDivElement>(null);
  useSinglePresses(root);
  useKeptFocus(root);
  const work = useWork();
  const mover = useMover(trajectory, {
    onStart: () => setQuery({ step: undefined }),
    onStep,
    onIdle: reload,
  });
  const run = useLoad(() => runOf(client, run_id), []);
  // A move by hand would count in a run's figures as the model's.
  const isPlayable = !done && !run_id;
  const definition = useLoad(
    async () => isPlayable && Promise.all([client.environment(env), client.schemas(env)]),
    [],
  );
  const [opensAsChat] = useState(!isPlayable && steps.some(isModelsTurn));
  const [mode, setMode] = useAddress("view", opensAsChat ? MODES.toReversed() : MODES);

  const wanted = wholeNumber(stepInAddress);
  const at = Math.min(wanted ?? step_count, step_count);
  const reached = at === 0 ? initial : steps.find(({ step }) => step === at);
  // An unfinished episode that was settled shows its settlement at its last step.
  const current = (at === step_count && settlement) || reached;
  const [info, schemas] = (isPlayable && at === step_count && definition.data) || [];
  const play = schemas && { ...mover, choices: (field: string) => choicesOf(schemas.action, field) };
  const mayFork = !archived && !isConcealed(trajectory) && run.data !== undefined && !run.data?.sealed;
  const scene = current && { env, first: initial, current, steps: steps.filter(({ step }) => step <= at) };
  const moveError = mover.error ?? work.error;
  const pick = (next: number): void =>
    setQuery({ step: next >= step_count && !done ? undefined : Math.max(0, Math.min(next, step_count)) });

  return (
    <div class="stack" ref={root} aria-busy={work.busy || mover.busy}>
      <EpisodeHeading trajectory={trajectory} run={run.data ?? undefined} number={number} work={work} />
      <div class="toolbar stack">
        <div class="card-head">
          <Stepper at={at} last={step_count} sending={mover.pending.length} onPick={pick} />
          <div class="row">
            <Chips
              look="tabs"
              label="Show"
              options={MODES}
              nameOf={(name) => MODE_NAMES[name]}
              value={mode}
              onChange={setMode}
            />
            {mayFork && reached && <Fork id={episode_id} from={reached} work={work} />}
          </div>
        </div>
        {moveError ? (
          <Problem error={moveError} />
        ) : (
          <Problem error={readError ?? definition.error ?? run.error} retry={retryAll} />
        )}
      </div>
      {stepInAddress !== null && wanted !== at && (
        <p class="notice warn" role="alert">
          There is no step “{stepInAddress}”: the episode has {counted(step_count, "step")}. This is its
          latest.
        </p>
      )}
      {archived && (
        <p class="notice">This is the run's copy. The episode itself is gone, so it cannot be forked.</p>
      )}
      <div class="split">
        <div class="stack landing">
          {mode === "conversation" && (
            <Conversation page={page} system={run.data?.system} at={at} onPick={pick} />
          )}
          {mode === "overview" && (scene ? <Observed {...scene} play={play} /> : <Waiting />)}
        </div>
        <div class="stack side">
          {scene && play && <ViewControls {...scene} play={play} />}
          {info && schemas && current && (
            <Moves env={info} schema={schemas.action} latest={current} mover={mover} />
          )}
          <Verdict
            trajectory={trajectory}
            at={at}
            sealed={run.data?.sealed}
            showsAction={mode === "overview"}
          />
          <Timeline page={page} at={at} onPick={pick} />
        </div>
      </div>
    </div>
  );
}

function PagedEpisode(props: { read: ReadPage; query: URLSearchParams; number?: number }): VNode {
  const stepInAddress = props.query.get("step");
  const wanted = wholeNumber(stepInAddress);
  const knownSteps = useRef(0);
  const drafts = useDraftStore();
  // A move shows from its own reply, so it does not depend on the read that follows.
  const [made, setMade] = useState<Step[]>([]);
  const loading = useLoad(
    () => pageAt(props.read, wanted, knownSteps.current),
    [wanted === undefined ? undefined : offsetOf(wanted)],
    ({ trajectory }) => !trajectory.done && trajectory.initial.metadata.run_id !== undefined,
  );
  const page = loading.data && made.reduce(withStep, loading.data);
  knownSteps.current = page?.trajectory.step_count ?? 0;
  const onStep = (step: Step): void => setMade((before) => [...before, step]);
  if (!page) return loading.error ? <Problem error={loading.error} retry={retryAll} /> : <Waiting />;
  return (
    <Drafts.Provider value={drafts}>
      <Episode
        page={page}
        stepInAddress={stepInAddress}
        number={props.number}
        onStep={onStep}
        readError={loading.error}
        reload={loading.reload}
      />
    </Drafts.Provider>
  );
}

export function EpisodePage({ id, query }: { id: string; query: URLSearchParams }): VNode {
  return <PagedEpisode read={hostedEpisode(useSession().client, id)} query={query} />;
}

export function RunEpisodePage(props: { runId: string; number: number; query: URLSearchParams }): VNode {
  const { runId, number, query } = props;
  const { client } = useSession();
  const source = useLoad(() => episodeOfRun(client, runId, number), []);
  return (
    <Loaded from={source}>{(read) => <PagedEpisode read={read} query={query} number={number} />}</Loaded>
  );
}
