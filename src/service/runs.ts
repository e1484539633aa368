import { GymError } from "../core/errors.ts";
import { digest } from "../core/json.ts";
import type { RunRequest, RunSummary } from "../core/wire.ts";
import { type Caller, environmentOf, type Gym } from "../objects/bindings.ts";
import { catalogueOf, runAt, runIdOf } from "../objects/stubs.ts";

/** Each round is a subrequest, of which the free plan allows 1,000. */
const CLOSING_ROUNDS = 500;

export function createRun(gym: Gym, request: RunRequest, caller: Caller): Promise<RunSummary> {
  const { RUNS } = gym.bindings;
  environmentOf(gym, request.env);
  const id = request.request_id
    ? RUNS.idFromName(digest([caller.owner, request.request_id]))
    : RUNS.newUniqueId();
  return runAt(gym.bindings, runIdOf(id)).create(request);
}

export async function closeRun({ bindings }: Gym, runId: string): Promise<RunSummary> {
  const run = runAt(bindings, runId);
  let summary = await run.close();
  for (let round = 1; summary.pending > 0 && round < CLOSING_ROUNDS; round++) summary = await run.close();
  return summary;
}

export async function listRuns(
  { bindings }: Gym,
  { env, cursor, limit }: { env?: string; cursor?: number; limit: number },
): Promise<{ runs: RunSummary[]; next_cursor: number | null }> {
  const listed = await catalogueOf(bindings).runs(env, cursor, limit + 1);
  const page = listed.slice(0, limit);
  const summaries = await Promise.all(
    page.map(({ run_id }) =>
      runAt(bindings, run_id)
        .summary()
        .catch((error: unknown) => {
          // Deleted since it was listed.
          if (error instanceof GymError && error.code === "not_found") return [];
          throw error;
        }),
    ),
  );
  return { runs: summaries.flat(), next_cursor: listed.length > limit ? (page.at(-1)?.place ?? null) : null };
}
