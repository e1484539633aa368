import { GymError, invalid } from "../../core/errors.ts";
import type { RegradeRequest, RunSummary } from "../../core/wire.ts";
import { findBank } from "../bank/lookup.ts";
import { type Bindings, endpointsOf, environmentOf, type Gym } from "../bindings.ts";
import { objectId, type Remote, remote } from "../rpc.ts";
import type { EpisodeFilter } from "./episode-filter.ts";
import { objectOfRun, unknownRun } from "./ids.ts";
import type { RunSettings } from "./settings.ts";

/** All that a regrade asks of the run that it is made from. */
export interface RegradeSource {
  /** It holds the run's secret, so no route may give it out. */
  regradeSource(): { settings: RunSettings; summary: RunSummary; last: number };
  exportPage(filter: EpisodeFilter, limit: number): { lines: string };
}

export type Regrade = NonNullable<RunSettings["regrade"]>;

export function sourceStub({ RUNS }: Bindings, runId: string): Remote<RegradeSource> {
  const id = objectId(RUNS, objectOfRun(runId));
  if (!id) throw unknownRun();
  return remote(RUNS, id);
}

/** The settings of a new run that regrades the run `of`, and how many episodes it will have. */
export async function regradeSettings(
  gym: Gym,
  of: string,
  { name, judge, endpoints }: RegradeRequest,
  digest: string,
): Promise<{ settings: RunSettings; episodes: number }> {
  const { settings, summary, last } = await sourceStub(gym.bindings, of).regradeSource();
  const env = environmentOf(gym, settings.env);
  const episodes = summary.finished + summary.abandoned + summary.failed;
  if (summary.pending > 0)
    throw new GymError(
      "conflict",
      `${summary.pending} of the run's episodes have not ended; wait for them, or close it`,
    );
  if (episodes === 0) throw new GymError("conflict", "The run has no episodes to regrade");
  if (settings.bank) await findBank(gym.bindings, env.id, String(settings.reset.bank));

  const chosen = { ...settings.regrade?.endpoints, ...endpoints, ...(judge && { judge }) };
  for (const [asked, answering] of Object.entries(chosen)) {
    if (endpointsOf(gym.bindings).has(answering)) continue;
    throw invalid(
      answering === judge ? ["judge"] : ["endpoints", asked],
      `ENDPOINTS has none named "${answering}"`,
    );
  }
  return {
    episodes,
    settings: {
      ...settings,
      env_version: env.version,
      revision: env.revision,
      name: name ?? settings.name,
      // A source that was closed early keeps its size, so that its regrade is not complete either.
      episodes: settings.episodes ?? episodes,
      created_at: Date.now(),
      digest,
      regrade: { of, last, endpoints: chosen },
    },
  };
}
