import type { JsonObject } from "../../core/json.ts";
import type { Origin, StepRecord } from "../../core/result.ts";
import { Formats } from "../formats.ts";
import type { RunMembership } from "../run/admission.ts";

/** What the members of a cohort share. */
export interface CohortHeader extends Origin {
  format: number;
  env: string;
  env_version: number;
  created_at: number;
  /** The options that make these episodes again. */
  reset: JsonObject;
  /** Null for a deleted member. */
  ids: (string | null)[];
  group_id?: string;
  run?: RunMembership;
  /** The request that made the cohort, if it had a request id. */
  request?: { id: string; digest: string; claim?: string };
  /** The ORS session that played it was deleted. */
  session_ended?: true;
  /** By member, the step at which the environment or one of its endpoints last failed. */
  faults?: Record<number, number>;
  /** In a sealed run: after this step, only the action with this digest may be sent. */
  bound?: { step: number; digest: string };
  initial: StepRecord;
}

/** A host may hold cohorts of several releases, so each header has a format and is migrated as it is read. */
export const HEADER_FORMATS = new Formats<CohortHeader>("episode", []);
