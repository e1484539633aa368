import type { Bindings } from "../bindings.ts";
import { objectId, type Remote, remote } from "../rpc.ts";
import type { RunApi } from "./api.ts";
import { objectOfRun, unknownRun } from "./ids.ts";

export function runStub({ RUNS }: Bindings, runId: string): Remote<RunApi> {
  const id = objectId(RUNS, objectOfRun(runId));
  if (!id) throw unknownRun();
  return remote(RUNS, id);
}
