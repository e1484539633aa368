import { ask } from "../../src/index.ts";
import { essay } from "./essay.ts";
import { riggedGym } from "./rig.ts";

/** It has text that holds no action marked all the same, and names the endpoint that it needs. */
const lenient = {
  ...essay,
  id: "lenient",
  endpoints: ({ options }) => [options.examiner ?? "marker"],
  *unreadable(state, _reason, { reply }) {
    const { mark } = yield* ask.service("marker", { essay: reply });
    return { state, observation: state, reward: mark, done: true };
  },
};
/** Each rollout of an item is told how many came before it. */
const carrying = {
  ...essay,
  id: "carrying",
  grade: () => ({ score: 0, facts: {} }),
  batch: { carry: ({ item }) => ({ secret: `${item.secret}+` }) },
};
const awaiting = { ...essay, id: "awaiting", step: async () => ({}) };

const gym = riggedGym([essay, lenient, carrying, awaiting]);

export const { EpisodeHost, Run, Bank, Catalogue, Evaluation } = gym;

/** `/rig/fetch?url=` does what an environment's careless code might: a `fetch` that follows redirects. */
export default {
  async fetch(request, bindings, ctx) {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname !== "/rig/fetch") return gym.handler.fetch(request, bindings, ctx);
    const outcome = await fetch(searchParams.get("url")).then(
      ({ status }) => ({ status }),
      () => ({ failed: true }),
    );
    return Response.json(outcome);
  },
};
