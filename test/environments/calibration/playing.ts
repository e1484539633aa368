import { mean } from "../../../src/core/numbers.ts";
import { startEpisode } from "../../../src/core/play.ts";
import { calibration } from "../../../src/environments/calibration/index.ts";

export const RULE_NAMES = ["strict", "reference"];
export const SUM = { question: "What is 5 + 7?", answer: "12", domain: "math" };

export const start = (reset) => startEpisode(calibration, reset);
export const tagged = (answer, confidence) =>
  `<answer>${answer}</answer><confidence>${confidence}</confidence>`;

export function seeded(reset, count = 200) {
  return Array.from({ length: count }, (_, seed) => start({ ...reset, seed }));
}

/** Plays one action, or one raw reply, on an inline item. */
export function reply(action, item = SUM, rules = "strict") {
  const { reward, info } = start({ item, rules }).step(
    typeof action === "string" ? { text: action } : action,
  );
  return { reward, ...info };
}

/** The metrics of a run of these outcomes. */
export function metricsOf(outcomes) {
  const { empty, add, report } = calibration.statistics;
  return report(outcomes.reduce(add, empty()));
}

/** Plays `choose(episode)` on each episode, as one run. */
export function playAll(episodes, choose) {
  const outcomes = episodes.map((episode) => {
    episode.step(choose(episode));
    return { ...episode.plan, ...episode.verdict() };
  });
  return { reward: mean(outcomes.map((outcome) => outcome.return)), ...metricsOf(outcomes) };
}
