import type { VNode } from "preact";
import type { ResetOptions, RunSummary, Trajectory } from "../../client/index.ts";
import { moment } from "../format.ts";
import type { Work } from "../loading.ts";
import { link } from "../navigation.ts";
import { startPlaying } from "../pages/starting.ts";
import { useSession } from "../session.ts";
import { Button, CopyButton } from "../ui/controls.tsx";
import { Badge, Heading } from "../ui/layout.tsx";

interface Props {
  trajectory: Trajectory;
  run: RunSummary | undefined;
  /** The episode's number in its run, if the address has it. */
  number: number | undefined;
  work: Work;
}

/** An agent key in a sealed run is not told the seed. */
export function isConcealed({ initial }: Trajectory): boolean {
  return initial.metadata.seed === undefined;
}

/** This episode's reset options, without those that pick its item or identify it. */
function resetForNewItem({ reset }: Trajectory): ResetOptions {
  const { seed, item_id, index, run_id, tags, episode_id, request_id, ...options } = reset;
  return options;
}

function NewEpisode({ trajectory, work }: Props): VNode | null {
  const { client, role } = useSession();
  const { env, done, reset } = trajectory;
  const needsAdmin = reset.split === "test" || reset.bank !== undefined;
  if ((needsAdmin && role !== "admin") || isConcealed(trajectory)) return null;
  return (
    <Button
      look={done ? "primary" : ""}
      onClick={() => work.run(() => startPlaying(client, env, resetForNewItem(trajectory)))}
    >
      New episode
    </Button>
  );
}

/** Ids differ at their end, so that is what stays in view. A click selects the whole. */
function EpisodeId({ id }: { id: string }): VNode {
  return (
    <code class="episode-id clipped" title={id}>
      <bdi>{id}</bdi>
    </code>
  );
}

function Origin({ trajectory, run, number }: Props): VNode {
  const { episode_id, initial, parent, created_at } = trajectory;
  const { run_id } = initial.metadata;
  return (
    <p class="origin">
      <span>
        Episode <EpisodeId id={episode_id} />
      </span>
      <span>{moment(created_at)}</span>
      {run_id && (
        <span>
          {number === undefined ? "In" : `#${number} in`} the run{" "}
          <a href={link(["runs", run_id])}>{run?.name ?? run_id}</a>
          {run?.model && `, played by ${run.model}`}
        </span>
      )}
      {parent && (
        <span>
          <a href={link(["episodes", parent.episode_id], { step: parent.step })}>
            Forked from step {parent.step}
          </a>{" "}
          of <EpisodeId id={parent.episode_id} />
        </span>
      )}
    </p>
  );
}

export function EpisodeHeading(props: Props): VNode {
  const { env, initial, reset, done } = props.trajectory;
  const { task_id, rules, level, seed, item_id } = initial.metadata;
  const facts = [
    props.run?.sealed && "sealed",
    level !== undefined && `level ${level}`,
    `${rules} rules`,
    reset.split !== undefined && `${reset.split} split`,
    reset.bank !== undefined && item_id !== undefined && `item ${item_id} of ${reset.bank}`,
    seed !== undefined && `seed ${seed}`,
    ...((reset.tags as string[] | undefined) ?? []),
  ];
  return (
    <Heading
      title={`${env} · ${task_id}`}
      above={
        <>
          <a href={link([])}>Environments</a> / <a href={link(["envs", env])}>{env}</a>
        </>
      }
      actions={
        <>
          <CopyButton label="Copy link" text={location.href} />
          <NewEpisode {...props} />
        </>
      }
    >
      <Badge tone={done ? "" : "live"}>{done ? "finished" : "in play"}</Badge>
      {facts.filter(Boolean).map((fact, index) => (
        <Badge key={index}>{fact}</Badge>
      ))}
      <Origin {...props} />
    </Heading>
  );
}
