import * as z from "zod";
import { defineEnvironment } from "../../src/core/define.ts";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { createGym } from "../../src/gym.ts";

/** A user's environment that states no costs, takes any item, and shows it. */
const counter = defineEnvironment({
  id: "counter",
  schemas: {
    item: z.object({ shown: z.unknown().optional(), hidden: z.unknown().optional() }),
    action: z.object({ note: z.unknown().optional(), stop: z.boolean().optional() }),
    observation: z.object({ shown: z.unknown() }),
  },
  start: ({ item }) => ({ state: 0, observation: { shown: item.shown } }),
  step: (steps, { stop = false }) => ({
    state: steps + 1,
    observation: { shown: steps },
    reward: 0,
    done: stop,
  }),
});

const gym = createGym({ environments: [...builtInEnvironments, counter] });

export const { EpisodeHost, Run, Bank, Catalogue } = gym;
export default gym.handler;
