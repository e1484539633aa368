import { GymClientError } from "./errors.ts";
import type { ReplyReport, ReportedStepOptions, StepOptions } from "./types.ts";

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 5000;
const DEFAULT_RETRY_FOR_MS = 30_000;

export interface RetryOptions {
  /** How long after its first failure a request is still tried again. 0 turns retries off. */
  retryForMs?: number;
  onRetry?(error: GymClientError, delayMs: number): void;
  /** Ends every request and every wait. */
  signal?: AbortSignal;
}

function wait(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener("abort", end);
  });
}

/** Backs off with jitter, so that the callers of a restarted server do not all return at once. */
export async function retrying<T>(
  attempt: (tries: number) => Promise<T>,
  options: RetryOptions,
  mayRetry = (error: GymClientError): boolean => error.retryable,
): Promise<T> {
  const { retryForMs = DEFAULT_RETRY_FOR_MS, onRetry, signal } = options;
  let deadline: number | undefined;
  for (let tries = 0; ; tries++) {
    signal?.throwIfAborted();
    try {
      return await attempt(tries);
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof GymClientError && mayRetry(error))) throw error;
      deadline ??= Date.now() + retryForMs;
      const backoffMs = Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** tries) * (1 - Math.random() / 2);
      const delayMs = Math.max(backoffMs, error.retryAfterMs ?? 0);
      if (Date.now() + delayMs > deadline) throw error;
      onRetry?.(error, delayMs);
      await wait(delayMs, signal);
    }
  }
}

/** Yields a stream's values. Whenever it breaks, `openRest` is asked for those that have not been given yet. */
export async function* resuming<T>(
  openRest: () => AsyncGenerator<T>,
  options: RetryOptions,
): AsyncGenerator<T> {
  let stream = openRest();
  const read = (tries: number): Promise<IteratorResult<T>> => {
    if (tries > 0) stream = openRest();
    return stream.next();
  };
  try {
    for (let next = await retrying(read, options); !next.done; next = await retrying(read, options))
      yield next.value;
  } finally {
    await stream.return(undefined);
  }
}

/** Not `randomUUID`, which a page served over plain HTTP lacks. */
export function newRequestId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export function withRequestId<Body extends { request_id?: string | null }>(body: Body): Body {
  return { ...body, request_id: body.request_id ?? newRequestId() };
}

export function stepGuards<AtStep>(options: StepOptions<AtStep> = {}): {
  request_id: string;
  at_step?: AtStep;
} {
  if (typeof options === "string") return { request_id: options };
  return { request_id: options.request_id ?? newRequestId(), at_step: options.at_step };
}

export function replyReport(options: ReportedStepOptions = {}): ReplyReport {
  return typeof options === "string" ? {} : { usage: options.usage, finish_reason: options.finish_reason };
}

/** A reset is quicker without a request id, and a duplicate matters only in a run or under a name. */
export function resetRequestId(options: Record<string, unknown>): string | undefined {
  if (typeof options.request_id === "string") return options.request_id;
  return !options.resume && (options.run_id || options.episode_id) ? newRequestId() : undefined;
}
