import { createGym } from "edge-gym";
import { textToSql } from "./environment.ts";

const gym = createGym({ environments: [textToSql] });

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;
export default gym.handler;
