import { startEpisode } from "../../../src/core/play.ts";
import { planLocally } from "../../../src/core/reset.ts";
import { scoreRollouts } from "../../../src/core/rollouts.ts";
import { osintProposer } from "../../../src/environments/osint-proposer/index.ts";

export const begin = (reset) => startEpisode(osintProposer, reset);

const actionOf = (text) => ({ text, judge_answer: "nobody" });
const spelled = (payload) => (typeof payload === "string" ? payload : JSON.stringify(payload));

/** One completion by itself, before a judge that misses. */
export const propose = (reset, payload) => begin(reset).step(actionOf(spelled(payload)));

export function batch(reset, payloads) {
  const origin = () => ({ plan: planLocally(osintProposer, reset) });
  const rollouts = payloads.map((payload) => ({ origin, actions: [actionOf(spelled(payload))] }));
  return JSON.parse(new TextDecoder().decode(scoreRollouts(osintProposer, rollouts))).stats;
}
