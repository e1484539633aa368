import { DurableObject } from "cloudflare:workers";

// Passes each of production's limits on request, to show that the test server notices.
export class EpisodeHost extends DurableObject {
  serve(_method, [levels]) {
    return levels > 0 ? call(this.env, levels - 1) : "done";
  }
}

export class Run extends DurableObject {}
export class Bank extends DurableObject {}
export class Catalogue extends DurableObject {}

function call({ HOSTS }, ...args) {
  return HOSTS.get(HOSTS.idFromName(String(args[0]))).serve("any", args);
}

const USES = {
  depth: (env, count) => call(env, count - 2),
  waiting: (env, count) => Promise.all(Array.from({ length: count }, () => call(env, 0))),
  rpcBytes: (env, count) => call(env, 0, "я".repeat(count / 2)),
  async subrequests(env, count) {
    for (let made = 0; made < count; made++) await call(env, 0);
  },
};

export default {
  async fetch(request, env) {
    const { limit, count } = await request.json();
    await USES[limit](env, count).catch(() => {});
    return Response.json({});
  },
};
