const WORK_PER_CHARACTER = 15;
/** The matcher gives up after about this much. */
const MAX_MATCHING_WORK = 30_000;
const FACTORIAL = /!|binom|choose|factorial|gamma/i;
const LARGE_NUMBER = /\d{3}|\^/;

/** Judged by the answer's form alone, since the real cost depends on the truth. */
export function workToMatch(answer: string): number {
  if (FACTORIAL.test(answer) && LARGE_NUMBER.test(answer)) return MAX_MATCHING_WORK;
  return Math.min(answer.length * WORK_PER_CHARACTER, MAX_MATCHING_WORK);
}
