import { expect, it } from "vitest";
import { RULES, SPLITS } from "../../../src/core/environment.ts";
import { digest } from "../../../src/core/json.ts";
import { env, start } from "./playing.ts";

/** Taken from release 0.1.0. */
const DIGESTS = {
  E1: "965a0dd1e31f145d6f0e16a1674c0c4c",
  E2: "16ef9fcf41ed9f5fd587bec78117b445",
  E3: "681981035b39807b48666648da2c5f30",
  M1: "7d89fad9d809567ce62d5a3b24455c7c",
  M2: "221a9fc0a94b1421506e9a72e4214554",
  M3: "af93bae95cbf1c9d98ca05c6531b4b70",
  H1: "199f57a5c9b91b51dec29e62451dc193",
  H2: "2d30bee6761045eb006086c0643c2673",
  H3: "c387f904a26afc912da229c216e9a5e8",
};

it.each(Object.entries(DIGESTS))(
  "%s has the items, observations, rewards and prompts of 0.1.0",
  (task_id, expected) => {
    const episodes = SPLITS.flatMap((split) =>
      RULES.map((rules, seed) => {
        const { plan, frames } = start({ task_id, split, rules, seed }).play("heuristic");
        return [
          plan.item,
          frames.map(({ observation, reward, step }) => [
            observation,
            reward,
            env.render(observation, { task_id, rules, step }),
          ]),
        ];
      }),
    );
    expect(digest(episodes)).toBe(expected);
  },
);
