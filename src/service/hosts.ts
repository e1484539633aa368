// Which host a new episode goes to.
import { type Gym, poolSize } from "../objects/bindings.ts";

/** Episodes that began together expire together, and their host is then erased at once. */
const SHARED_HOST_MS = 600_000;
const SHARED_HOST_EPISODES = 256;
const REMEMBERED_RUNS = 1000;

/** By run, the host that this isolate is filling. */
const filling = new Map<string, { id: DurableObjectId; episodes: number; until: number }>();
let poolCursor = 0;

/** The host for a new episode, group or socket. */
export function newHostId({ bindings }: Gym): DurableObjectId {
  const size = poolSize(bindings);
  if (size === 0) return bindings.HOSTS.newUniqueId();
  // Each isolate starts its rotation somewhere else, or all would fill the first host.
  poolCursor = (poolCursor || Math.floor(Math.random() * size)) + 1;
  return bindings.HOSTS.idFromName(`pool:${poolCursor % size}`);
}

/** The host for new episodes of a run. They share hosts, since each object costs rows of its own. */
export function hostIdInRun(gym: Gym, runId: string, episodes: number): DurableObjectId {
  if (poolSize(gym.bindings) > 0) return newHostId(gym);
  let host = filling.get(runId);
  if (!host || host.episodes + episodes > SHARED_HOST_EPISODES || host.until < Date.now()) {
    if (filling.size === REMEMBERED_RUNS) filling.clear();
    host = { id: newHostId(gym), episodes: 0, until: Date.now() + SHARED_HOST_MS };
    filling.set(runId, host);
  }
  host.episodes += episodes;
  return host.id;
}
