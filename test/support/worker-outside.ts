import { essay } from "./essay.ts";
import { riggedGym } from "./rig.ts";

const gym = riggedGym([essay]);

export const { EpisodeHost, Run, Bank, Catalogue } = gym;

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
