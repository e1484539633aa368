import { lazyEnvironments } from "./environments/lazy.ts";
import { createGym } from "./gym.ts";

const gym = createGym({ environments: lazyEnvironments });

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;
export default gym.handler;
