import * as z from "zod";
import { defineEnvironment } from "../../src/core/define.ts";
import { counter } from "./counter.ts";
import { riggedGym } from "./rig.ts";

/** It has a field, an option and a route with the names that the host uses for chat. */
const namesake = defineEnvironment({
  id: "namesake",
  schemas: {
    action: z.object({ message: z.string() }),
    observation: z.object({ heard: z.string() }),
    options: z.object({ chat: z.string().default("general") }),
  },
  start: ({ options }) => ({ state: {}, observation: { heard: options.chat } }),
  step: (state, { message }) => ({ state, observation: { heard: message }, reward: 0, done: false }),
  routes: { tools: { summary: "Its own", get: () => ({ hammer: true }) } },
});

const gym = riggedGym([counter, namesake]);

export const { EpisodeHost, Run, Bank, Catalogue } = gym;
export default gym.handler;
