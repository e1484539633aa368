import pMap from "p-map";
import { type ErrorBody, GymError } from "../core/errors.ts";
import { digest } from "../core/json.ts";
import type { RegradeRequest, RunRequest, RunSummary } from "../core/wire.ts";
import { type Caller, environmentOf, type Gym } from "../objects/bindings.ts";
import type { RunsQuery } from "../objects/catalogue/api.ts";
import { catalogueStub } from "../objects/catalogue/stub.ts";
import { CALLS_AT_ONCE, type Remote } from "../objects/rpc.ts";
import type { RunApi } from "../objects/run/api.ts";
import { runIdOf } from "../objects/run/ids.ts";
import { runStub } from "../objects/run/stub.ts";

/** Each page is a subrequest, of which the free plan allows 1,000. */
const CLOSING_PAGES = 500;

/** With a request id, a retry reaches the same run. */
function newRun({ bindings }: Gym, requestId: string | null | undefined, { owner }: Caller): Remote<RunApi> {
  const { RUNS } = bindings;
  return runStub(
    bindings,
    runIdOf(requestId ? RUNS.idFromName(digest([owner, requestId])) : RUNS.newUniqueId()),
  );
}

export function createRun(gym: Gym, request: RunRequest, caller: Caller): Promise<RunSummary> {
  environmentOf(gym, request.env);
  return newRun(gym, request.request_id, caller).create(request);
}

export function regradeRun(
  gym: Gym,
  of: string,
  request: RegradeRequest,
  caller: Caller,
): Promise<RunSummary> {
  return newRun(gym, request.request_id, caller).createRegrade(of, request);
}

export async function closeRun({ bindings }: Gym, runId: string): Promise<RunSummary> {
  const run = runStub(bindings, runId);
  let cursor: number | null = -1;
  let failure: ErrorBody | undefined;
  for (let pages = 0; cursor !== null && pages < CLOSING_PAGES; pages++) {
    const page = await run.closePage(cursor);
    cursor = page.next_cursor;
    failure ??= page.failure;
  }
  if (failure) throw new GymError(failure.code, failure.detail);
  return run.finishClosing();
}

export async function listRuns(
  { bindings }: Gym,
  query: RunsQuery,
): Promise<{ runs: RunSummary[]; next_cursor: number | null }> {
  const { run_ids, next_cursor } = await catalogueStub(bindings).listRuns(query);
  const summarize = async (runId: string): Promise<RunSummary[]> => {
    try {
      return [await runStub(bindings, runId).summary()];
    } catch (error) {
      // Deleted since it was listed.
      if (error instanceof GymError && error.code === "not_found") return [];
      throw error;
    }
  };
  const summaries = await pMap(run_ids, summarize, { concurrency: CALLS_AT_ONCE });
  return { runs: summaries.flat(), next_cursor };
}
