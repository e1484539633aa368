import * as z from "zod";
import { defineEnvironment } from "../../src/core/define.ts";

export const EPISODE_STEPS = 1000;

/** The same environment as peer.py: it adds up what it is sent. */
export const counter = defineEnvironment({
  id: "counter",
  schemas: { action: z.strictObject({ add: z.int() }), observation: z.object({ total: z.int() }) },
  start: () => ({ state: { total: 0 }, observation: { total: 0 } }),
  step: (state, { add }, { step }) => {
    const total = state.total + add;
    return { state: { total }, observation: { total }, reward: 1, done: step === EPISODE_STEPS };
  },
});
