import pMap from "p-map";
import type { GymError } from "../../core/errors.ts";
import type { Bindings } from "../bindings.ts";
import { toGymError } from "../failures.ts";
import { CALLS_AT_ONCE, remote } from "../rpc.ts";
import type { PendingEpisode } from "./pending.ts";

/** Each host is a subrequest, of which the free plan allows 1,000. */
export const SETTLED_PER_CALL = 400;
const POLL_MS = 20;
/** A close stops waiting for its episodes once none has arrived for this long. */
const STALLED_MS = 10_000;

/** All that a run asks of a host. Declared here, so that hosts depend on runs and not the other way round. */
export interface EpisodeHolder {
  /**
   * Settles these episodes, and returns the ids of those that it never stored. The rest arrive by its alarm:
   * a call back into the waiting run would nest, and Cloudflare allows a depth of 16.
   */
  settleForClose(ids: string[], runId: string): Promise<string[]>;
}

/** Has the hosts settle these episodes. One that fails does not stop the others. */
export async function settleOnHosts(
  { HOSTS }: Bindings,
  runId: string,
  pending: PendingEpisode[],
): Promise<{ neverStored: PendingEpisode[]; failure?: GymError }> {
  const byHost = new Map<string, PendingEpisode[]>();
  for (const episode of pending) byHost.set(episode.host, [...(byHost.get(episode.host) ?? []), episode]);
  let failure: GymError | undefined;
  const settle = async ([host, episodes]: [string, PendingEpisode[]]): Promise<PendingEpisode[]> => {
    const ids = episodes.map(({ episode_id }) => episode_id);
    try {
      const missing = await remote<EpisodeHolder>(HOSTS, HOSTS.idFromString(host)).settleForClose(ids, runId);
      return episodes.filter(({ episode_id }) => missing.includes(episode_id));
    } catch (error) {
      failure = toGymError(error, { run_id: runId });
      return [];
    }
  };
  const neverStored = (await pMap(byHost, settle, { concurrency: CALLS_AT_ONCE })).flat();
  return { neverStored, failure };
}

/** Waits until `pending` gives 0, or has stopped falling. */
export async function awaitArrivals(pending: () => number): Promise<void> {
  let [fewest, fellAt] = [Infinity, 0];
  for (let left = pending(); left > 0; left = pending()) {
    if (left < fewest) [fewest, fellAt] = [left, Date.now()];
    if (Date.now() - fellAt > STALLED_MS) return;
    await scheduler.wait(POLL_MS);
  }
}
