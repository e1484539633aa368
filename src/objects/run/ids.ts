import { GymError } from "../../core/errors.ts";

const RUN_ID = /^run_([0-9a-f]{64})$/;

export function runIdOf(id: DurableObjectId): string {
  return `run_${id}`;
}

/** The hex id of the run's object, or "" if this is no run id. */
export function objectOfRun(runId: string): string {
  return RUN_ID.exec(runId)?.[1] ?? "";
}

export function unknownRun(): GymError {
  return new GymError("not_found", "No run has this id; it may have been deleted");
}
