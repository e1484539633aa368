import { moveCredit, type Share, shareEqually } from "../../core/credit.ts";
import type { Setting } from "../../core/environment.ts";
import { sum } from "../../core/numbers.ts";
import { worthOfHit } from "./grading.ts";
import { ruleSetOf } from "./rules.ts";
import type { Flag, Item, State } from "./schema.ts";

/** The hits share the score that they would have had without the false flags, which share the loss. */
export function credit(state: State, ending: Setting<Item> & { rewards: number[] }): number[] | undefined {
  const { item, rewards } = ending;
  const { tellsAsItGoes, match, grade } = ruleSetOf(ending);
  const { flags, flag_steps, unreadable_steps = [] } = state;
  if (tellsAsItGoes || !flag_steps) return undefined;
  const stepOf = (flag: Flag): number => flag_steps[flags.indexOf(flag)] as number;
  const { hits } = match(state, item);
  const found = hits.map(({ flag }) => flag);
  const alone = grade({ ...state, flags: found, unreadable: 0 }, item).score;
  const worth = sum(hits.map(worthOfHit));
  const earned = hits.map(
    (hit): Share => ({ step: stepOf(hit.flag), amount: (alone * worthOfHit(hit)) / worth }),
  );
  const mistakes = [...flags.filter((flag) => !found.includes(flag)).map(stepOf), ...unreadable_steps];
  return moveCredit(rewards, [...earned, ...shareEqually(grade(state, item).score - alone, mistakes)]);
}
