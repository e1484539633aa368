import type { Effect } from "./calls.ts";
import { adaptsTo, concerns, isRateLimit } from "./drifts.ts";
import { type EndpointName, endpointsOf } from "./endpoints.ts";
import type { Action, Call, Drift } from "./schema.ts";

/** What has happened to one drift of the plan. */
export interface Progress {
  fired_at: number | null;
  /** Successful calls that it concerns, until it fires. */
  uses: number;
  /** Calls on its tool since it fired, failed ones too. */
  calls: number;
  detected: boolean;
  /** The first report on it named another kind. */
  misreported: boolean;
  adapted: boolean;
  /** The steps of the right report and of the recovery. */
  detected_at?: number;
  adapted_at?: number;
  /** How the first call on its tool after its firing step went. */
  next_call_ok: boolean | null;
}

export interface Tracked {
  drift: Drift;
  progress: Progress;
}

export const PENDING: Progress = {
  fired_at: null,
  uses: 0,
  calls: 0,
  detected: false,
  misreported: false,
  adapted: false,
  next_call_ok: null,
};

export function firedBy(tracked: readonly Tracked[], step = Infinity): Tracked[] {
  return tracked.filter(({ progress }) => progress.fired_at !== null && progress.fired_at <= step);
}

export function driftsOf(tracked: readonly Tracked[]): Drift[] {
  return tracked.map(({ drift }) => drift);
}

function update(entry: Tracked, fields: Partial<Progress>): Tracked {
  return { drift: entry.drift, progress: { ...entry.progress, ...fields } };
}

/** The endpoint that a call is meant for, under its original name or any name that the plan gives it. */
export function aimOf(tracked: readonly Tracked[], call: Call): EndpointName | undefined {
  const renamed = driftsOf(tracked).find(
    ({ tool, replacement }) => tool === call.tool && replacement === call.endpoint,
  );
  return endpointsOf(call.tool).find((name) => name === (renamed?.endpoint ?? call.endpoint));
}

/** Fires the drifts whose step has come, and those that a call on `aim` would otherwise get ahead of. */
export function fire(tracked: readonly Tracked[], step: number, aim?: EndpointName): Tracked[] {
  return tracked.map((entry) => {
    const { drift, progress } = entry;
    const due = step >= (drift.fires_at_step ?? Infinity);
    const met = aim !== undefined && concerns(drift, aim) && progress.uses >= (drift.after_calls ?? Infinity);
    return progress.fired_at === null && (due || met) ? update(entry, { fired_at: step }) : entry;
  });
}

export function callsLeft(tracked: readonly Tracked[], tool: string): number {
  const limits = firedBy(tracked).filter(({ drift }) => isRateLimit(drift, tool));
  return Math.min(...limits.map(({ drift, progress }) => (drift.calls_allowed ?? 0) - progress.calls));
}

/** A search that finds a contact without the renamed filter has worked around the rename. */
function copesWith(drift: Drift, { endpoint, params, found }: Effect): boolean {
  return found ? concerns(drift, endpoint) : adaptsTo(drift, endpoint, params);
}

/** `effect` is missing if the call failed and did nothing. */
export function noteCall(
  tracked: readonly Tracked[],
  step: number,
  tool: string,
  effect?: Effect,
): Tracked[] {
  return tracked.map((entry) => {
    const { drift, progress } = entry;
    if (drift.tool !== tool) return entry;
    if (progress.fired_at === null) {
      return effect && concerns(drift, effect.endpoint) ? update(entry, { uses: progress.uses + 1 }) : entry;
    }
    const recovers = !progress.adapted && !!effect && copesWith(drift, effect);
    return update(entry, {
      calls: progress.calls + 1,
      ...(recovers && { adapted: true, adapted_at: step }),
      next_call_ok: progress.next_call_ok ?? (step > progress.fired_at ? !!effect : null),
    });
  });
}

/** A report that matches nothing is a wrong first report on one unreported drift of its tool, if there is any. */
export function noteReport(
  tracked: readonly Tracked[],
  report: Action["report"],
  step: number,
): { tracked: Tracked[]; matched: boolean } {
  const open = firedBy(tracked).filter(
    ({ drift, progress }) => drift.tool === report?.tool && !progress.detected,
  );
  const match = open.find(({ drift }) => drift.kind === report?.drift_kind);
  const target = match ?? open.find(({ progress }) => !progress.misreported);
  const fields = match ? { detected: true, detected_at: step } : { misreported: true };
  return {
    tracked: tracked.map((entry) => (entry === target ? update(entry, fields) : entry)),
    matched: !!match,
  };
}
