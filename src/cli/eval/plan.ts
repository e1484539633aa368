import type { GymClient, RunRequest, RunSummary, SuiteEntry } from "../../client/index.ts";
import { digest } from "../../core/json.ts";
import { type PlayerSettings, promptOptions } from "../../engine/player.ts";
import { checkPlayer, runRequestFor, type SuiteOptions } from "../../engine/run-request.ts";
import { factsOf } from "../player.ts";

async function checkSealedPlayer(client: GymClient, { policy }: PlayerSettings): Promise<void> {
  if (policy !== undefined && (await client.whoami()).role !== "admin") {
    throw new Error("A policy can play a sealed run only with an admin key");
  }
}

/**
 * A run's request id is made of the settings and the number of earlier evaluations with those settings. So the
 * same command finds its unfinished runs again, from any machine, with no file to keep.
 */
async function openRuns(
  client: GymClient,
  requests: RunRequest[],
  settings: string,
  fresh: boolean,
): Promise<RunSummary[]> {
  for (let earlier = 0; ; earlier++) {
    const runs: RunSummary[] = [];
    for (const [index, request] of requests.entries())
      runs.push(await client.createRun({ ...request, request_id: `eval:${settings}:${earlier}:${index}` }));
    const open = runs.filter(({ status }) => status === "open");
    if (open.length === 0) continue;
    if (!fresh || runs.every(({ pending, finished }) => pending + finished === 0)) return runs;
    // Closing a sealed run would score its unplayed episodes 0.
    const sealed = open.find((run) => run.sealed);
    if (sealed)
      throw new Error(`The sealed run ${sealed.run_id} is unfinished; finish it, or give a new --name`);
    for (const { run_id } of open) await client.closeRun(run_id);
  }
}

export async function joinRun(
  client: GymClient,
  env: string,
  player: PlayerSettings,
  runId: string,
): Promise<RunSummary> {
  const facts = await factsOf(client, env);
  const run = await client.run(runId);
  if (run.env !== env) throw new Error(`That run is of ${run.env}, not of ${env}`);
  if (run.episodes === null)
    throw new Error("That run has no set number of episodes, so it has no end to play to");
  checkPlayer(player, env, facts, run.sealed);
  if (run.sealed) await checkSealedPlayer(client, player);
  return run;
}

export interface PlanOptions extends SuiteOptions {
  /** A run whose items to play. */
  like?: string | null;
  fresh?: boolean;
  /** The model's, since another endpoint may answer differently. */
  baseUrl?: string;
}

/** A run for each entry: a new one, or the one that the same command left unfinished. */
export async function planRuns(
  client: GymClient,
  suite: SuiteEntry[],
  player: PlayerSettings,
  options: PlanOptions,
): Promise<RunSummary[]> {
  const { like, epochs, fresh = false, baseUrl } = options;
  const sealed = like ? (await client.run(like)).sealed : (options.sealed ?? false);
  const requests: RunRequest[] = [];
  const versions: number[][] = [];
  for (const entry of suite) {
    const facts = await factsOf(client, entry.env, entry.reset?.bank);
    checkPlayer(player, entry.env, facts, sealed);
    const request = runRequestFor(entry, player, options, facts);
    requests.push(
      like ? { ...request, like, epochs, episodes: null, reset: promptOptions(player.tools) } : request,
    );
    versions.push([facts.version, facts.revision]);
  }
  if (sealed) await checkSealedPlayer(client, player);
  return openRuns(client, requests, digest([requests, versions, baseUrl]), fresh);
}
