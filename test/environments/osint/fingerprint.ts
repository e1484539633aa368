import { digest } from "../../../src/core/json.ts";
import { startEpisode } from "../../../src/core/play.ts";

/** A digest of the items, observations, rewards, states and prompts of episodes without a level. */
export function fingerprint(env, rules) {
  const episodes = Array.from({ length: 24 }, (_, seed) => {
    const episode = startEpisode(env, { seed, rules, split: ["train", "validation", "test"][seed % 3] });
    const { plan, frames } = episode.play(["heuristic", "random"][seed % 2]);
    const prompts = frames.map(({ observation, step }) => env.render(observation, { ...plan, step }));
    const told = frames.map(({ observation, reward, revealed, state }) => [
      observation,
      reward,
      revealed,
      state,
    ]);
    return JSON.stringify([plan.item, told, prompts, episode.verdict().score]);
  });
  return digest(episodes);
}
