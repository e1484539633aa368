import { builtInEnvironments } from "../../src/environments/index.ts";
import { createGym } from "../../src/gym.ts";
import { counter } from "./environment.ts";

const gym = createGym({ environments: [counter, ...builtInEnvironments] });

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;
export default gym.handler;
