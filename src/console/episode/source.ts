import type { GymClient, Result, Trajectory } from "../../client/index.ts";
import { nullIfNotFound } from "../ui/states.tsx";

/** No built-in episode is longer, so their views always get every step. */
export const PAGE_STEPS = 100;

export type Step = Trajectory["steps"][number];

export interface Page {
  /** Holds at most `PAGE_STEPS` steps, those after `offset`. */
  trajectory: Trajectory;
  offset: number;
  /** It is a run's copy of an episode that its host no longer has. */
  archived: boolean;
}

export type ReadPage = (offset: number) => Promise<Page>;

export function offsetOf(step: number): number {
  return Math.max(0, Math.ceil(step / PAGE_STEPS) - 1) * PAGE_STEPS;
}

/** The page that holds `step` or, if the episode is shorter, its last. */
export async function pageAt(read: ReadPage, step: number | undefined, knownSteps: number): Promise<Page> {
  const page = await read(offsetOf(step ?? knownSteps));
  const wanted = offsetOf(Math.min(step ?? Infinity, page.trajectory.step_count));
  return wanted === page.offset ? page : read(wanted);
}

/** The page with a step that was just taken, unless it has that step already or shows earlier ones. */
export function withStep(page: Page, step: Step): Page {
  const { trajectory } = page;
  const { steps, step_count } = trajectory;
  if (step.step !== step_count + 1 || page.offset + steps.length !== step_count) return page;
  const { score = 0, passed = false, return: earned = 0 } = step.metadata;
  const grade = step.done ? { score, passed, return: earned, breakdown: {} } : undefined;
  return {
    ...page,
    trajectory: { ...trajectory, steps: [...steps, step], step_count: step.step, done: step.done, grade },
  };
}

/** The result that ended the episode, if it is among those read. */
export function endingOf({ settlement, steps }: Trajectory): Result | undefined {
  return settlement ?? steps.find(({ done }) => done);
}

/** A step's share of the return. An environment may keep something else under the same name. */
export function creditAt(trajectory: Trajectory, step: number): number | undefined {
  const credit: unknown = endingOf(trajectory)?.metadata.step_credit?.[step - 1];
  return typeof credit === "number" ? credit : undefined;
}

export function hostedEpisode(client: GymClient, id: string): ReadPage {
  return async (offset) => ({
    trajectory: await client.trajectory(id, { offset, limit: PAGE_STEPS }),
    offset,
    archived: false,
  });
}

/** Prefers the hosted episode, which can be read a page at a time. The run's copy can only be read whole. */
export async function episodeOfRun(client: GymClient, runId: string, number: number): Promise<ReadPage> {
  const cursor = number > 0 ? number - 1 : undefined;
  const [listed] = (await client.runEpisodes(runId, { cursor, limit: 1 })).episodes;
  if (listed?.number === number) {
    const hosted = await client.trajectory(listed.episode_id, { limit: 0 }).catch(nullIfNotFound);
    // An id that a caller chose may since have been reused for another episode.
    if (hosted?.done && hosted.reset.run_id === runId && hosted.reset.seed === (listed.seed ?? undefined))
      return hostedEpisode(client, listed.episode_id);
  }
  const copy = await client.runEpisode(runId, number);
  const { steps } = copy;
  if (!steps) throw new Error("A fault of the server ended this episode before any of it was stored.");
  return async (offset) => ({
    trajectory: { ...(copy as Trajectory), steps: steps.slice(offset, offset + PAGE_STEPS) },
    offset,
    archived: true,
  });
}
