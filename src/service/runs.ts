import { GymError } from "../core/errors.ts";
import { digest } from "../core/json.ts";
import type { RunRequest, RunSummary } from "../core/wire.ts";
import { type Caller, environmentOf, type Gym } from "../objects/bindings.ts";
import type { RunsQuery } from "../objects/catalogue/api.ts";
import { catalogueStub } from "../objects/catalogue/stub.ts";
import { runIdOf } from "../objects/run/ids.ts";
import { runStub } from "../objects/run/stub.ts";

/** Each round is a subrequest, of which the free plan allows 1,000. */
const CLOSING_ROUNDS = 500;

export function createRun(gym: Gym, request: RunRequest, caller: Caller): Promise<RunSummary> {
  const { RUNS } = gym.bindings;
  environmentOf(gym, request.env);
  const id = request.request_id
    ? RUNS.idFromName(digest([caller.owner, request.request_id]))
    : RUNS.newUniqueId();
  return runStub(gym.bindings, runIdOf(id)).create(request);
}

export async function closeRun({ bindings }: Gym, runId: string): Promise<RunSummary> {
  const run = runStub(bindings, runId);
  let summary = await run.close();
  for (let round = 1; summary.pending > 0 && round < CLOSING_ROUNDS; round++) summary = await run.close();
  return summary;
}

export async function listRuns(
  { bindings }: Gym,
  query: RunsQuery,
): Promise<{ runs: RunSummary[]; next_cursor: number | null }> {
  const { run_ids, next_cursor } = await catalogueStub(bindings).listRuns(query);
  const summaries = await Promise.all(
    run_ids.map((run_id) =>
      runStub(bindings, run_id)
        .summary()
        .catch((error: unknown) => {
          // Deleted since it was listed.
          if (error instanceof GymError && error.code === "not_found") return [];
          throw error;
        }),
    ),
  );
  return { runs: summaries.flat(), next_cursor };
}
