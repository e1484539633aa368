import { isAsking, type MayAsk } from "../../core/outside/answering.ts";
import type { Answer, Asking, Call } from "../../core/outside/calls.ts";
import type { Caller, Gym } from "../bindings.ts";
import { checkMayAsk } from "./failures.ts";
import { CallSender } from "./sender.ts";

/** Runs work synchronously, to its end or to its first outside calls. Work that makes no calls never waits. */
export class Computation<Result> {
  /** The calls that it waits for. Undefined once it has ended. */
  calls: Call[] | undefined;
  readonly #asking: Asking<Result> | undefined;
  #ending: { value: Result } | { error: unknown } | undefined;
  #wake: (() => void) | undefined;

  constructor(begin: () => MayAsk<Result>) {
    try {
      const begun = begin();
      if (isAsking(begun)) this.#asking = begun;
      else this.#ending = { value: begun };
    } catch (error) {
      this.fail(error);
    }
    this.#resume([]);
  }

  #resume(answers: Answer[]): void {
    if (this.#ending || !this.#asking) return;
    try {
      const latest = this.#asking.next(answers);
      this.calls = latest.done ? undefined : latest.value;
      if (latest.done) this.#ending = { value: latest.value };
    } catch (error) {
      this.fail(error);
    }
  }

  /** The error is not thrown into the environment, which could catch it and pay a reward. */
  fail(error: unknown): void {
    this.#ending ??= { error };
    this.calls = undefined;
    this.#wake?.();
  }

  /** Resolves once it has resumed with these answers, or has failed. */
  resumeWith(answers: Promise<Answer>[]): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
      Promise.all(answers)
        .then(
          (all) => this.#resume(all),
          (error: unknown) => this.fail(error),
        )
        .then(resolve);
    });
  }

  get hasFailed(): boolean {
    return this.#ending !== undefined && "error" in this.#ending;
  }

  /** Returns what the generator returned, or throws what it threw. */
  result(): Result {
    if (!this.#ending) throw new Error("The computation still waits for its calls");
    if ("error" in this.#ending) throw this.#ending.error;
    return this.#ending.value;
  }
}

/** Brings each computation to its end, with the calls of all of them side by side. One that fails stops no other. */
export async function answerCalls(gym: Gym, computations: readonly Computation<unknown>[]): Promise<void> {
  const controller = new AbortController();
  const sender = new CallSender(gym, controller.signal);
  const admitNextCalls = (computation: Computation<unknown>): boolean => {
    try {
      if (computation.calls) sender.admit(computation.calls);
    } catch (error) {
      computation.fail(error);
    }
    return computation.calls !== undefined;
  };
  let waiting = computations.filter(admitNextCalls);
  while (waiting.length > 0) {
    const answers = sender.send(waiting.flatMap(({ calls = [] }) => calls));
    await Promise.all(waiting.map((one) => one.resumeWith(answers.splice(0, one.calls?.length))));
    waiting = waiting.filter(admitNextCalls);
  }
  // Calls of failed computations may still be in flight.
  controller.abort();
}

/** Runs a generator to its end, for work outside a stored episode, such as a rollout. */
export async function compute<Result>(
  gym: Gym,
  caller: Caller,
  asking: Asking<Result>,
  isInRun = false,
): Promise<Result> {
  const computation = new Computation(() => asking);
  if (computation.calls) {
    checkMayAsk(caller, isInRun);
    await answerCalls(gym, [computation]);
  }
  return computation.result();
}
