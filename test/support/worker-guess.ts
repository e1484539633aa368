import * as z from "zod";
import { defineEnvironment } from "../../src/core/define.ts";
import { riggedGym } from "./rig.ts";

/** Guess a digit. Its results are larger when the guess is right, and it fails on request when it is wrong. */
const guess = defineEnvironment({
  id: "guess",
  schemas: {
    item: z.object({ digit: z.int(), source: z.string().optional() }),
    action: z.object({
      digit: z.int().optional(),
      final: z.boolean().optional(),
      padding: z.string().optional(),
      applause: z.int().optional(),
      facts: z.int().optional(),
      failIfWrong: z.boolean().optional(),
    }),
    observation: z.object({ applause: z.string().optional() }),
  },
  generate: ({ random }) => ({ digit: random.int(0, 9) }),
  start: () => ({ state: {}, observation: {} }),
  step(_state, { digit, final = false, applause = 0, facts = 0, failIfWrong }, { item }) {
    const isRight = digit === item.digit;
    if (failIfWrong && !isRight) throw new Error("planted fault");
    return {
      state: { isRight, facts },
      observation: { applause: "!".repeat(isRight && final ? applause : 0) },
      info: { hint: "warm ".repeat(isRight ? 1000 : 0) },
      reward: Number(isRight && final),
      done: final,
    };
  },
  settle: (state) => ({ state, observation: {}, reward: 0, done: true }),
  grade: ({ isRight, facts }) => ({ score: Number(isRight === true), facts: "f".repeat(facts ?? 0) }),
});

const gym = riggedGym([guess]);

export const { EpisodeHost, Run, Bank, Catalogue } = gym;
export default gym.handler;
