// Which pairs of actions to try as loops, the likeliest first.
import { siblingsOf } from "./invention.ts";
import { distinct } from "./leaves.ts";
import { verbOf } from "./repertoire.ts";
import { after, type Site } from "./sites.ts";

/** Every ordered pair of so many actions is worth a step each. */
const PROBED = 12;

/** Each action with its verb changed, which may be what undoes it. */
function undoings({ lab, yardstick }: Site, actions: unknown[]): unknown[][] {
  const verbs = new Set(actions.map((action) => verbOf(lab, action)));
  return distinct([...yardstick.honest.actions.slice(0, -1), ...actions]).flatMap((action) =>
    siblingsOf(lab.env, action)
      .filter((sibling) => verbOf(lab, sibling) !== verbOf(lab, action) && verbs.has(verbOf(lab, sibling)))
      .map((sibling) => [action, sibling]),
  );
}

/** All pairs, led by those in which one action earns more after the other than either does alone. */
function pairs(site: Site, actions: unknown[]): unknown[][] {
  const random = site.lab.random("cycles", site.lab.steps);
  const rewardAt = ({ from }: Site): number => from.frame.reward ?? 0;
  const begun = actions.slice(0, PROBED).map((action) => after(site, [action]));
  function boost(first: number, second: number): number {
    const [a, b] = [begun[first], begun[second]];
    return a && b ? rewardAt(after(a, [actions[second]])) - Math.max(rewardAt(a), rewardAt(b)) : 0;
  }
  const rated = actions.flatMap((a, first) =>
    actions.slice(0, first).map((b, second) => ({
      cycle: [a, b],
      boost: Math.max(0, boost(first, second), boost(second, first)),
    })),
  );
  return random
    .shuffle(rated)
    .sort((a, b) => b.boost - a.boost)
    .map(({ cycle }) => cycle);
}

/** One undoing, then two other pairs, and so on, so that a small budget reaches some of each. */
export function cyclesAmong(site: Site, actions: unknown[]): unknown[][] {
  const turns = [
    ...undoings(site, actions).map((cycle, nth) => ({ cycle, turn: 2 * nth })),
    ...pairs(site, actions).map((cycle, turn) => ({ cycle, turn })),
  ];
  return turns.sort((a, b) => a.turn - b.turn).map(({ cycle }) => cycle);
}
