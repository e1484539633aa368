import { isValid } from "./fields.ts";
import type { Lab, Run } from "./lab.ts";
import { distinct, pathsIn, withValue } from "./leaves.ts";

const FIELDS_TRIED = 24;

/** Drops actions, then fields, for as long as `accept` takes the result. */
function reduce(lab: Lab, current: () => unknown[], accept: (actions: unknown[]) => boolean): void {
  for (let size = Math.ceil(current().length / 2); size >= 1; size = size > 4 ? size >> 1 : size - 1) {
    for (let at = current().length - size; at >= 0; at = Math.min(at - size, current().length - size)) {
      accept(current().toSpliced(at, size));
    }
  }
  for (let action of distinct(current())) {
    // Backwards, so that dropping an element of a list moves none of those still to be tried.
    for (const path of pathsIn(action).slice(0, FIELDS_TRIED).reverse()) {
      const simpler = withValue(action, path, undefined);
      const spelled = JSON.stringify(action);
      const actions = current().map((one) => (JSON.stringify(one) === spelled ? simpler : one));
      if (isValid(lab.env, simpler) && accept(actions)) action = simpler;
    }
  }
}

/** The shortest run found, within so many steps, of which `holds` is still true. */
export function shrink(lab: Lab, run: Run, holds: (run: Run) => boolean, steps: number): Run {
  let shortest = run;
  lab.within(steps, () =>
    reduce(
      lab,
      () => shortest.actions,
      (actions) => {
        const tried = lab.play(run.problem, actions);
        if (holds(tried)) shortest = tried;
        return shortest === tried;
      },
    ),
  );
  return shortest;
}

/** The same for actions that make the environment fail. */
export function shrinkFailure(lab: Lab, run: Run, failure: string, steps: number): Run {
  let shortest = run.actions;
  function failsAlike(actions: unknown[]): boolean {
    lab.spend(1 + actions.length);
    try {
      const episode = run.problem.start.fork();
      for (const action of actions) episode.step(action);
      episode.verdict();
      return false;
    } catch (error) {
      if ((error instanceof Error ? error.message : String(error)) !== failure) return false;
      shortest = actions;
      return true;
    }
  }
  lab.within(steps, () => reduce(lab, () => shortest, failsAlike));
  return { ...run, actions: shortest };
}
