/**
 * A host keeps everything in one table under one integer key, so a step writes at most a row, and no index.
 * From the top: block, step, lane, slot, part. A block's lanes are cohorts that were made one after another,
 * and so tend to step together: their rows are then neighbours, and a commit writes few pages.
 */
export const PARTS = 2 ** 5;
const SLOTS = 2 ** 9;
const LANES = 2 ** 8;
const STEPS = 2 ** 10;

/** How many keys a cohort has at one step, and how far it is to those of its next. */
export const STEP_WIDTH = SLOTS * PARTS;
export const STEP_STRIDE = LANES * STEP_WIDTH;
const BLOCK_STRIDE = STEPS * STEP_STRIDE;

/** Members have slots 0 to 255. This one holds the header at step 0, then the steps that forks inherit. */
export const SHARED_SLOT = 256;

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
