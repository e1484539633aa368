import { type Gym, retentionMs } from "../bindings.ts";
import type { CohortCache } from "./cohort-cache.ts";
import { CLAIMED_COHORT } from "./ids.ts";
import type { Outbox } from "./outbox.ts";
import { settleMember } from "./step.ts";

const COHORTS_PER_SWEEP = 2000;
/** Bounds how often a shared host wakes to expire episodes. */
const SWEEP_GAP_MS = 60_000;

/** Removes a cohort, and returns whether it did. One in a run stays until the run has all its episodes. */
function expire(gym: Gym, cohorts: CohortCache, outbox: Outbox, number: number): boolean {
  const cohort = cohorts.find(number);
  if (cohort?.header.run) {
    const { ids } = cohort.header;
    for (const [member, id] of ids.entries()) if (id) settleMember(gym, cohort, member);
    if (outbox.isUndelivered(number, 0, ids.length - 1)) return false;
  }
  cohorts.remove(number);
  return true;
}

export interface Sweep {
  nextAt: number;
  /** A cohort that is due was kept, because its run has yet to receive it. */
  awaitsDelivery: boolean;
}

/** Expires what is due. */
export function sweep(gym: Gym, cohorts: CohortCache, outbox: Outbox, now: number): Sweep {
  const { journal } = cohorts;
  const retention = retentionMs(gym.bindings);
  let [next, removed] = [Infinity, 0];
  for (let found = journal.nextCohort(CLAIMED_COHORT); found; found = journal.nextCohort(found.cohort + 1)) {
    if (removed === COHORTS_PER_SWEEP) return { nextAt: now, awaitsDelivery: false };
    const isYoung = found.at + retention > now;
    const due = (isYoung ? found.at : journal.lastWriteAt(found.cohort)) + retention;
    if (due <= now && expire(gym, cohorts, outbox, found.cohort)) removed += 1;
    else next = Math.min(next, due);
    // Other cohorts are numbered in the order they were made, so all that follow are younger still.
    if (isYoung && found.cohort !== CLAIMED_COHORT) break;
  }
  return { nextAt: Math.max(next, now + Math.min(SWEEP_GAP_MS, retention / 4)), awaitsDelivery: next <= now };
}
