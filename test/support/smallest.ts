import { createGym, defineEnvironment, z } from "../../src/index.ts";

/** All that an environment must have. */
export const smallest = defineEnvironment({
  schemas: {
    action: z.object({ move: z.enum(["push", "pull"]) }),
    observation: z.object({ door: z.enum(["shut", "open"]) }),
  },
  start: () => ({ state: {}, observation: { door: "shut" } }),
  step: (state, { move }) => ({
    state,
    observation: { door: move === "pull" ? "open" : "shut" },
    reward: Number(move === "pull"),
    done: true,
  }),
});

const gym = createGym({ environments: [smallest] });

export const { EpisodeHost, Run, Bank, Catalogue } = gym;
export default gym.handler;
