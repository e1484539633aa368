const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 60_000;

export interface Backoff {
  delayMs: number;
  retryAt: number;
}

/** The wait after one more failure in a row. */
export function backOff(previous: Backoff | undefined): Backoff {
  const delayMs = previous ? Math.min(LONGEST_RETRY_MS, previous.delayMs * 2) : FIRST_RETRY_MS;
  return { delayMs, retryAt: Date.now() + delayMs };
}

/** Undefined if `work` takes longer. It is not cancelled. */
export async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  let timer = 0;
  const timeout = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  // A timer that is left running keeps the object from hibernating.
  return Promise.race([work, timeout]).finally(() => clearTimeout(timer));
}
