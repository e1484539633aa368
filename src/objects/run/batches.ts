// Rollouts are played outside the run, which settles their options first and counts them afterwards.
import type { Environment } from "../../core/environment.ts";
import { GymError, invalid } from "../../core/errors.ts";
import type { Reset } from "../../core/reset.ts";
import type { Caller } from "../bindings.ts";
import { reusedRequestId } from "../request-ids.ts";
import { admittedReset, checkRequest } from "./admission.ts";
import type { Delivery } from "./delivery.ts";
import type { RunLedger } from "./ledger.ts";

export interface BatchReset {
  reset: Reset;
  /** It has no actions, and only fetches a prompt. */
  isPreview: boolean;
}

export interface BatchRequest {
  id: string;
  digest: string;
}

/**
 * A rollout's options over the run's. What the run picks as it goes, such as a level or a phase, is picked only for a
 * preview: actions were written for a prompt, and must be scored on its item.
 */
export function resetInRun(
  ledger: RunLedger,
  env: Environment,
  caller: Caller,
  { reset, isPreview }: BatchReset,
): Reset {
  const { settings, runTotals } = ledger.open();
  if (settings.sealed || settings.locked) {
    const code = caller.role === "agent" ? "forbidden" : "conflict";
    throw new GymError(code, "Rollouts pick their own items, so they cannot count in a sealed or locked run");
  }
  checkRequest(env, settings, { env: env.id, reset, caller, grouped: true });
  const draw = typeof reset.seed === "number" ? reset.seed : (reset.index ?? 0);
  if (isPreview) return admittedReset(env, settings, runTotals, reset, draw);
  const isGenerated = [reset.item, reset.item_id].every((pick) => pick === undefined);
  const unpicked = {
    level: typeof (reset.level ?? settings.reset.level) === "string",
    task_id: (reset.task_id ?? settings.reset.task_id) === "auto",
  };
  for (const [option, isOpen] of Object.entries(unpicked)) {
    if (isOpen && isGenerated)
      throw invalid(
        [option],
        "The run picks it; send the `reset` that came with this item's prompt",
        "missing",
      );
  }
  return admittedReset({ ...env, statistics: undefined }, settings, runTotals, reset, draw);
}

/** Numbers the rollouts and counts them all, unless a request with this id has done so. */
export function countBatch(ledger: RunLedger, deliveries: Delivery[], request?: BatchRequest): void {
  const { settings, counters } = ledger.open();
  const earlier = request && ledger.store.batchDigest(request.id);
  if (earlier !== undefined) {
    if (earlier !== request?.digest) throw reusedRequestId();
    return;
  }
  if (counters.closed) throw new GymError("finished", "The run is closed and takes no more episodes");
  if (counters.begun + deliveries.length > (settings.episodes ?? Infinity)) {
    const room = `The run takes ${settings.episodes} episodes, and ${counters.begun} have begun`;
    throw new GymError("finished", `${room}; none of these ${deliveries.length} was counted`);
  }
  const { numbered, begun } = counters;
  ledger.change(() => {
    if (request) ledger.store.saveBatch(request.id, request.digest);
    ledger.changeCounters({ numbered: numbered + deliveries.length, begun: begun + deliveries.length });
    ledger.count(
      deliveries.map((delivery, place) => ({ ...delivery, number: numbered + place })),
      { admitted: false },
    );
  });
}
