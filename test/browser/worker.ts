import { builtInEnvironments } from "../../src/environments/index.ts";
import { createGym } from "../../src/gym.ts";
import { counter } from "../support/counter.ts";
import { ladder } from "../support/ladder.ts";

// As in a user's project: `counter` has no fitting view.
const gym = createGym({ environments: [...builtInEnvironments, counter, ladder] });

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;
export default gym.handler;
