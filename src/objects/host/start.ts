import type { Environment } from "../../core/environment.ts";
import { beginning, type Frame } from "../../core/episode.ts";
import { GymError, refusesBankItem } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import { type Reset, withGeneratedPick } from "../../core/reset.ts";
import { recordOf } from "../../core/result.ts";
import { WorkBudget } from "../../core/work.ts";
import { findBank, pickFrom, readBankItems } from "../bank/lookup.ts";
import type { Caller, Gym } from "../bindings.ts";
import { checkItemAccess } from "../item-access.ts";
import { logError } from "../log.ts";
import { answerCalls, Computation } from "../outside/computation.ts";
import { checkEndpoints, checkMayAsk, EndpointFailed, withoutEndpointText } from "../outside/failures.ts";
import { drawSeed } from "../random.ts";
import type { Admission, WithdrawalCause } from "../run/admission.ts";
import type { Claim, Redirect } from "../run/dealer.ts";
import { runStub } from "../run/stub.ts";
import { type CohortHeader, HEADER_FORMATS } from "./header.ts";
import { originOf, recordedOptions } from "./origin.ts";

export interface StartRequest {
  env: string;
  reset: Reset;
  caller: Caller;
  /** Set for a group. */
  size?: number;
  request?: CohortHeader["request"];
  /** Set if the run, and not the host, tells a retry from a new reset. */
  claim?: Claim;
  /** The environment's `history` after the socket's earlier episodes. */
  history?: unknown;
}

export interface NewCohort {
  header: CohortHeader;
  state: string;
}

/** Where a new cohort goes. */
export interface Place {
  host: string;
  ids: string[];
  claimed: boolean;
  /** Is told of a start that waits for outside calls, so that it can end the wait. */
  onWait(start: Computation<Frame>): void;
}

async function buildCohort(
  gym: Gym,
  env: Environment,
  caller: Caller,
  { ids, onWait }: Place,
  given: Omit<Admission, "run"> & Partial<Admission>,
): Promise<NewCohort> {
  const reset = withGeneratedPick(env, given.reset);
  const seed = reset.seed ?? drawSeed();
  const bank =
    reset.bank === undefined ? undefined : (given.bank ?? (await findBank(gym.bindings, env.id, reset.bank)));
  const [banked] = bank ? await readBankItems(gym.bindings, env, bank, [pickFrom(bank, reset, seed)]) : [];
  const origin = { ...originOf(env, reset, seed, banked?.()), run: given.run };
  origin.plan.history = given.history;
  const work = new WorkBudget(env, () => "send a smaller item");
  work.chargeItem(origin.plan);
  work.chargeEpisode(origin.plan);
  checkEndpoints(gym.bindings, env, origin.plan);
  const start = new Computation(() => beginning(env, origin.plan));
  if (start.calls) {
    checkMayAsk(caller, given.run !== undefined);
    onWait(start);
    await answerCalls(gym, [start]);
  }
  const frame = start.result();
  const options: JsonObject = recordedOptions(reset, origin);
  return {
    header: {
      format: HEADER_FORMATS.current,
      env: env.id,
      env_version: env.version,
      created_at: Date.now(),
      ...origin,
      reset: options,
      ids,
      initial: recordOf(env, origin, frame),
    },
    state: JSON.stringify(frame.state) ?? "null",
  };
}

function causeOf(error: unknown): WithdrawalCause {
  if (!(error instanceof GymError) || error.code === "fault") return "fault";
  // An item that an endpoint will never take would be dealt again for ever.
  if (error instanceof EndpointFailed && error.isRequestRefused) return "fault";
  return error.code === "unavailable" ? "outage" : "refusal";
}

/**
 * Builds a new cohort and hands it to `store`. A run hears of its episodes first, so that it can
 * never miss one; if they then fail to start, it is told so.
 */
export async function startCohort<Stored>(
  gym: Gym,
  env: Environment,
  { reset, caller, size, history, claim }: StartRequest,
  where: Place,
  store: (cohort: NewCohort) => Promise<Stored>,
): Promise<Stored | Redirect> {
  if (reset.run_id === undefined) {
    checkItemAccess(env, reset, caller);
    return store(await buildCohort(gym, env, caller, where, { reset, history }));
  }
  const run = runStub(gym.bindings, reset.run_id);
  // An inline item stays here: the run needs to know only that there is one.
  const asked = { ...reset, item: reset.item === undefined ? undefined : null };
  const request = {
    env: env.id,
    reset: asked,
    caller,
    grouped: size !== undefined,
    host: where.host,
    ids: where.ids,
    claimed: where.claimed,
  };
  const admission = await (claim ? run.admitOnce(request, claim) : run.admit(request));
  if ("earlier" in admission) return admission;
  if (reset.item !== undefined) admission.reset.item = reset.item;
  try {
    return await store(await buildCohort(gym, env, caller, where, admission));
  } catch (error) {
    const cause = causeOf(error);
    const wasDealt = admission.reset.index !== reset.index;
    const isUnplayable = refusesBankItem(error) || (error instanceof GymError && error.code === "too_large");
    await run
      .withdraw(admission.run.first_number, where.ids, wasDealt && isUnplayable ? "dealt_item" : cause)
      .catch((failure: unknown) => logError("withdraw_failed", failure, { run_id: reset.run_id }));
    if (!admission.run.sealed || caller.role === "admin") throw error;
    if (cause !== "refusal") throw withoutEndpointText(error);
    // The cause may quote the item.
    logError("fault", error, { run_id: reset.run_id });
    throw new GymError("fault", "The sealed run's item could not be started; the server's log has the cause");
  }
}
