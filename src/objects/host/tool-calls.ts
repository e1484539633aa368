import { canonicalJson, digest } from "../../core/json.ts";
import { combined, type StepRecord } from "../../core/result.ts";
import type { Cohort } from "./cohort.ts";

/** The reply that this step's action got: with the steps of its message's earlier calls, if there were any. */
export function asReplied(cohort: Cohort, member: number, record: StepRecord): StepRecord {
  const { step, call_index } = record;
  if (!call_index) return record;
  const earlier = cohort
    .bodies(member, step - call_index, step - 1)
    .map((body): StepRecord => JSON.parse(body));
  return combined([...earlier, record]);
}

/** Whether this step was the last that the action took. */
export function wasMadeBy(record: StepRecord, action: unknown): boolean {
  if (record.whole_digest !== undefined) return record.whole_digest === digest(action);
  return canonicalJson(record.action) === canonicalJson(action);
}
