import { workToMatch } from "../../core/answers/work.ts";
import type { Setting, Work } from "../../core/environment.ts";
import { sum } from "../../core/numbers.ts";
import { RULE_SETS } from "./rules.ts";
import type { Action, Item, Options } from "./schema.ts";

const STEP_WORK = 80;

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
