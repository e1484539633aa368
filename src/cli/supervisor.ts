import { setTimeout as sleep } from "node:timers/promises";
import { findHang } from "./hangs.ts";
import type { OwnServer } from "./state-folder.ts";
import { note } from "./terminal.ts";

/** The wait before each new start, as long as workerd keeps dying young. After the last, it stays down. */
const DELAYS_MS = [0, 100, 400, 1600];
/** A workerd that lived this long did not die of starting. */
const STEADY_MS = 30_000;
/** Ctrl-C reaches workerd too, and may end it before this process hears of it. */
const STOP_SIGNALS = ["SIGINT", "SIGTERM"];

/** Starts workerd again whenever it dies or hangs, until this process or workerd itself is told to stop. */
export async function supervise(first: OwnServer, hangSeconds: number): Promise<void> {
  let server = first;
  let isStopping = false;
  for (const signal of STOP_SIGNALS) {
    process.once(signal, () => {
      isStopping = true;
      server.runtime.stop();
    });
  }
  for (let deaths = 0; !isStopping; deaths++) {
    const startedAt = performance.now();
    const hang = await Promise.race([
      findHang(server, hangSeconds),
      server.runtime.ended.then(() => undefined),
    ]);
    if (hang) await server.runtime.stop();
    const [code, signal] = await server.runtime.ended;
    if (isStopping || code === 0 || STOP_SIGNALS.includes(signal ?? "")) return;
    if (hang || performance.now() - startedAt >= STEADY_MS) deaths = 0;
    const delayMs = DELAYS_MS[deaths];
    const where = hang?.env === undefined ? "" : ` in the environment ${hang.env}`;
    const ending = hang
      ? `workerd hung${where} for ${hangSeconds} s`
      : `workerd ended with ${signal ?? `code ${code}`}`;
    if (delayMs === undefined)
      throw new Error(`${ending}, and has died ${deaths + 1} times in quick succession`);
    await sleep(delayMs);
    server = await server.restart().catch((error: Error) => {
      throw new Error(`${ending}. ${error.message}`);
    });
    note(`${ending}; started it again as process ${server.pid}`);
  }
  await server.runtime.stop();
}
