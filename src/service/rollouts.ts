import type { Environment } from "../core/environment.ts";
import { locating } from "../core/errors.ts";
import { digest } from "../core/json.ts";
import { LONG_BATCH_CHARS, type ReplyBudget } from "../core/reply-budget.ts";
import { type Reset, readReset, withGeneratedPick } from "../core/reset.ts";
import type { Origin, StepRecord } from "../core/result.ts";
import { type RolloutPlan, scoringRollouts } from "../core/rollouts.ts";
import type { RolloutsRequest } from "../core/wire.ts";
import type { Caller, Gym } from "../objects/bindings.ts";
import { HEADER_FORMATS } from "../objects/host/header.ts";
import { originOf, recordedOptions } from "../objects/host/origin.ts";
import { deliveryOf } from "../objects/host/outbox.ts";
import { type ReplyText, replyTextOf } from "../objects/long-text.ts";
import { compute } from "../objects/outside/computation.ts";
import { randomHex } from "../objects/random.ts";
import type { BatchReset } from "../objects/run/batches.ts";
import type { Delivery } from "../objects/run/delivery.ts";
import { runStub } from "../objects/run/stub.ts";
import { bankItemsFor, checkFixesItem, readFixedReset } from "./fixed-resets.ts";

const BATCH_ID_BYTES = 12;

/** One for each rollout. Those with the same options share an object. */
function readResets(env: Environment, request: RolloutsRequest, caller: Caller): BatchReset[] {
  const isInRun = request.run_id != null;
  const read = (body: unknown): Reset =>
    isInRun ? checkFixesItem(readReset(env, body), caller) : readFixedReset(env, body, caller);
  const distinct = new Map<string, BatchReset>();
  return request.rollouts.map(({ reset: body, actions }, index) => {
    const isPreview = isInRun && actions.length === 0;
    const key = JSON.stringify([body, isPreview]);
    const known = distinct.get(key) ?? {
      reset: locating(["rollouts", index, "reset"], () => read(body)),
      isPreview,
    };
    distinct.set(key, known);
    return known;
  });
}

/** Lays each of the resets over the run's options, in place. */
async function adoptRunOptions(
  gym: Gym,
  env: Environment,
  runId: string,
  caller: Caller,
  asked: BatchReset[],
): Promise<void> {
  // An inline item stays here: the run needs to know only that there is one.
  const light = asked.map(({ reset, isPreview }) => ({
    reset: { ...reset, item: reset.item === undefined ? undefined : null },
    isPreview,
  }));
  const settled = await runStub(gym.bindings, runId).planBatch(env.id, caller, light);
  for (const [index, own] of asked.entries())
    own.reset = withGeneratedPick(env, { ...(settled[index] as Reset), item: own.reset.item });
}

function deliveryOfRollout(
  env: Environment,
  id: string,
  reset: Reset,
  origin: Origin,
  records: StepRecord[],
): Delivery {
  const [initial, ...later] = records as [StepRecord, ...StepRecord[]];
  const header = {
    ...origin,
    format: HEADER_FORMATS.current,
    env: env.id,
    env_version: env.version,
    created_at: Date.now(),
    reset: recordedOptions(reset, origin),
    run: undefined,
    ids: [id],
    initial,
  };
  const steps = later.filter(({ settled }) => !settled);
  return deliveryOf(header, 0, later.at(-1) as StepRecord, steps);
}

/** In a run, the reply leaves only once the run has counted the batch. */
export async function playRollouts(
  gym: Gym,
  env: Environment,
  request: RolloutsRequest,
  caller: Caller,
): Promise<ReplyText> {
  const { run_id, request_id, brief } = request;
  const resets = readResets(env, request, caller);
  const distinct = [...new Set(resets)];
  if (run_id != null) await adoptRunOptions(gym, env, run_id, caller, distinct);
  const banked = await bankItemsFor(
    gym,
    env,
    distinct.map(({ reset }) => reset),
  );
  // The rollouts of one item usually come together, so remembering the last item is enough.
  let last: { reset: Reset; origin: Origin } | undefined;
  const originFor = (reset: Reset): Origin => {
    if (last?.reset !== reset)
      last = { reset, origin: originOf(env, reset, reset.seed ?? 0, banked.get(reset)?.()) };
    return last.origin;
  };

  const batchId = randomHex(BATCH_ID_BYTES);
  const deliveries: Delivery[] = [];
  const plans = request.rollouts.map(({ actions }, place): RolloutPlan => {
    const { reset, isPreview } = resets[place] as BatchReset;
    const plan = { origin: () => originFor(reset), actions, brief: brief === true };
    if (run_id == null) return plan;
    if (isPreview)
      return { ...plan, reset: (origin) => ({ ...recordedOptions(reset, origin), item: reset.item }) };
    const keep = (origin: Origin, records: StepRecord[], budget: ReplyBudget): void => {
      deliveries[place] = deliveryOfRollout(
        env,
        `rollout_${batchId}_${place}`,
        { ...reset, run_id },
        origin,
        records,
      );
      budget.spend(deliveries[place].trajectory);
    };
    return { ...plan, keep };
  });
  const isCounted = run_id != null && resets.some(({ isPreview }) => !isPreview);
  const reply = await compute(gym, caller, scoringRollouts(env, plans), isCounted);
  if (isCounted) {
    const keyed =
      request_id == null
        ? undefined
        : { id: digest([caller.owner, request_id]), digest: digest(request.rollouts) };
    await runStub(gym.bindings, run_id).countBatch(deliveries.filter(Boolean), keyed);
  }
  return replyTextOf(reply, LONG_BATCH_CHARS);
}
