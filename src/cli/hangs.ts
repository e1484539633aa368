import { setTimeout as sleep } from "node:timers/promises";
import type { OwnServer } from "./state-folder.ts";

/** Cloudflare ends a request after this much CPU. */
export const DEFAULT_HANG_SECONDS = 30;
const TICK_MS = 1000;

/**
 * Resolves with the environment that ran last, once workerd has for `seconds` neither answered nor begun
 * other work; or with nothing, once workerd has ended. It counts ticks, so a machine's sleep is no hang.
 */
export async function findHang(
  { url, runtime }: OwnServer,
  seconds: number,
): Promise<{ env?: string } | undefined> {
  const { process: child } = runtime;
  let silentTicks = 0;
  let isAsking = false;
  let seen = runtime.running();
  while (child.exitCode === null && child.signalCode === null) {
    if (silentTicks >= seconds) return { env: seen?.env };
    if (!isAsking) {
      isAsking = true;
      fetch(`${url}/health`)
        .then(async (response) => {
          await response.arrayBuffer();
          silentTicks = -1;
        })
        .catch(() => {})
        .finally(() => {
          isAsking = false;
        });
    }
    await sleep(TICK_MS, undefined, { ref: false });
    silentTicks = runtime.running() === seen ? silentTicks + 1 : 0;
    seen = runtime.running();
  }
  return undefined;
}
