import { exceedsBytes, isObject, jsonBytes } from "../json.ts";
import { describeBytes, LIMITS } from "../limits.ts";
import type { Answer, Asking, Call, CallContext, OutsideCall } from "./calls.ts";

/** What a function of an environment gave, and the calls that it made on the way. */
export type Answered<Result> = Result & { outside_calls?: OutsideCall[] };

/** An environment misused outside calls. The message quotes no item, so a caller may see it. */
export class AskingFault extends Error {}

export function mustNotBeAsync(id: string, name: string): AskingFault {
  return new AskingFault(
    `${id} has an async ${name}; write it as a generator, and make outside calls with yield* ask.model() or ask.service()`,
  );
}

/** A result, or a generator that makes outside calls on the way to it. Work that asks nothing is spared the generator. */
export type MayAsk<Result> = Result | Asking<Result>;

export function isAsking<Result>(given: MayAsk<Result>): given is Asking<Result> {
  return typeof (given as Partial<Asking<Result>> | undefined)?.next === "function";
}

/** Whether `start`, `step` or `unreadable` gave its result, and no generator or promise. */
export function isDirect<Result extends object>(given: Result | Asking<Result>): given is Result {
  return !isAsking(given) && !(given instanceof Promise);
}

function* afterCalls<First, Result>(
  asking: Asking<First>,
  next: (first: First) => MayAsk<Result>,
): Asking<Result> {
  const given = next(yield* asking);
  return isAsking(given) ? yield* given : given;
}

/** Calls `next` with the result: at once, or when its calls have been answered. */
export function andThen<First, Result>(
  first: MayAsk<First>,
  next: (first: First) => MayAsk<Result>,
): MayAsk<Result> {
  return isAsking(first) ? afterCalls(first, next) : next(first);
}

/** A copy, because an environment may go on to add to the messages that it sent. */
function copyOfCall(id: string, call: unknown): Call {
  if (!isObject(call) || typeof call.endpoint !== "string") {
    throw new AskingFault(
      `${id} yielded something that is not a call; write yield* ask.model(name, …), with the star`,
    );
  }
  const request = JSON.stringify(call.request) ?? "null";
  if (exceedsBytes(request, LIMITS.callRequestBytes)) {
    throw new AskingFault(
      `${id} made a request larger than the limit of ${describeBytes(LIMITS.callRequestBytes)}`,
    );
  }
  return { kind: call.kind as Call["kind"], endpoint: call.endpoint, request: JSON.parse(request) };
}

/** Passes on the calls of `start`, `step` or `unreadable` within one step's limits, and adds them to its result. */
export function* recordCalls<Result extends object>(
  given: Asking<Result>,
  { id, name, ...at }: { id: string; name: string } & Omit<CallContext, "call">,
): Asking<Answered<Result>> {
  if (given instanceof Promise || Symbol.asyncIterator in given) throw mustNotBeAsync(id, name);
  const made: OutsideCall[] = [];
  let bytes = 0;
  let latest = given.next();
  while (!latest.done) {
    const calls = [latest.value].flat().map((call) => copyOfCall(id, call));
    if (made.length + calls.length > LIMITS.stepCalls) {
      throw new AskingFault(
        `${id} made more outside calls in one step than the limit of ${LIMITS.stepCalls}`,
      );
    }
    const answers = yield calls.map((call, index) => ({
      ...call,
      context: { ...at, call: made.length + index },
    }));
    const round = calls.map((call, index) => ({ ...call, ...(answers[index] as Answer) }));
    bytes += jsonBytes(round);
    if (bytes > LIMITS.stepCallBytes) {
      throw new AskingFault(
        `The calls of one step of ${id} passed the limit of ${describeBytes(LIMITS.stepCallBytes)}`,
      );
    }
    made.push(...round);
    latest = given.next(structuredClone(answers));
  }
  return made.length > 0 ? { ...latest.value, outside_calls: made } : latest.value;
}

/** A function's result, or undefined if it needs an outside call. Settling an episode may make none. */
export function unlessAsking<Result extends object>(
  given: Result | Asking<Result> | undefined,
): Result | undefined {
  if (!given || !isAsking(given)) return given;
  const first = given.next();
  return first.done ? first.value : undefined;
}
