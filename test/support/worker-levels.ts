import { builtInEnvironments } from "../../src/environments/index.ts";
import { counter } from "./counter.ts";
import { ladder } from "./ladder.ts";
import { riggedGym } from "./rig.ts";

const gym = riggedGym([ladder, counter, ...builtInEnvironments]);

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;
export default gym.handler;
