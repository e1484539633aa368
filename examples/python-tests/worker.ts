import { createGym } from "edge-gym";
import { pythonTests } from "./environment.ts";

const gym = createGym({ environments: [pythonTests] });

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;
export default gym.handler;
