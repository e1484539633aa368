import pMap from "p-map";
import { digest } from "../../core/json.ts";
import type { ModelRequest } from "../../core/outside/calls.ts";
import type { ModelReply } from "../../endpoints/reply.ts";
import { type Dispatcher, Lane, type Server } from "../../engine/lane.ts";
import type { Player, PlayerSettings } from "../../engine/player.ts";
import type { PlayFailure } from "../../engine/schedule.ts";
import type { Bindings, Gym } from "../bindings.ts";
import { retryAfterSeconds, toGymError } from "../failures.ts";
import { logError } from "../log.ts";
import { CALLS_AT_ONCE, remote } from "../rpc.ts";
import { namespaceOf, objectOfEvaluation } from "./ids.ts";
import { askEndpoint } from "./model.ts";

/** One call can take three requests, as it falls back from streaming, and the free plan allows an alarm 50. */
const MODEL_CALLS_PER_ALARM = 16;
/** A piece of work, such as a reset or a step, makes a few calls to other objects. An alarm may make 1,000. */
const PIECES_PER_ALARM = 100;
/** An alarm is ended after 15 minutes, and its last call may take 10. */
const ALARM_MS = 240_000;
const REPORT_WAITS_MS = [250, 1000, 4000, 15_000];
/** The host asks for a longer wait only when waiting will not help, as when a judge refuses its key. */
const LONGEST_OUTAGE_WAIT_SECONDS = 60;
const FAULT_WAIT_MS = 5000;
const ORDERS = "orders";

/** All that a lane stores. */
export interface LaneOrders {
  evaluation_id: string;
  lane: number;
  player: PlayerSettings;
  /** As it was asked for. Null for a policy. */
  model: string | null;
}

/** Calls each of these lanes of an evaluation. */
export async function callLanes(
  bindings: Bindings,
  evaluationId: string,
  lanes: number[],
  call: (stub: Pick<LaneApi, "wake" | "dismiss">, lane: number) => Promise<void>,
): Promise<void> {
  const namespace = namespaceOf(bindings);
  const idOf = (lane: number): DurableObjectId => namespace.idFromName(digest(["lane", evaluationId, lane]));
  await pMap(lanes, (lane) => call(remote<LaneApi>(namespace, idOf(lane)), lane), {
    concurrency: CALLS_AT_ONCE,
  });
}

function classifyError(error: unknown): PlayFailure {
  const failure = toGymError(error);
  const message = `Server error: ${failure.message}`;
  const seconds = retryAfterSeconds(failure);
  if (seconds !== undefined) {
    const retryAfterMs = seconds > 1 ? seconds * 1000 : undefined;
    return { kind: seconds > LONGEST_OUTAGE_WAIT_SECONDS ? "refused" : "down", message, retryAfterMs };
  }
  return { kind: ["invalid", "fault", "too_large"].includes(failure.code) ? "refused" : "hopeless", message };
}

/** A reply that has been paid for is worth a few tries to store. */
async function retryWhileUnavailable(work: () => Promise<void> | void): Promise<void> {
  for (const waitMs of REPORT_WAITS_MS) {
    try {
      return await work();
    } catch (error) {
      if (toGymError(error).code !== "unavailable") throw error;
      await scheduler.wait(waitMs);
    }
  }
  return work();
}

/**
 * One of an evaluation's lanes. Cloudflare counts subrequests and waiting connections for each invocation, so each
 * episode in flight has an object of its own, whose alarm plays for a while and then sets the next.
 */
export class LaneApi {
  readonly #gym: Gym;
  readonly #storage: DurableObjectStorage;
  readonly #serverFor: (evaluationId: string) => Server;

  constructor(gym: Gym, storage: DurableObjectStorage, serverFor: (evaluationId: string) => Server) {
    this.#gym = gym;
    this.#storage = storage;
    this.#serverFor = serverFor;
  }

  async wake(orders: LaneOrders): Promise<void> {
    if (digest(orders) !== digest((await this.#orders()) ?? null)) await this.#storage.put(ORDERS, orders);
    await this.#storage.setAlarm(Date.now());
  }

  dismiss(): Promise<void> {
    return this.#storage.deleteAll();
  }

  #orders(): Promise<LaneOrders | undefined> {
    return this.#storage.get<LaneOrders>(ORDERS);
  }

  #laneFor({ evaluation_id, lane, player: settings, model }: LaneOrders): Lane {
    const { bindings } = this.#gym;
    const evaluation = remote<Dispatcher>(namespaceOf(bindings), objectOfEvaluation(bindings, evaluation_id));
    const used = { calls: 0, pieces: 0, since: Date.now() };
    const player = {
      ...settings,
      ask(request: ModelRequest): Promise<ModelReply> {
        used.calls += 1;
        return askEndpoint(bindings, model as string, settings.name, request);
      },
    } as Player;
    return new Lane({
      lane,
      player,
      server: this.#serverFor(evaluation_id),
      schedule: {
        // In one workerd process, calls between objects never reach the event loop. Without a timer, a policy's lanes
        // would hold up every request and alarm until they had finished.
        take: (own) => scheduler.wait(1).then(() => evaluation.take(own)),
        permit: evaluation.permit,
        replied: (...args) => retryWhileUnavailable(() => evaluation.replied(...args)),
        ended: evaluation.ended,
        failed: evaluation.failed,
      },
      countsJudges: true,
      classifyError,
      mustYield: () =>
        used.calls >= MODEL_CALLS_PER_ALARM ||
        ++used.pieces > PIECES_PER_ALARM ||
        Date.now() - used.since > ALARM_MS,
    });
  }

  /** False if this object is an evaluation, not a lane. */
  async play(): Promise<boolean> {
    const orders = await this.#orders();
    if (!orders) return false;
    const waitMs = await this.#laneFor(orders)
      .run()
      .catch((error: unknown) => {
        if (toGymError(error).code === "not_found") return this.dismiss().then(() => undefined);
        logError("lane_failed", error, { evaluation_id: orders.evaluation_id });
        return FAULT_WAIT_MS;
      });
    // A wake that came meanwhile has set the alarm already.
    if (waitMs !== undefined && (await this.#storage.getAlarm()) === null)
      await this.#storage.setAlarm(Date.now() + waitMs);
    return true;
  }
}
