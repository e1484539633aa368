import { createGym } from "../../src/gym.ts";
import { ladder } from "./ladder.ts";

const gym = createGym({ environments: [ladder] });

export const { EpisodeHost, Run, Bank, Catalogue } = gym;
export default gym.handler;
