import { env as settings } from "cloudflare:workers";
import type { Environment, LazyEnvironment } from "./core/environment.ts";
import { announcing } from "./hang-watch.ts";
import { createApp } from "./http/app.ts";
import { bankClass } from "./objects/bank/object.ts";
import type { Bindings } from "./objects/bindings.ts";
import { catalogueClass } from "./objects/catalogue/object.ts";
import { Environments } from "./objects/environments.ts";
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

function served(env: Environment): Environment {
  // A scripted answer must never stand in for a real one on a server.
  const unscripted = env.answers ? { ...env, answers: undefined } : env;
  return "WATCH_HANGS" in settings ? announcing(unscripted) : unscripted;
}

export function createGym({
  environments,
}: {
  environments: readonly (Environment | LazyEnvironment)[];
}): GymWorker {
  const loaders = new Map<string, () => Environment>();
  for (const env of environments) {
    if (loaders.has(env.id)) throw new Error(`Two environments have the id "${env.id}"`);
    loaders.set(env.id, () => served("step" in env ? env : env.load()));
  }
  const byId = new Environments(loaders);
  return {
    handler: { fetch: createApp(byId).fetch },
    EpisodeHost: episodeHostClass(byId, SocketSessions),
    Run: runClass(byId, replayEpisodes),
    Bank: bankClass(byId),
    Catalogue: catalogueClass(),
    Evaluation: evaluationClass(byId, serverForEvaluation),
  };
}
