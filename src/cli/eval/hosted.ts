import { setTimeout as sleep } from "node:timers/promises";
import type { Evaluation, GymClient } from "../../client/index.ts";
import { shortfallOf } from "../../core/shortfall.ts";
import { Progress } from "../progress.ts";
import { note, print, printJson } from "../terminal.ts";
import { describeErrors, describeRun, describeUsage } from "./report.ts";

const FIRST_POLL_MS = 100;
const POLL_MS = 1000;

function remarkOn({ progress, concurrency, usage }: Evaluation): string {
  const parts = [
    progress.concurrency < concurrency && `slowed to ${progress.concurrency} at once`,
    progress.set_aside > 0 && `${progress.set_aside} errors`,
    usage.usd && `$${usage.usd.toFixed(2)}`,
  ];
  return parts.filter(Boolean).join("  ");
}

/** Shows a progress bar until the evaluation is no longer running. */
export async function watch(client: GymClient, first: Evaluation): Promise<Evaluation> {
  let evaluation = first;
  const progress = new Progress("Playing", first.progress.episodes, first.progress.ended);
  try {
    for (
      let waitMs = FIRST_POLL_MS;
      evaluation.status === "running";
      waitMs = Math.min(POLL_MS, waitMs * 2)
    ) {
      await sleep(waitMs);
      evaluation = await client.evaluation(first.evaluation_id);
      progress.show(evaluation.progress.ended, remarkOn(evaluation));
    }
    return evaluation;
  } finally {
    progress.end();
  }
}

export function printEvaluation(evaluation: Evaluation, json = false): void {
  const { evaluation_id, status, runs, usage, judge_usage, warnings, errors } = evaluation;
  if (json) printJson(evaluation);
  else print([...runs.map(describeRun), `${evaluation_id}: ${status}`].join("\n\n"));
  if (evaluation.model) note(describeUsage(usage));
  if (judge_usage) note(`Judges: ${describeUsage(judge_usage)}`);
  for (const warning of warnings) note(`Warning: ${warning}`);
  for (const line of describeErrors(errors.map(({ message, count }) => [message, count]))) note(line);
}

export function checkComplete({ evaluation_id, status, reason, progress, runs }: Evaluation): void {
  if (status === "complete") {
    if (runs.some(shortfallOf)) throw new Error("It has ended, but not all its episodes have a score");
    return;
  }
  const left = `${progress.episodes - progress.ended} of ${progress.episodes} episodes are unfinished`;
  if (status === "cancelled") throw new Error(`The evaluation was cancelled; ${left}`);
  throw new Error(`Paused: ${reason}\n${left}; go on with: edge-gym eval --resume ${evaluation_id}`);
}
