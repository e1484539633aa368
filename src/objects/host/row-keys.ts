import { LIMITS } from "../../core/limits.ts";
import { PART_CHARS } from "../sql.ts";

/**
 * A host keeps its records in one table under one integer key, so a step writes one row and no index.
 * From the most significant bits down, a key is:
 *
 *   block  the cohort's number, divided by LANES
 *   step   0 for the header, then one for each step, then one for a settlement
 *   lane   the remainder of the cohort's number
 *   slot   the member, or SHARED_SLOT
 *   part   counts the rows of an entry that is too long for one
 *
 * Cohorts made one after another tend to step together. With step above lane their rows are neighbours,
 * so a commit writes few pages. These sizes are part of the stored format.
 */
export const PARTS = 2 ** 5;
const SLOTS = 2 ** 9;
const LANES = 2 ** 8;
const STEPS = 2 ** 10;

/** How many keys a cohort has at one step, and the distance between the keys of two steps. */
export const STEP_WIDTH = SLOTS * PARTS;
export const STEP_STRIDE = LANES * STEP_WIDTH;
const BLOCK_STRIDE = STEPS * STEP_STRIDE;

/** Members have slots 0 to 255. This one holds the header at step 0, then the steps that forks inherit. */
export const SHARED_SLOT = 256;

/** The longest JSON of one record, or of one state. A cut may fall one character early. */
export const MAX_ENTRY_CHARS = PARTS * (PART_CHARS - 1);

/** The limits that these keys have no room for. Raising one of them that far needs a new format. */
export function limitsBeyondKeys(
  limits: Record<"groupMembers" | "episodeSteps" | "episodeBytes", number>,
): string[] {
  const room = { groupMembers: SHARED_SLOT, episodeSteps: STEPS - 2, episodeBytes: MAX_ENTRY_CHARS };
  return (Object.keys(room) as (keyof typeof room)[]).filter((name) => limits[name] > room[name]);
}

export function checkLimitsFitKeys(): void {
  const exceeded = limitsBeyondKeys(LIMITS);
  if (exceeded.length > 0) throw new Error(`The row keys have no room for the limits ${exceeded.join(", ")}`);
}

export function keyOf(cohort: number, step: number, slot: number): number {
  return (
    Math.floor(cohort / LANES) * BLOCK_STRIDE +
    step * STEP_STRIDE +
    (cohort % LANES) * STEP_WIDTH +
    slot * PARTS
  );
}

export function headerKey(cohort: number): number {
  return keyOf(cohort, 0, SHARED_SLOT);
}

/** The first and last key of the cohort's block, up to and with this step. */
export function blockRange(cohort: number, lastStep = STEPS - 1): [number, number] {
  const first = Math.floor(cohort / LANES) * BLOCK_STRIDE;
  return [first, first + (lastStep + 1) * STEP_STRIDE - 1];
}

export function cohortOfKey(key: number): number {
  return Math.floor(key / BLOCK_STRIDE) * LANES + (Math.floor(key / STEP_WIDTH) % LANES);
}

export function stepOfKey(key: number): number {
  return Math.floor(key / STEP_STRIDE) % STEPS;
}

/** Keys below zero mark episodes that their run has yet to receive. */
export function outboxKey(cohort: number, member: number): number {
  return -1 - (cohort * SLOTS + member);
}

export function memberOfOutboxKey(key: number): { cohort: number; member: number } {
  return { cohort: Math.floor((-1 - key) / SLOTS), member: (-1 - key) % SLOTS };
}
