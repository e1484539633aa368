import { env as settings } from "cloudflare:workers";
import type { Environment, LazyEnvironment } from "./core/environment.ts";
import { announcing } from "./hang-watch.ts";
import type { createApp } from "./http/app.ts";
import type { Bindings } from "./objects/bindings.ts";
import { Environments } from "./objects/environments.ts";
import { checkLimitsFitKeys } from "./objects/host/row-keys.ts";
import { lazyClass } from "./objects/lazy-class.ts";
import type { ObjectClass } from "./objects/rpc.ts";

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

function loaded(lazy: LazyEnvironment): Environment {
  const env = lazy.load();
  if (env.id !== lazy.id) throw new Error(`The environment listed as "${lazy.id}" has the id "${env.id}"`);
  return env;
}

function lazyHandler(environments: Environments): ExportedHandler<Bindings> {
  let app: ReturnType<typeof createApp> | undefined;
  return {
    async fetch(request, bindings, ctx): Promise<Response> {
      app ??= (await import("./http/app.ts")).createApp(environments);
      return app.fetch(request, bindings, ctx);
    },
  };
}

/** Loads nothing yet: an isolate runs the code of the routes, objects and environments that it comes to use. */
export function createGym({
  environments,
}: {
  environments: readonly (Environment | LazyEnvironment)[];
}): GymWorker {
  checkLimitsFitKeys();
  const loaders = new Map<string, () => Environment>();
  for (const env of environments) {
    if (loaders.has(env.id)) throw new Error(`Two environments have the id "${env.id}"`);
    loaders.set(env.id, () => served("step" in env ? env : loaded(env)));
  }
  const byId = new Environments(loaders);
  return {
    handler: lazyHandler(byId),
    EpisodeHost: lazyClass(async () => {
      const { episodeHostClass } = await import("./objects/host/object.ts");
      return episodeHostClass(byId, (await import("./protocols/socket.ts")).SocketSessions);
    }),
    Run: lazyClass(async () => {
      const { runClass } = await import("./objects/run/object.ts");
      return runClass(byId, (await import("./service/replay.ts")).replayEpisodes);
    }),
    Bank: lazyClass(async () => (await import("./objects/bank/object.ts")).bankClass(byId)),
    Catalogue: lazyClass(async () => (await import("./objects/catalogue/object.ts")).catalogueClass()),
    Evaluation: lazyClass(async () => {
      const { evaluationClass } = await import("./objects/evaluation/object.ts");
      return evaluationClass(byId, (await import("./service/evaluations.ts")).serverForEvaluation);
    }),
  };
}
