import { createGym } from "edge-gym";
import { guessTheNumber } from "./environment.ts";

const gym = createGym({ environments: [guessTheNumber] });

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;
export default gym.handler;
