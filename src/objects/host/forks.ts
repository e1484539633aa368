import { GymError, invalid } from "../../core/errors.ts";
import type { StepRecord } from "../../core/result.ts";
import type { Gym } from "../bindings.ts";
import { FORMAT } from "../sql.ts";
import type { Entry } from "./batch.ts";
import type { Cohort, Header } from "./cohort.ts";
import { lastRecord, recordAt } from "./reading.ts";
import { continuingEnvironment } from "./transitions.ts";

/** A fork's own copy of its past, so that it outlives its parent. All the forks of one call share it. */
export interface Inheritance {
  header: Omit<Header, "ids">;
  state: string;
  steps: Entry[];
  latest: StepRecord;
}

export function inherit(gym: Gym, parent: Cohort, member: number, atStep: number | undefined): Inheritance {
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
      format: FORMAT,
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
    steps: Array.from({ length: step }, (_, before) => parent.entryAt(member, before + 1)),
    latest,
  };
}
