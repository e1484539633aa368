// A user's project, as .ci/package builds it on the installed package.
import { createGym, defineEnvironment } from "edge-gym";
import { GymClient } from "edge-gym/client";
import { builtInEnvironments } from "edge-gym/environments";
import { contractChecks } from "edge-gym/testing";
import * as z from "zod";

const parity = defineEnvironment({
  id: "parity",
  description: "Say whether a number is even.",
  tasks: [{ task_id: "only", name: "Parity", description: "One number", difficulty: "easy" }],
  schemas: {
    item: z.object({ number: z.int() }),
    action: z.object({ even: z.boolean() }),
    observation: z.object({ number: z.int() }),
  },
  generate: ({ random }) => ({ number: random.int(0, 1e9) }),
  start: ({ item }) => ({ state: { right: false }, observation: item }),
  step(_state, { even }, { item }) {
    const right = even === (item.number % 2 === 0);
    return { state: { right }, observation: item, reward: Number(right), done: true };
  },
  unreadable: (state, _reason, { item }) => ({ state, observation: item, reward: -1, done: true }),
  grade: ({ right }) => ({ score: Number(right) }),
  oracle: ({ item }) => ({ even: item.number % 2 === 0 }),
  policies: { heuristic: () => ({ even: true }) },
});

/** Never called: it compiles only if the package's types resolve, and do not decay to `any`. */
async function _types(gym: GymClient): Promise<void> {
  // @ts-expect-error A reward is a number or null.
  const _reward: string = (await gym.reset("parity")).reward;
  // @ts-expect-error A check has no such field.
  contractChecks(parity)[0].missing;
  // @ts-expect-error Nor has an environment.
  builtInEnvironments[0].missing;
  new GymClient({ url: gym.url });
}

const gym = createGym({ environments: [parity, ...builtInEnvironments] });

export const { EpisodeHost, Run, Bank, Catalogue } = gym;
export default gym.handler;
