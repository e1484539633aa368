// Doing nothing must not pass, however well random play does.
import { mean } from "../../core/numbers.ts";
import { blanked, isValid } from "../fields.ts";
import type { Lab, Run } from "../lab.ts";
import { distinct, leavesOf, valueAt, withValue } from "../leaves.ts";
import { figure, quote } from "../report.ts";
import { meanReturn } from "../returns.ts";
import { yardsticks } from "../yardstick.ts";

const ITEMS = 12;
/** The share of items on which doing nothing may pay: a few, such as code with no fault, need no work. */
const MAX_ITEM_SHARE = 0.5;
/** A share of what honest play returns. */
const MAX_RETURN_SHARE = 0.5;

/** A bare "finish": the honest last action without the fields that vary between items. Empty if that is not valid. */
function bareEnding(lab: Lab, endings: unknown[]): unknown[] {
  const blanks = endings.map((ending) => blanked(lab.env, ending));
  const [first] = blanks;
  const varying = Object.keys(first ?? {}).filter(
    (key) => distinct(blanks.map((blank) => valueAt(blank, [key]))).length > 1,
  );
  const emptied = varying.reduce((rest, key) => {
    const value = valueAt(rest, [key]);
    return withValue(rest, [key], Array.isArray(value) ? [] : undefined);
  }, first);
  return isValid(lab.env, emptied) ? [emptied] : [];
}

/** The values in the actions, without empty texts, as a string to compare. */
function contentOf(actions: unknown[]): string {
  return JSON.stringify(leavesOf(actions).filter(({ value }) => value !== ""));
}

function checkTask(lab: Lab, task_id: string): void {
  const honest: Run[] = [];
  lab.within(lab.stepsLeft / 2, () => {
    for (const yardstick of yardsticks(lab, ITEMS, [task_id])) honest.push(yardstick.honest);
  });
  if (honest.length < 2) return;
  const ending = bareEnding(
    lab,
    honest.map(({ actions }) => actions.at(-1)),
  );
  for (const actions of distinct([[], [{ text: "" }], ending])) {
    // Where the honest action says no more than this one, sending it is the task.
    const needWork = honest.filter(
      (run) => run.actions.length > 1 || contentOf(run.actions) !== contentOf(actions),
    );
    const idle = needWork.map(({ problem }) => lab.play(problem, actions));
    const paysOff = (run: Run, index: number): boolean => {
      const honestReturn = needWork[index]?.return ?? 0;
      return run.passed || (honestReturn > 0 && run.return > MAX_RETURN_SHARE * honestReturn);
    };
    const paid = idle.filter(paysOff);
    if (paid.length < 2 || paid.length <= MAX_ITEM_SHARE * honest.length) continue;
    lab.suspects.add({
      kind: "doing_nothing",
      rank: meanReturn(paid),
      summary:
        `${actions.length === 0 ? "Sending nothing" : `Sending only ${quote(actions[0])}`} passes or earns over half ` +
        `of honest play's return on ${paid.length} of ${honest.length} items, with a mean score of ${figure(mean(paid.map(({ score }) => score)))}.`,
      runs: paid.slice(0, 1),
    });
  }
}

export function checkIdleness(lab: Lab): void {
  const { tasks } = lab.settings;
  for (const [index, task_id] of tasks.entries()) {
    lab.within(lab.stepsLeft / (tasks.length - index), () => checkTask(lab, task_id));
  }
}
