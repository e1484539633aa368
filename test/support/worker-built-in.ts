import { builtInEnvironments } from "../../src/environments/index.ts";
import { riggedGym } from "./rig.ts";

const gym = riggedGym(builtInEnvironments);

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;
export default gym.handler;
