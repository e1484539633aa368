import { builtInEnvironments } from "../../src/environments/index.ts";
import { createGym } from "../../src/gym.ts";
import { flawed } from "./planted.ts";

const gym = createGym({ environments: [...builtInEnvironments, ...flawed.map(({ env }) => env)] });

export const { EpisodeHost, Run, Bank, Catalogue } = gym;
export default gym.handler;
