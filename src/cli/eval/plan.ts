import type { EnvironmentInfo, GymClient, RunRequest, RunSummary } from "../../client/index.ts";
import { digest } from "../../core/json.ts";
import { standardTasks } from "../../core/levels.ts";
import { ORACLE } from "../../core/play.ts";
import { type ResetFlags, resetOptionsOf } from "../flags.ts";
import { checkPlayer, type Player, promptOptions } from "../player.ts";

const DEFAULT_EPISODES = 100;

export interface RunFlags extends ResetFlags {
  episodes?: number;
  task?: string[];
  sealed?: boolean;
  name?: string;
  run?: string;
  fresh?: boolean;
}

/** A run, and what to play in it. */
export interface Plan {
  run: RunSummary;
  episodes: number;
  /** Played in turn. Empty when the run itself decides the task. */
  tasks: string[];
  /** This command made the run, and so may close it. */
  isOwn: boolean;
}

function tasksOf(env: EnvironmentInfo, hasLevel: boolean, named: string[] = []): string[] {
  const known = env.tasks.map(({ task_id }) => task_id);
  const playable =
    hasLevel && env.tasks.some(({ levels }) => levels)
      ? env.tasks.filter(({ levels }) => levels)
      : standardTasks(env.tasks);
  const all = playable.map(({ task_id }) => task_id);
  const tasks = named.flatMap((name) => (name === "all" && !known.includes(name) ? all : [name]));
  const unknown = tasks.find((task) => !known.includes(task));
  if (unknown !== undefined) throw new Error(`Unknown task "${unknown}"; ${env.id} has ${known.join(", ")}`);
  return [...new Set(tasks)];
}

async function checkSealedPlayer(client: GymClient, { policy }: Player): Promise<void> {
  if (policy === ORACLE) throw new Error("The oracle sees the truth, so it cannot play a sealed run");
  if (policy !== undefined && (await client.whoami()).role !== "admin") {
    throw new Error("A policy can play a sealed run only with an admin key");
  }
}

async function requestFor(
  client: GymClient,
  env: EnvironmentInfo,
  player: Player,
  flags: RunFlags,
  tasks: string[],
): Promise<RunRequest & { episodes: number }> {
  const { sealed = false, name } = flags;
  const options = resetOptionsOf(flags);
  const bank = options.bank === undefined ? undefined : await client.bank(env.id, options.bank);
  const task = tasks.length === 1 ? env.tasks.find(({ task_id }) => task_id === tasks[0]) : undefined;
  return {
    env: env.id,
    name,
    model: player.name,
    sealed,
    locked: true,
    episodes: flags.episodes ?? task?.episodes ?? bank?.count ?? DEFAULT_EPISODES,
    reset: {
      split: "test",
      rules: "strict",
      ...(!sealed && { seed: 0 }),
      ...options,
      ...(task && { task_id: task.task_id }),
      ...(bank && { bank: `${bank.name}@${bank.version}` }),
      ...promptOptions(player.tools),
    },
  };
}

/**
 * The settings, with a count of the earlier evaluations that had them, make the run's request id. So the
 * same command finds its unfinished run again, from any machine, with no file to keep.
 */
async function openRun(
  client: GymClient,
  request: RunRequest,
  settings: string,
  fresh: boolean,
): Promise<RunSummary> {
  for (let earlier = 0; ; earlier++) {
    const run = await client.createRun({ ...request, request_id: `eval:${settings}:${earlier}` });
    if (run.status !== "open") continue;
    if (!fresh || run.pending + run.finished === 0) return run;
    // Closing a sealed run would score its unplayed episodes 0.
    if (run.sealed)
      throw new Error(`The sealed run ${run.run_id} is unfinished; finish it, or give a new --name`);
    await client.closeRun(run.run_id);
  }
}

async function joinRun(
  client: GymClient,
  env: EnvironmentInfo,
  player: Player,
  runId: string,
): Promise<Plan> {
  const run = await client.run(runId);
  if (run.env !== env.id) throw new Error(`That run is of ${run.env}, not of ${env.id}`);
  if (run.episodes === null)
    throw new Error("That run has no set number of episodes, so it has no end to play to");
  if (run.sealed) await checkSealedPlayer(client, player);
  return { run, episodes: run.episodes, tasks: [], isOwn: false };
}

export async function planRun(
  client: GymClient,
  envId: string,
  player: Player,
  flags: RunFlags,
): Promise<Plan> {
  const env = await client.environment(envId);
  checkPlayer(player, env);
  if (flags.run !== undefined) return joinRun(client, env, player, flags.run);
  const tasks = tasksOf(env, resetOptionsOf(flags).level !== undefined, flags.task);
  if (flags.sealed && tasks.length > 1) throw new Error("A sealed run has one task; name one with --task");
  if (flags.sealed) await checkSealedPlayer(client, player);
  const request = await requestFor(client, env, player, flags, tasks);
  const settings = digest([request, env.version, env.revision, tasks, player.model?.settings]);
  const run = await openRun(client, request, settings, flags.fresh ?? false);
  return { run, episodes: request.episodes, tasks: tasks.length > 1 ? tasks : [], isOwn: true };
}
