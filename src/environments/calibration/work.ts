import type { Setting, Work } from "../../core/environment.ts";
import { sum } from "../../core/numbers.ts";
import { RULE_SETS } from "./rules.ts";
import type { Action, Item, Options } from "./schema.ts";

const STEP_WORK = 80;
const WORK_PER_CHARACTER = 15;
/** The matcher gives up after about this much. */
const MOST_MATCHING_WORK = 30_000;
const FACTORIAL = /!|binom|choose|factorial|gamma/i;
const LARGE_NUMBER = /\d{3}|\^/;

/** Judged by the answer's form alone, since the real cost depends on the truth. */
function workToMatch(answer: string): number {
  if (FACTORIAL.test(answer) && LARGE_NUMBER.test(answer)) return MOST_MATCHING_WORK;
  return Math.min(answer.length * WORK_PER_CHARACTER, MOST_MATCHING_WORK);
}

export function work({ rules }: Setting<Item, Options>): Work<Action> {
  if (rules === "reference") return { step: STEP_WORK };
  return {
    step: STEP_WORK,
    action(action) {
      const replies = "samples" in action ? action.samples : [action];
      const answers = new Set(replies.map((reply) => RULE_SETS[rules].read(reply)?.answer ?? ""));
      return sum([...answers].map(workToMatch));
    },
  };
}
