import { exceedsBytes, isObject, utf8Length } from "../json.ts";
import { describeBytes, LIMITS } from "../limits.ts";
import type { Answer, Asking, Call, OutsideCall } from "./calls.ts";

/**
 * Answers the calls that a step makes side by side, or throws. It never waits: a host throws, fetches the
 * answers and computes the step again. `step` is 0 at the reset, and `made` counts the step's earlier calls.
 */
export type Answerer = (calls: readonly Call[], at: { step: number; made: number }) => Answer[];

/** What a function of an environment gave, and the calls that it made on the way. */
export type Answered<Result> = Result & { outside_calls?: OutsideCall[] };

export function mustNotBeAsync(id: string, name: string): Error {
  return new Error(
    `${id} has an async ${name}, which cannot be replayed; write it as a generator, and make outside calls with yield* ask.model() or ask.service()`,
  );
}

function isAsking<Result extends object>(given: Result | Asking<Result>): given is Asking<Result> {
  return typeof (given as Partial<Asking<Result>> | undefined)?.next === "function";
}

/** A copy, because an environment may go on to add to the messages that it sent. */
function copyOfCall(id: string, call: unknown): Call {
  if (!isObject(call) || typeof call.endpoint !== "string") {
    throw new Error(
      `${id} yielded something that is not a call; write yield* ask.model(name, …), with the star`,
    );
  }
  const request = JSON.stringify(call.request) ?? "null";
  if (exceedsBytes(request, LIMITS.callRequestBytes)) {
    throw new Error(
      `${id} made a request larger than the limit of ${describeBytes(LIMITS.callRequestBytes)}`,
    );
  }
  return { kind: call.kind as Call["kind"], endpoint: call.endpoint, request: JSON.parse(request) };
}

/** Runs what `start`, `step` or `unreadable` returned to its end. */
export function answered<Result extends object>(
  given: Result | Asking<Result>,
  answerer: Answerer,
  { id, name, step }: { id: string; name: string; step: number },
): Answered<Result> {
  if (given instanceof Promise) throw mustNotBeAsync(id, name);
  if (!isAsking(given)) return given;
  const made: OutsideCall[] = [];
  let bytes = 0;
  let latest = given.next();
  while (!latest.done) {
    const calls = [latest.value].flat().map((call) => copyOfCall(id, call));
    if (made.length + calls.length > LIMITS.stepCalls) {
      throw new Error(`${id} made more outside calls in one step than the limit of ${LIMITS.stepCalls}`);
    }
    const answers = answerer(calls, { step, made: made.length });
    const round = calls.map((call, index) => ({ ...call, ...(answers[index] as Answer) }));
    bytes += utf8Length(JSON.stringify(round));
    if (bytes > LIMITS.stepCallBytes) {
      throw new Error(
        `The calls of one step of ${id} passed the limit of ${describeBytes(LIMITS.stepCallBytes)}`,
      );
    }
    made.push(...round);
    latest = given.next(structuredClone(answers));
  }
  return made.length > 0 ? { ...latest.value, outside_calls: made } : latest.value;
}

/** What a function gave, unless it asks: for an ending, which makes no calls. */
export function unlessAsking<Result extends object>(
  given: Result | Asking<Result> | undefined,
): Result | undefined {
  if (!given || !isAsking(given)) return given;
  const first = given.next();
  return first.done ? first.value : undefined;
}
