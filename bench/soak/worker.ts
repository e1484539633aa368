import { createGym } from "../../src/gym.ts";
import { Cohort } from "../../src/objects/host/cohort.ts";
import { Journal } from "../../src/objects/host/journal.ts";
import { soakEnvironments } from "./environments.ts";

const gym = createGym({ environments: soakEnvironments });

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;
export default gym.handler;

/** Set in front of the bundle, to show that the soak notices. The product has no such switch. */
declare const SWITCHED_OFF: "durability" | "deduplication" | undefined;

const WRITE_BEHIND_MS = 300;

if (SWITCHED_OFF === "durability") {
  const { written } = Journal.prototype;
  Journal.prototype.written = function (this: Journal): undefined {
    setTimeout(() => written.call(this), WRITE_BEHIND_MS);
  };
}

if (SWITCHED_OFF === "deduplication") {
  Cohort.prototype.stepOfRequest = () => undefined;
  Journal.prototype.receipt = () => undefined;
}
