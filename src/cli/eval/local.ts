import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";
import type { GymClient, RunSummary } from "../../client/index.ts";
import { sum } from "../../core/numbers.ts";
import { shortfallOf } from "../../core/shortfall.ts";
import { playInProcess } from "../../engine/in-process.ts";
import { beginEpisode } from "../../engine/lane.ts";
import type { Player } from "../../engine/player.ts";
import { type Assignment, Schedule } from "../../engine/schedule.ts";
import { firstState, type PlannedRun, type ScheduleState } from "../../engine/state.ts";
import { warningsOf } from "../../engine/tally.ts";
import { Progress } from "../progress.ts";
import { decimal, note } from "../terminal.ts";
import { describeErrors, describeUsage } from "./report.ts";

const PROGRESS_MS = 100;
const DELIVERY_POLL_MS = 20;
const DELIVERY_WAIT_MS = 15_000;

export interface LocalOptions {
  concurrency: number;
  retries: number;
  /** This command made the runs, and so may close them. */
  isOwn: boolean;
  /** The runs are known to have `epochs`, and so tell a new episode nothing of earlier ones. */
  tellsNothing: boolean;
}

export function endedIn({ finished, abandoned, failed }: RunSummary): number {
  return finished + abandoned + failed;
}

function plannedOf(run: RunSummary): PlannedRun {
  return { ...run, episodes: run.episodes as number };
}

/**
 * With a curriculum or a history, a new episode depends on those that have ended. Beginning all episodes first makes
 * that independent of timing. It is needless where a run tells its episodes nothing. It is wrong in a sealed run, where
 * an episode that is begun and never played scores 0, and at the level "auto", which must follow the results.
 */
function mustBeginAll({ sealed, reset }: RunSummary, { tellsNothing }: LocalOptions): boolean {
  return !sealed && reset.level !== "auto" && (!tellsNothing || reset.task_id === "auto");
}

async function beginAll(
  client: GymClient,
  run: RunSummary,
  tools: boolean,
  concurrency: number,
): Promise<void> {
  const planned = plannedOf(run);
  const progress = new Progress("Preparing", planned.episodes);
  const begin = (_: unknown, index: number): Promise<void> =>
    beginEpisode(client, planned, index, tools).then(() => progress.advance());
  await pMap(Array.from({ length: planned.episodes }), begin, { concurrency }).finally(() => progress.end());
}

/** In a run that was empty when this command began, an episode is new the first time that a lane takes it. */
function firstTakesIn(runs: RunSummary[]): (assignment: Assignment) => boolean {
  const empty = new Set(runs.filter((run) => run.pending + endedIn(run) === 0).map(({ run_id }) => run_id));
  const taken = new Set<number>();
  return ({ run, number }) => {
    const isFirst = !taken.has(number);
    taken.add(number);
    return isFirst && empty.has(run.run_id);
  };
}

function remarkOn({ scored, scoreSum, aside }: ScheduleState): string {
  return [scored > 0 && `score ${decimal(scoreSum / scored)}`, aside.length > 0 && `${aside.length} errors`]
    .filter(Boolean)
    .join("  ");
}

/** Ended episodes reach their run a moment later. */
async function awaitDeliveries(
  client: GymClient,
  runs: RunSummary[],
  { ended, scored }: ScheduleState,
): Promise<RunSummary[]> {
  const deadline = Date.now() + DELIVERY_WAIT_MS;
  for (;;) {
    const summaries = await Promise.all(runs.map(({ run_id }) => client.run(run_id)));
    // A run may count as failed what was only set aside here, so the scored ones are counted too.
    const withScore = sum(summaries.map(({ finished, abandoned }) => finished + abandoned));
    const haveArrived = sum(summaries.map(endedIn)) >= ended && withScore >= scored;
    if (haveArrived || summaries.every(({ pending }) => pending === 0) || Date.now() > deadline)
      return summaries;
    await sleep(DELIVERY_POLL_MS);
  }
}

/** Closing would fetch them too, but once a run and its host have called each other, workerd closes neither's file. */
async function finalSummaries(
  client: GymClient,
  runs: RunSummary[],
  { state, total }: Schedule,
  isOwn: boolean,
): Promise<RunSummary[]> {
  const summaries = await awaitDeliveries(client, runs, state);
  return isOwn && state.ended === total
    ? Promise.all(runs.map(({ run_id }) => client.closeRun(run_id)))
    : summaries;
}

/** Plays runs from this process, with the engine that the host uses too. */
export async function playLocally(
  client: GymClient,
  player: Player,
  runs: RunSummary[],
  options: LocalOptions,
): Promise<{ summaries: RunSummary[]; state: ScheduleState }> {
  const { concurrency, retries, isOwn } = options;
  for (const run of runs)
    if (mustBeginAll(run, options)) await beginAll(client, run, player.tools, concurrency);
  const state = firstState(concurrency, {});
  const rules = { runs: runs.map(plannedOf), retries, rateRetries: retries, isUnattended: false };
  const schedule = new Schedule(state, rules, new Map());
  const progress = new Progress("Playing", schedule.total);
  const watcher = setInterval(() => progress.show(state.ended, remarkOn(state)), PROGRESS_MS);
  await playInProcess(schedule, { server: client, player, isNew: firstTakesIn(runs) }).finally(() => {
    clearInterval(watcher);
    progress.end();
  });
  return { summaries: await finalSummaries(client, runs, schedule, isOwn), state };
}

export function noteUsageAndErrors(player: Player, state: ScheduleState): void {
  if (player.policy === undefined)
    note(`${state.tally.replies} replies, ${describeUsage(state.tally.usage)}`);
  for (const warning of warningsOf(state.tally)) note(`Warning: ${warning}`);
  for (const line of describeErrors(state.errors)) note(line);
}

export function checkFewFailed(summaries: RunSummary[]): void {
  const shortfall = summaries.map(shortfallOf).find(Boolean);
  if (shortfall) throw new Error(shortfall);
}

export function checkAllEnded(summaries: RunSummary[]): void {
  const episodes = sum(summaries.map((summary) => summary.episodes ?? 0));
  const left = episodes - sum(summaries.map(endedIn));
  if (left === 0) return;
  const advice = summaries.some(({ status }) => status === "open")
    ? "the same command plays them"
    : "the run is closed";
  throw new Error(`${left} of ${episodes} episodes are unfinished and are in no score; ${advice}`);
}
