import { setTimeout as sleep } from "node:timers/promises";
import { mean } from "../../src/core/numbers.ts";
import { startEpisode } from "../../src/core/play.ts";
import type { Evaluation } from "../../src/core/wire.ts";
import { guessAt, TOKENS_A_REPLY } from "./endpoints.ts";
import { RIDDLE_STEPS, riddle } from "./environments.ts";
import { call } from "./wire.ts";

const ITEMS = 20;
const EPOCHS = 2;
const POLL_MS = 500;
/** One that takes longer is stuck, which the checker then reports. */
const LONGEST_MS = 300_000;

/** Has the server evaluate the mock model again and again, and gives the evaluations' ids. */
export async function runEvaluations(url: string, isOver: () => boolean): Promise<string[]> {
  const ids: string[] = [];
  while (!isOver()) {
    const suite = [{ env: riddle.id, episodes: ITEMS }];
    const request = {
      model: "model",
      suite,
      epochs: EPOCHS,
      concurrency: 4,
      request_id: crypto.randomUUID(),
    };
    const { evaluation_id } = await call<Evaluation>(`${url}/evaluations`, request);
    ids.push(evaluation_id);
    for (let waited = 0; waited < LONGEST_MS; waited += POLL_MS) {
      if ((await call<Evaluation>(`${url}/evaluations/${evaluation_id}`)).status !== "running") break;
      await sleep(POLL_MS);
    }
  }
  return ids;
}

function scoreOfItem(seed: number): number {
  const episode = startEpisode(riddle, { seed, split: "test" });
  for (let step = 1; step <= RIDDLE_STEPS; step++) episode.step(guessAt(step));
  return episode.verdict().score;
}

/** What is wrong with the evaluation's figures, if anything. */
export async function checkEvaluation(url: string, id: string): Promise<string | undefined> {
  const { status, usage, runs } = await call<Evaluation>(`${url}/evaluations/${id}`);
  const [run] = runs;
  const counted = [run?.finished, run?.mean_score, usage?.output_tokens, run?.usage?.output_tokens];
  const tokens = ITEMS * EPOCHS * RIDDLE_STEPS * TOKENS_A_REPLY;
  const score = mean(Array.from({ length: ITEMS }, (_, seed) => scoreOfItem(seed)));
  const expected = [ITEMS * EPOCHS, score, tokens, tokens];
  const isRight = expected.every((value, index) => Math.abs(value - (counted[index] ?? Number.NaN)) < 1e-8);
  return status === "complete" && isRight
    ? undefined
    : `${id} is ${status}: counted ${counted}, expected ${expected}`;
}
