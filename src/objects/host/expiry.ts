import { type Gym, retentionMs } from "../bindings.ts";
import type { CohortCache } from "./cohort-cache.ts";
import { CLAIMED_COHORT } from "./ids.ts";
import type { Outbox } from "./outbox.ts";
import { settleMember } from "./step.ts";

const COHORTS_PER_SWEEP = 2000;
/** Bounds how often a shared host wakes to expire episodes. */
const SWEEP_GAP_MS = 60_000;
/** How long due episodes wait for the host's last ones. Erasing a whole host saves deleting its rows. */
const ERASE_WAIT_MS = 3_600_000;
/** Under a short retention, these shares of it take the place of the two times above. */
const SWEEP_GAP_SHARE = 1 / 4;
const ERASE_WAIT_SHARE = 1 / 8;

function eraseWait(retention: number): number {
  return Math.min(ERASE_WAIT_MS, retention * ERASE_WAIT_SHARE);
}

/** For a cohort made now. Most take their last step within the wait, and then need no second alarm. */
export function firstSweepAt({ bindings }: Gym, now: number): number {
  const retention = retentionMs(bindings);
  return now + retention + eraseWait(retention);
}

/** Settles a cohort in a run, and returns whether it may go: not until the run has all its episodes. */
function mayExpire(gym: Gym, cohorts: CohortCache, outbox: Outbox, number: number): boolean {
  const cohort = cohorts.find(number);
  if (!cohort?.header.run) return true;
  for (const [member, id] of cohort.header.ids.entries()) if (id) settleMember(gym, cohort, member);
  return outbox.marksOf(number).length === 0;
}

export interface Sweep {
  nextAt: number;
  /** A cohort that is due was kept, because its run has yet to receive it. */
  awaitsDelivery: boolean;
  /** Nothing was removed, and the caller must erase the host before it awaits anything. */
  isAllExpired?: boolean;
}

/** When the host's last cohort expires. Undefined if that is later than `by`. */
function allDueAt({ journal }: CohortCache, retention: number, by: number): number | undefined {
  if (journal.lastCohortAt() + retention > by) return undefined;
  const due = journal.lastWriteAtAll() + retention;
  return due <= by ? due : undefined;
}

/** Expires what is due. */
export function sweep(gym: Gym, cohorts: CohortCache, outbox: Outbox, now: number): Sweep {
  const { journal } = cohorts;
  const retention = retentionMs(gym.bindings);
  const wait = eraseWait(retention);
  const allDue = allDueAt(cohorts, retention, now + wait);
  if (allDue !== undefined && allDue > now) return { nextAt: allDue, awaitsDelivery: false };
  const expired: number[] = [];
  let next = Infinity;
  for (let found = journal.nextCohort(CLAIMED_COHORT); found; found = journal.nextCohort(found.cohort + 1)) {
    if (expired.length === COHORTS_PER_SWEEP) {
      for (const number of expired) cohorts.remove(number);
      return { nextAt: now, awaitsDelivery: false };
    }
    const isYoung = found.at + retention > now;
    const due = (isYoung ? found.at : journal.lastWriteAt(found.cohort)) + retention;
    if (due <= now && mayExpire(gym, cohorts, outbox, found.cohort)) expired.push(found.cohort);
    else next = Math.min(next, due);
    // Other cohorts are numbered in the order they were made, so all that follow are younger still.
    if (isYoung && found.cohort !== CLAIMED_COHORT) break;
  }
  if (next === Infinity) return { nextAt: Infinity, awaitsDelivery: false, isAllExpired: true };
  // If all are due, they wait for the delivery together, unless their run has been failing for long.
  if (allDue === undefined || allDue + wait < now) for (const number of expired) cohorts.remove(number);
  return {
    nextAt: Math.max(next, now + Math.min(SWEEP_GAP_MS, retention * SWEEP_GAP_SHARE)),
    awaitsDelivery: next <= now,
  };
}
