import * as z from "zod";
import { defineEnvironment } from "../../src/core/define.ts";
import type { Environment } from "../../src/core/environment.ts";
import { ask } from "../../src/core/outside/ask.ts";
import { builtInEnvironments, openAnswer } from "../../src/environments/index.ts";

export const RIDDLE_STEPS = 3;

/** What the endpoint `marker` answers, in the soak's mock and in its checker alike. */
export function markOf(request: unknown): { mark: number } {
  const { guess, digit } = request as { guess: number; digit: number };
  return { mark: 1 - Math.abs(guess - digit) / 9 };
}

/** Each of its steps makes an outside call. */
export const riddle = defineEnvironment({
  id: "riddle",
  schemas: {
    item: z.object({ digit: z.int() }),
    action: z.object({ guess: z.int().min(0).max(9) }),
    observation: z.object({ mark: z.number() }),
  },
  generate: ({ random }) => ({ digit: random.int(0, 9) }),
  start: () => ({ state: {}, observation: { mark: 0 } }),
  *step(state, { guess }, { item, step }) {
    const observation = yield* ask.service("marker", { guess, ...item }, z.object({ mark: z.number() }));
    return { state, observation, reward: observation.mark, done: step === RIDDLE_STEPS };
  },
  grade: (_state, ending) => ({ score: Math.max(0, ending.return) / RIDDLE_STEPS }),
  oracle: ({ item }) => ({ guess: item.digit }),
  policies: { heuristic: ({ random }) => ({ guess: random.int(0, 9) }) },
  answers: { marker: markOf },
});

/** `riddle` stands in for `open-answer`, whose judge would have to be mocked. */
export const soakEnvironments: readonly Environment[] = [
  ...builtInEnvironments.filter((env) => env !== openAnswer),
  riddle,
];
