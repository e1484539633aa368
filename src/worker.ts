import { builtInEnvironments } from "./environments/index.ts";
import { createGym } from "./gym.ts";

const gym = createGym({ environments: builtInEnvironments });

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;
export default gym.handler;
