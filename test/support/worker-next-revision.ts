import { defineEnvironment } from "../../src/core/define.ts";
import { counterDefinition } from "./counter.ts";
import { riggedGym } from "./rig.ts";

// A later release, whose counter continues old episodes but scores them otherwise.
const gym = riggedGym([defineEnvironment({ ...counterDefinition, revision: 2 })]);

export const { EpisodeHost, Run, Bank, Catalogue } = gym;
export default gym.handler;
