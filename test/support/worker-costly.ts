import { defineEnvironment } from "../../src/core/define.ts";
import { createGym } from "../../src/gym.ts";
import { counter, counterDefinition } from "./counter.ts";

const variant = (id, changes) => defineEnvironment({ ...counterDefinition, id, ...changes });

const gym = createGym({
  environments: [
    counter,
    variant("endless", {
      step() {
        for (;;);
      },
    }),
    // Each step takes a tenth of the budget, and an episode ends as soon as its total is right.
    variant("costly", {
      work: () => ({ step: 390_000 }),
      step: (state, action, turn) => {
        const result = counterDefinition.step(state, action, turn);
        return { ...result, done: result.done || result.state.total === turn.item.target };
      },
    }),
    variant("hoarding", {
      step: (state, action, turn) => {
        const result = counterDefinition.step(state, action, turn);
        return { ...result, state: { ...result.state, hoard: "x".repeat(1_000_000) } };
      },
    }),
  ],
});

export const { EpisodeHost, Run, Bank, Catalogue } = gym;
export default gym.handler;
