import { sum } from "../src/core/numbers.ts";

type CountsByClass = Record<string, { rowsWritten: number; alarmsSet: number; calls: number }>;

/** What Cloudflare would bill for the objects of test/support/worker.ts so far. Setting an alarm counts as a row. */
export async function billedUsage(url: string): Promise<{ rows: number; calls: number }> {
  const classes = Object.values((await (await fetch(`${url}/rig`)).json()) as CountsByClass);
  return {
    rows: sum(classes.map(({ rowsWritten, alarmsSet }) => rowsWritten + alarmsSet)),
    calls: sum(classes.map(({ calls }) => calls)),
  };
}
