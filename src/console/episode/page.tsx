import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { ResetOptions, Result, Trajectory } from "../../client/index.ts";
import { isRecord, moment } from "../format.ts";
import { useLoad, useWork } from "../loading.ts";
import { go, link, setQuery, wholeNumber } from "../navigation.ts";
import { startPlaying } from "../pages/starting.ts";
import { useSession } from "../session.ts";
import { Button, CopyButton } from "../ui/controls.tsx";
import { Badge, Card, Heading } from "../ui/layout.tsx";
import { Loaded, Problem, Waiting } from "../ui/states.tsx";
import { Json, LazyFold, Value } from "../ui/value.tsx";
import { Observed } from "../views/index.tsx";
import { Moves } from "./moves.tsx";
import { Outcome, Reward } from "./reward.tsx";
import { episodeOfRun, hostedEpisode, offsetOf, type Page, pageAt, type ReadPage } from "./source.ts";
import { Timeline } from "./timeline.tsx";

function Origin({
  trajectory: { initial, parent, reset, created_at, done },
}: {
  trajectory: Trajectory;
}): VNode {
  const { rules, seed, run_id } = initial.metadata;
  return (
    <>
      <Badge tone={done ? "" : "live"}>{done ? "finished" : "in play"}</Badge>
      <Badge>{rules} rules</Badge>
      {seed !== undefined && <Badge>seed {seed}</Badge>}
      {(reset.tags as string[] | undefined)?.map((tag) => (
        <Badge key={tag}>{tag}</Badge>
      ))}
      {moment(created_at)}
      {run_id && <a href={link(["runs", run_id])}>Its run</a>}
      {parent && (
        <a href={link(["episodes", parent.episode_id], { step: parent.step })}>
          Forked from step {parent.step}
        </a>
      )}
    </>
  );
}

function Action({ action }: { action: unknown }): VNode {
  const isRawText = isRecord(action) && typeof action.text === "string" && Object.keys(action).length === 1;
  return isRawText ? <pre class="prose">{action.text as string}</pre> : <Value value={action} />;
}

/** The options of another episode like this one, on a new item. */
function likeness({ reset }: Trajectory): ResetOptions {
  const { seed, item_id, index, run_id, tags, episode_id, request_id, ...options } = reset;
  return options;
}

function Episode(props: { page: Page; wanted: number | undefined; reload(): Promise<void> }): VNode {
  const { page, wanted, reload } = props;
  const { trajectory, archived } = page;
  const { env, episode_id, initial, step_count, done, settlement } = trajectory;
  const { client } = useSession();
  const work = useWork();
  const hasMoved = useRef(false);
  const at = Math.min(wanted ?? step_count, step_count);
  const isLatest = at === step_count;
  const taken = trajectory.steps.find(({ step }) => step === at);
  const reached = at === 0 ? initial : taken;
  const current = (isLatest && settlement) || reached;
  // A move by hand would count in the run's figures as the model's.
  const isPlayable = isLatest && !done && !initial.metadata.run_id;

  async function step(action: unknown): Promise<Result> {
    hasMoved.current = true;
    // Also after a refusal, which may mean that somebody else has moved.
    return client.step(env, episode_id, action).finally(() => {
      if (wanted !== undefined) setQuery({ step: undefined });
      return reload();
    });
  }
  async function fork(): Promise<void> {
    const [forked] = await client.fork(episode_id, { at_step: reached?.done ? at - 1 : at });
    go(["episodes", forked?.episode_id as string]);
  }
  const pick = (next: number): void =>
    setQuery({ step: next >= step_count && !done ? undefined : Math.max(0, Math.min(next, step_count)) });

  return (
    <div class="stack" aria-busy={work.busy}>
      <Heading
        title={`${env} · ${initial.metadata.task_id}`}
        above={
          <>
            <a href={link([])}>Environments</a> / <a href={link(["envs", env])}>{env}</a>
          </>
        }
        actions={
          <>
            <CopyButton label="Copy link" text={location.href} />
            {!archived && reached && (
              <Button onClick={() => work.run(fork)}>
                {reached.done ? "Fork before this step" : "Fork from here"}
              </Button>
            )}
            <Button
              look={done ? "primary" : ""}
              onClick={() => work.run(() => startPlaying(client, env, likeness(trajectory)))}
            >
              New episode
            </Button>
          </>
        }
      >
        <Origin trajectory={trajectory} />
      </Heading>
      {archived && (
        <p class="notice">This is the run's copy. The episode itself is gone, so it cannot be forked.</p>
      )}
      {work.error && (
        <div class="pinned">
          <Problem error={work.error} />
        </div>
      )}
      <div class="split">
        <div class="stack">
          {current ? (
            <Observed
              env={env}
              first={initial}
              current={current}
              steps={trajectory.steps.filter(({ step }) => step <= at)}
              act={isPlayable ? (action) => work.run(() => step(action)) : undefined}
            />
          ) : (
            <Waiting />
          )}
        </div>
        <div class="stack side">
          {done && <Outcome trajectory={trajectory} isNews={hasMoved.current} />}
          {isPlayable && current && <Moves env={env} latest={current} work={work} step={step} />}
          <Timeline page={page} at={at} onPick={pick} />
          {taken && <Reward title="Reward" result={taken} />}
          {isLatest && settlement && <Reward title="Settlement" result={settlement} />}
          {current && (
            <Card title={taken ? "Action" : "Record"}>
              {taken && <Action action={taken.action} />}
              <LazyFold title="This step as JSON">{() => <Json value={current} />}</LazyFold>
            </Card>
          )}
        </div>
      </div>
    </div>
  );
}

function PagedEpisode({ read, query }: { read: ReadPage; query: URLSearchParams }): VNode {
  const wanted = wholeNumber(query.get("step"));
  const knownSteps = useRef(0);
  const loading = useLoad(
    () => pageAt(read, wanted, knownSteps.current),
    [wanted === undefined ? undefined : offsetOf(wanted)],
    ({ trajectory }) => !trajectory.done && trajectory.initial.metadata.run_id !== undefined,
  );
  knownSteps.current = loading.data?.trajectory.step_count ?? 0;
  return (
    <Loaded from={loading}>
      {(page) => <Episode page={page} wanted={wanted} reload={loading.reload} />}
    </Loaded>
  );
}

export function EpisodePage({ id, query }: { id: string; query: URLSearchParams }): VNode {
  return <PagedEpisode read={hostedEpisode(useSession().client, id)} query={query} />;
}

export function RunEpisodePage(props: { runId: string; number: number; query: URLSearchParams }): VNode {
  const { client } = useSession();
  const source = useLoad(() => episodeOfRun(client, props.runId, props.number), []);
  return <Loaded from={source}>{(read) => <PagedEpisode read={read} query={props.query} />}</Loaded>;
}
