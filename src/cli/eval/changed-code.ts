import { statSync } from "node:fs";
import { relative } from "node:path";
import type { RunSummary } from "../../client/index.ts";
import { ownSourcesOf } from "../bundle.ts";
import { note } from "../terminal.ts";

/** A run goes on under an edited environment unless its `revision` was raised, which is easily forgotten. */
export async function warnOfChangedCode(worker: string, { run_id, created_at }: RunSummary): Promise<void> {
  const changed = (await ownSourcesOf(worker)).find(
    (file) => statSync(file).mtimeMs > Date.parse(created_at),
  );
  if (changed === undefined) return;
  note(
    `Warning: ${relative(".", changed)} has changed since ${run_id} began. If the rewards did, its score mixes old and new: start again with --fresh`,
  );
}
