import type { VNode } from "preact";
import type { EnvironmentInfo } from "../../client/index.ts";
import { useLoad, useWork } from "../loading.ts";
import { link } from "../navigation.ts";
import { useSession } from "../session.ts";
import { Button } from "../ui/controls.tsx";
import { Empty, useTitle } from "../ui/layout.tsx";
import { Loaded, Problem, statusOf } from "../ui/states.tsx";
import { teaserOf } from "../views/index.tsx";
import { Snippets } from "./snippets.tsx";
import { sampleOf, startPlaying } from "./starting.ts";

const SHOWN_TASKS = 4;

function EnvironmentCard({ env, admitted }: { env: EnvironmentInfo; admitted: boolean }): VNode {
  const { client } = useSession();
  const work = useWork();
  const first = { task_id: env.tasks[0]?.task_id, seed: 0 };
  const sample = useLoad(async () => (admitted ? sampleOf(client, env.id, first) : undefined), [admitted]);
  const hidden = env.tasks.length - SHOWN_TASKS;
  return (
    <article class="card environment" aria-label={env.name}>
      <div class="card-head">
        <h3>
          <a href={link(["envs", env.id])}>{env.name}</a>
        </h3>
        <code class="muted">{env.id}</code>
      </div>
      <p class="muted">{env.description}</p>
      {admitted && !sample.error && (
        <pre class="teaser">{sample.data && teaserOf(env.id, sample.data.observation)}</pre>
      )}
      <div class="row">
        {env.tasks.slice(0, SHOWN_TASKS).map(({ task_id, name, description }) => (
          <a key={task_id} class="badge" title={description} href={link(["envs", env.id], { task: task_id })}>
            {name}
          </a>
        ))}
        {hidden > 0 && <span class="muted">+{hidden} more</span>}
      </div>
      <Problem error={work.error} />
      <div class="row foot">
        <Button look="primary" onClick={() => work.run(() => startPlaying(client, env.id, first))}>
          Play
        </Button>
        <a class="button" href={link(["envs", env.id])}>
          Tasks and code
        </a>
      </div>
    </article>
  );
}

export function GalleryPage(): VNode {
  useTitle("Edge Gym");
  const { client } = useSession();
  const environments = useLoad(() => client.environments(), []);
  const access = useLoad(() => client.whoami(), []);
  const needsKey = statusOf(access.error) === 401;
  const [first] = environments.data ?? [];
  return (
    <>
      <div class="hero">
        <div class="stack">
          <h1>Environments for training and evaluating language models</h1>
          <p class="lead">
            Reset an episode, send your model's action, get a reward. Play one by hand below to see what the
            model sees, then point a trainer at the same URL.
          </p>
          <ul class="points">
            <li>Works with OpenEnv clients, plain HTTP and MCP</li>
            <li>Every step is saved before it is answered, and can be forked</li>
            <li>Runs are charted live, with 95% intervals</li>
          </ul>
        </div>
        {first && (
          <Snippets env={first.id} reset={{ task_id: first.tasks[0]?.task_id }} needsKey={needsKey} />
        )}
      </div>
      {needsKey && <Problem error={access.error} />}
      <h2 class="unseen">Environments</h2>
      <Loaded from={{ ...environments, error: environments.error ?? (needsKey ? undefined : access.error) }}>
        {(list) =>
          list.length === 0 ? (
            <Empty title="This server has no environments">Give createGym a list of them.</Empty>
          ) : (
            <div class="gallery">
              {list.map((env) => (
                <EnvironmentCard key={env.id} env={env} admitted={access.data !== undefined} />
              ))}
            </div>
          )
        }
      </Loaded>
    </>
  );
}
