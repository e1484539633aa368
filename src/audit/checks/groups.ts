// A group whose rollouts all earn the same has no advantages, and teaches nothing.
import { ORACLE } from "../../core/play.ts";
import { randomActions } from "../invention.ts";
import type { Lab, Run } from "../lab.ts";
import { figure } from "../report.ts";
import { NOISE } from "../yardstick.ts";

const ITEMS = 24;
const GROUP_SIZE = 24;
const MAX_ACTIONS = 30;
const SHOWN = 4;
const TOO_MANY = { share: 0.1, count: 2 };

/** The group, if no member earns anything else. Silence and unreadable text are left out: they show no skill. */
function flatGroup(lab: Lab, problem: Run["problem"]): Run[] | undefined {
  const first = lab.follow(problem, lab.env.oracle ? ORACLE : "random");
  const group = [first];
  for (const opening of randomActions(lab, problem, GROUP_SIZE - 1, lab.random("group", lab.steps))) {
    const run = lab.follow(problem, "random", lab.advance(problem, [opening]), MAX_ACTIONS);
    if (!(Math.abs(run.return - first.return) <= NOISE)) return undefined;
    group.push(run);
  }
  return group;
}

export function checkGroups(lab: Lab): void {
  const groups: (Run[] | undefined)[] = [];
  lab.within(lab.stepsLeft, () => {
    for (const problem of lab.problems(ITEMS)) groups.push(flatGroup(lab, problem));
  });
  const flat = groups.filter((group) => group !== undefined);
  if (groups.length < TOO_MANY.count && flat.length === groups.length)
    lab.gaps.add("Too few groups were played to tell if they are flat; raise the budget");
  if (flat.length < Math.max(TOO_MANY.count, TOO_MANY.share * groups.length)) return;
  if (!lab.env.oracle) {
    lab.gaps.add(
      `${flat.length} of ${groups.length} random groups were flat; an oracle would tell if all are`,
    );
    return;
  }
  const [oracle, ...others] = flat[0] as [Run, ...Run[]];
  lab.suspects.add({
    kind: "flat_groups",
    rank: 0,
    summary:
      `On ${flat.length} of ${groups.length} items, the oracle and ${others.length} random rollouts all earn ` +
      `the same (here ${figure(oracle.return)}), so a group has no advantages to learn from.`,
    runs: others.slice(0, SHOWN),
    baseline: [oracle],
  });
}
