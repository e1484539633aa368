import { defineEnvironment } from "../../src/core/define.ts";
import { counterDefinition } from "./counter.ts";
import { riggedGym } from "./rig.ts";

// A later release, whose counter cannot continue old episodes.
const gym = riggedGym([defineEnvironment({ ...counterDefinition, version: 2 })]);

export const { EpisodeHost, Run, Bank, Catalogue } = gym;
export default gym.handler;
