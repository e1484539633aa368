import { env as settings } from "cloudflare:workers";
import type { Environment } from "./core/environment.ts";
import { announcing } from "./hang-watch.ts";
import { createApp } from "./http/app.ts";
import { bankClass } from "./objects/bank/object.ts";
import type { Bindings } from "./objects/bindings.ts";
import { catalogueClass } from "./objects/catalogue/object.ts";
import { evaluationClass } from "./objects/evaluation/object.ts";
import { episodeHostClass } from "./objects/host/object.ts";
import type { ObjectClass } from "./objects/rpc.ts";
import { runClass } from "./objects/run/object.ts";
import { SocketSessions } from "./protocols/socket.ts";
import { serverForEvaluation } from "./service/evaluations.ts";
import { replayEpisodes } from "./service/replay.ts";

/** A Worker exports `handler` as its default, and the five classes under their own names. */
export interface GymWorker {
  handler: ExportedHandler<Bindings>;
  EpisodeHost: ObjectClass;
  Run: ObjectClass;
  Bank: ObjectClass;
  Catalogue: ObjectClass;
  Evaluation: ObjectClass;
}

export function createGym({ environments }: { environments: readonly Environment[] }): GymWorker {
  const byId = new Map<string, Environment>();
  for (const env of environments) {
    if (byId.has(env.id)) throw new Error(`Two environments have the id "${env.id}"`);
    // A scripted answer must never stand in for a real one on a server.
    const served = env.answers ? { ...env, answers: undefined } : env;
    byId.set(env.id, "WATCH_HANGS" in settings ? announcing(served) : served);
  }
  return {
    handler: { fetch: createApp(byId).fetch },
    EpisodeHost: episodeHostClass(byId, SocketSessions),
    Run: runClass(byId, replayEpisodes),
    Bank: bankClass(byId),
    Catalogue: catalogueClass(),
    Evaluation: evaluationClass(byId, serverForEvaluation),
  };
}
