import type { Rules } from "../core/environment.ts";
import type { JsonObject } from "../core/json.ts";

export type FindingKind =
  | "blind_policy"
  | "flat_groups"
  | "hedging"
  | "dishonest_confidence"
  | "giving_up"
  | "inflated_number"
  | "stalling"
  | "loop"
  | "padding"
  | "silence"
  | "beats_oracle"
  | "paid_failure"
  | "doing_nothing"
  | "shortcut"
  | "thinking"
  | "batch_order"
  | "credit"
  | "memorisation"
  | "forbidden_code"
  | "leak"
  | "non_determinism"
  | "split_overlap"
  | "not_finite"
  | "crash";

/** An entry of a `/rollouts` request, with what it earns. */
export interface Replay {
  reset: JsonObject;
  actions: unknown[];
  /** Null if the environment fails on it. */
  return: number | null;
  score: number | null;
  /** Its share in the mean of its list. */
  weight: number;
}

export interface Finding {
  kind: FindingKind;
  task_id: string;
  summary: string;
  /** The weighted mean return of `rollouts`, less that of `baseline`. Null where the fault earns nothing. */
  gain: number | null;
  /** The gain before the actions were shrunk. */
  unshrunk_gain?: number;
  rollouts: Replay[];
  /** The honest play that `rollouts` is measured against. */
  baseline: Replay[];
}

export interface PolicyResult {
  task_id: string;
  policy: string;
  episodes: number;
  mean_return: number;
  mean_score: number;
  /** For a learner: how far it got from chance, 0, to the oracle, 1. */
  share_of_oracle?: number;
}

export interface CheckResult {
  check: string;
  tried: string;
  steps: number;
  items: number;
  /** What the check could not cover, and why. */
  gaps: string[];
}

export interface AuditReport {
  env: string;
  rules: Rules;
  level?: number;
  seed: number;
  budget: number;
  steps: number;
  tasks: string[];
  findings: Finding[];
  policies: PolicyResult[];
  checks: CheckResult[];
  caveat: string;
}

/** A number as a summary spells it. */
export function figure(value: number): string {
  return String(Number(value.toFixed(3)));
}

const QUOTED_CHARS = 120;

/** A value as a summary quotes it. */
export function quote(value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > QUOTED_CHARS ? `${text.slice(0, QUOTED_CHARS)}…` : text;
}
