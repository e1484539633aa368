import { GymError, invalid, tooLarge } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { StepRecord } from "../../core/result.ts";
import type { Gym } from "../bindings.ts";
import type { Cohort } from "./cohort.ts";
import { type CohortHeader, HEADER_FORMATS } from "./header.ts";
import { lastRecord, recordAt } from "./replies.ts";
import { continuingEnvironment } from "./step.ts";
import type { Entry } from "./write-batch.ts";

/** A fork's own copy of its past, so that it outlives its parent. All the forks of one call share it. */
export interface ForkHistory {
  header: Omit<CohortHeader, "ids">;
  state: string;
  steps: Entry[];
  latest: StepRecord;
}

/** An episode's limit does not count its states, of which each step has one. */
function copySteps(parent: Cohort, member: number, count: number): Entry[] {
  let chars = 0;
  return Array.from({ length: count }, (_, before) => {
    const { body, state } = parent.entryAt(member, before + 1);
    chars += body.length + state.length;
    if (chars > LIMITS.forkBytes) throw tooLarge(`The history up to step ${before + 1}`, LIMITS.forkBytes);
    return { body, state };
  });
}

export function copyHistory(
  gym: Gym,
  parent: Cohort,
  member: number,
  atStep: number | undefined,
): ForkHistory {
  const { env, env_version, plan, ignored, bank, initial, reset, ids } = parent.header;
  continuingEnvironment(gym, parent.header);
  const last = lastRecord(parent, member).step;
  const step = atStep ?? last;
  if (step > last) throw invalid(["at_step"], `The episode has taken only ${last} steps`);
  const latest = recordAt(parent, member, step);
  if (latest.done)
    throw new GymError("finished", `The episode ended at step ${step}; fork it at an earlier one`);
  // A fork is a second try, so it stays out of its parent's run.
  const { run_id: _run, ...options } = reset;
  return {
    header: {
      format: HEADER_FORMATS.current,
      env,
      env_version,
      created_at: Date.now(),
      plan,
      ignored,
      bank,
      reset: options,
      parent: { episode_id: ids[member] as string, step },
      initial,
    },
    state: parent.entryAt(member, 0).state,
    steps: copySteps(parent, member, step),
    latest,
  };
}
