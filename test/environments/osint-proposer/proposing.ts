import { startEpisode } from "../../../src/core/play.ts";
import { planLocally } from "../../../src/core/reset.ts";
import { scoreRollouts } from "../../../src/core/rollouts.ts";
import { osintProposer } from "../../../src/environments/osint-proposer/index.ts";
import { rightAnswer } from "../../cli/selfplay-rig.ts";

export const begin = (reset) => startEpisode(osintProposer, reset);

const actionOf = (text) => ({ text, judge_answer: "nobody" });
const spelled = (payload) => (typeof payload === "string" ? payload : JSON.stringify(payload));

/** One completion by itself, before a judge that misses. */
export const propose = (reset, payload) => begin(reset).step(actionOf(spelled(payload)));

export function batch(reset, payloads) {
  const origin = () => ({ plan: planLocally(osintProposer, reset) });
  const rollouts = payloads.map((payload) => ({ origin, actions: [actionOf(spelled(payload))] }));
  return scoreRollouts(osintProposer, rollouts).stats;
}

/** A model that follows the links in its prompt, for so many hops and no more. */
export const answererOf = (hops) => (request) =>
  Number(/these (\d+) links/.exec(request.messages[0].content)[1]) <= hops
    ? rightAnswer(request)
    : "I lost my way";
