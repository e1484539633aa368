// An ORS session's id claims a host. That host's claimed cohort is the session's episode.
import { GymError } from "../../core/errors.ts";
import { canonicalJson } from "../../core/json.ts";
import type { CohortCache } from "./cohort-cache.ts";
import { HEADER_FORMATS } from "./header.ts";
import { CLAIMED_COHORT } from "./ids.ts";
import { headerKey } from "./row-keys.ts";
import { unknownSession } from "./sessions.ts";

const WAITING_COHORT = CLAIMED_COHORT + 1;

/** `ors-sdk` asks for a listed task without naming its environment, so the task waits for a request that does. */
export interface WaitingTask {
  split: string;
  index: number;
}

export type OrsSessionState = { episode_id: string; env: string } | { waiting: WaitingTask };

export function anotherTask(): GymError {
  return new GymError("conflict", "This session has another task already; make a new session");
}

function waitingIn(cohorts: CohortCache): WaitingTask | undefined {
  return (cohorts.find(WAITING_COHORT)?.header as { waiting?: WaitingTask } | undefined)?.waiting;
}

/** It is stored as a cohort with no members, so it expires and is erased as episodes are. */
export function keepWaiting(cohorts: CohortCache, waiting: WaitingTask): void {
  if (canonicalJson(waitingIn(cohorts) ?? null) === canonicalJson(waiting)) return;
  if (cohorts.find(CLAIMED_COHORT) || cohorts.find(WAITING_COHORT)) throw anotherTask();
  const header = { format: HEADER_FORMATS.current, ids: [], waiting };
  cohorts.journal.append(headerKey(WAITING_COHORT), { body: JSON.stringify(header), state: "" });
}

export function dropWaiting(cohorts: CohortCache): void {
  if (waitingIn(cohorts)) cohorts.remove(WAITING_COHORT);
}

export function orsSessionIn(cohorts: CohortCache): OrsSessionState {
  const header = cohorts.find(CLAIMED_COHORT)?.header;
  if (header?.session_ended) throw new GymError("gone", "This session was deleted");
  if (header) {
    dropWaiting(cohorts);
    return { episode_id: header.ids[0] as string, env: header.env };
  }
  const waiting = waitingIn(cohorts);
  if (!waiting) throw unknownSession();
  return { waiting };
}
