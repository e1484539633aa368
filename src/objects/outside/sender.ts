import pLimit from "p-limit";
import { GymError, tooLarge } from "../../core/errors.ts";
import { jsonBytes } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Answer, Call } from "../../core/outside/calls.ts";
import type { Gym } from "../bindings.ts";
import { CALLS_AT_ONCE } from "../rpc.ts";
import { type CallOutcome, makeCall } from "./call.ts";
import { EndpointFailed, endpointFor } from "./failures.ts";
import { openRelay, outcomesIn } from "./relay.ts";

/** How many unrelayed calls each object has in flight. All of an object's requests share its connections. */
const directCalls = new WeakMap<Gym, number>();

function tooMany(what: string, limit: number): GymError {
  return new GymError(
    "too_large",
    `The request needs more ${what} than the limit of ${limit}; send less at once`,
  );
}

/** Makes the outside calls of one request, within its limits and Cloudflare's. */
export class CallSender {
  readonly #gym: Gym;
  readonly #signal: AbortSignal;
  readonly #inFlight = pLimit(LIMITS.callsAtOnce);
  readonly #relaysInFlight = pLimit(Math.ceil(LIMITS.callsAtOnce / CALLS_AT_ONCE));
  readonly #opening = pLimit(CALLS_AT_ONCE);
  #calls = 0;
  #rounds = 0;
  #bytes = 0;

  constructor(gym: Gym, signal: AbortSignal) {
    this.#gym = gym;
    this.#signal = signal;
  }

  #chargeBytes(value: unknown): void {
    this.#bytes += jsonBytes(value);
    if (this.#bytes > LIMITS.requestCallBytes)
      throw tooLarge("The text of this request's outside calls", LIMITS.requestCallBytes);
  }

  /** Throws if these calls cannot be made, before any of them is paid for. */
  admit(calls: readonly Call[]): void {
    for (const { endpoint, kind } of calls) endpointFor(this.#gym.bindings, endpoint, kind);
    if (this.#calls + calls.length > LIMITS.requestCalls) throw tooMany("outside calls", LIMITS.requestCalls);
    if (this.#rounds === LIMITS.requestCallRounds)
      throw tooMany("outside calls one after another", LIMITS.requestCallRounds);
    for (const { request } of calls) this.#chargeBytes(request);
    this.#calls += calls.length;
  }

  async #direct(call: Call): Promise<CallOutcome> {
    const gym = this.#gym;
    directCalls.set(gym, (directCalls.get(gym) ?? 0) + 1);
    try {
      return await this.#inFlight(() => makeCall(gym.bindings, call, this.#signal));
    } finally {
      directCalls.set(gym, (directCalls.get(gym) ?? 1) - 1);
    }
  }

  #relayed(calls: Call[]): Promise<CallOutcome>[] {
    const open = (): Promise<ReadableStream<Uint8Array>> => {
      this.#signal.throwIfAborted();
      return openRelay(this.#gym.bindings, calls);
    };
    const outcomes = this.#relaysInFlight(async () => outcomesIn(await this.#opening(open), this.#signal));
    return calls.map(async (_, index) => (await outcomes)[index] as CallOutcome);
  }

  #outcomes(calls: Call[]): Promise<CallOutcome>[] {
    const connections = Math.max(this.#calls, (directCalls.get(this.#gym) ?? 0) + calls.length);
    if (this.#gym.bindings.UNLIMITED_CONNECTIONS || connections <= CALLS_AT_ONCE)
      return calls.map((call) => this.#direct(call));
    const outcomes: Promise<CallOutcome>[] = [];
    while (outcomes.length < calls.length)
      outcomes.push(...this.#relayed(calls.slice(outcomes.length, outcomes.length + CALLS_AT_ONCE)));
    return outcomes;
  }

  /** Makes admitted calls side by side. */
  send(calls: readonly Call[]): Promise<Answer>[] {
    this.#rounds += 1;
    // Without `context`, which holds the item.
    const bare = calls.map(({ kind, endpoint, request }) => ({ kind, endpoint, request }));
    return this.#outcomes(bare).map(async (pending) => {
      const outcome = await pending;
      if ("failure" in outcome) throw new EndpointFailed(outcome.failure);
      this.#chargeBytes(outcome.answer);
      return outcome.answer;
    });
  }
}
