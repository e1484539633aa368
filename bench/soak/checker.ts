import { fullObservation, type Verdict } from "../../src/core/episode.ts";
import { canonicalJson } from "../../src/core/json.ts";
import { mean } from "../../src/core/numbers.ts";
import { startEpisode } from "../../src/core/play.ts";
import type { RunSummary, Trajectory } from "../../src/core/wire.ts";
import type { EpisodeLog, Soak } from "./clients.ts";
import { checkEvaluation } from "./evaluations.ts";
import { call, Refusal } from "./wire.ts";

const READERS = 8;

export type Findings = Record<"lost" | "doubled" | "wrong_reply" | "wrong_total" | "refused", string[]>;

function same(a: unknown, b: unknown): boolean {
  return canonicalJson(a) === canonicalJson(b);
}

/** Plays the log's actions through core/, and holds every reply and the stored record to the outcome. */
function checkEpisode(
  { env, episode_id, reset, steps }: EpisodeLog,
  stored: Trajectory["steps"],
  found: Findings,
): Verdict {
  const expected = startEpisode(env, reset);
  for (const [index, { action, replies }] of steps.entries()) {
    const frame = expected.step(action);
    const at = `${env.id} ${episode_id} step ${frame.step}`;
    for (const reply of replies) {
      // Running figures depend on what else has finished, which no log can tell.
      const observed = env.history || same(reply.observation, fullObservation(frame));
      const isRight = same(
        [reply.episode_id, reply.step, reply.reward, reply.done],
        [episode_id, frame.step, frame.reward, frame.done],
      );
      if (reply.step > frame.step) found.doubled.push(at);
      else if (!isRight || !observed || !same(reply, replies[0])) found.wrong_reply.push(at);
    }
    const { outside_calls = [], ...kept } = stored[index] ?? {};
    if (replies.length > 0 && !same(kept, { action, ...replies[0] })) found.lost.push(at);
    else if (outside_calls.length < (frame.outside_calls?.length ?? 0)) found.lost.push(`${at}, its calls`);
  }
  if (stored.length > steps.length)
    found.doubled.push(`${env.id} ${episode_id} has ${stored.length} steps of ${steps.length}`);
  return expected.verdict();
}

async function storedSteps(url: string, id: string): Promise<Trajectory["steps"]> {
  try {
    return (await call<Trajectory>(`${url}/episodes/${id}`)).steps;
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

export async function check(soak: Soak, evaluations: string[]): Promise<Findings> {
  const found: Findings = { lost: [], doubled: [], wrong_reply: [], wrong_total: [], refused: soak.refusals };
  const byRun = new Map([...soak.runs.values()].map((run_id): [string, Verdict[]] => [run_id, []]));
  const unread = soak.logs.values();
  const read = async (): Promise<void> => {
    for (const log of unread) {
      const verdict = checkEpisode(log, await storedSteps(soak.url, log.episode_id), found);
      byRun.get(log.reset.run_id as string)?.push(verdict);
    }
  };
  await Promise.all(Array.from({ length: READERS }, read));
  for (const [run_id, verdicts] of byRun) {
    const run = await call<RunSummary>(`${soak.url}/runs/${run_id}/close`, {});
    const counted = [
      run.finished,
      run.pending + run.abandoned + run.failed,
      run.mean_score ?? 0,
      run.mean_return ?? 0,
    ];
    const expected = [
      verdicts.length,
      0,
      mean(verdicts.map(({ score }) => score)),
      mean(verdicts.map((verdict) => verdict.return)),
    ];
    if (counted.some((value, index) => Math.abs(value - (expected[index] ?? 0)) > 1e-8)) {
      found.wrong_total.push(`${run.env}: counted ${counted}, expected ${expected}`);
    }
  }
  for (const id of evaluations) {
    const wrong = await checkEvaluation(soak.url, id);
    if (wrong) found.wrong_total.push(wrong);
  }
  return found;
}
