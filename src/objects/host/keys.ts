/**
 * A host keeps everything in one table under one integer key, so a step writes one row and no index,
 * and a group's step writes neighbouring rows. From the top: cohort, step, slot, part.
 */
export const PARTS = 2 ** 5;
const SLOTS = 2 ** 9;
const STEPS = 2 ** 10;

/** Members have slots 0 to 255. This one holds the header at step 0, then the steps that forks inherit. */
export const SHARED_SLOT = 256;

export function keyOf(cohort: number, step: number, slot: number): number {
  return ((cohort * STEPS + step) * SLOTS + slot) * PARTS;
}

export function headerKey(cohort: number): number {
  return keyOf(cohort, 0, SHARED_SLOT);
}

/** The first and last key that a cohort can have. */
export function keyRange(cohort: number): [number, number] {
  return [keyOf(cohort, 0, 0), keyOf(cohort + 1, 0, 0) - 1];
}

export function cohortOfKey(key: number): number {
  return Math.floor(key / (STEPS * SLOTS * PARTS));
}

export function stepOfKey(key: number): number {
  return Math.floor(key / (SLOTS * PARTS)) % STEPS;
}

/** Keys below zero mark episodes that their run has yet to receive. */
export function outboxKey(cohort: number, member: number): number {
  return -1 - (cohort * SLOTS + member);
}

export function memberOfOutboxKey(key: number): { cohort: number; member: number } {
  return { cohort: Math.floor((-1 - key) / SLOTS), member: (-1 - key) % SLOTS };
}
