import { defineEnvironment } from "../../src/core/define.ts";
import { counter, counterDefinition } from "./counter.ts";
import { riggedGym } from "./rig.ts";

const gym = riggedGym([counter, defineEnvironment({ ...counterDefinition, id: "other" })]);

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;
export default gym.handler;
