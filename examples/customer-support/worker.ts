import { createGym } from "edge-gym";
import { customerSupport } from "./environment.ts";

const gym = createGym({ environments: [customerSupport] });

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;
export default gym.handler;
