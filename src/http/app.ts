import { type Context, Hono } from "hono";
import { cors } from "hono/cors";
import { TrieRouter } from "hono/router/trie-router";
import type { Environment } from "../core/environment.ts";
import { GymError, validate } from "../core/errors.ts";
import { groupBy } from "../core/group-by.ts";
import { LIMITS } from "../core/limits.ts";
import { type Bindings, type Caller, environmentOf, type Gym } from "../objects/bindings.ts";
import { retryAfterSeconds, toGymError } from "../objects/failures.ts";
import { LongText } from "../objects/long-text.ts";
import { Episodes } from "../service/episodes.ts";
import { discardBody, longBodyOf, readJson, readText, streamBody } from "./body.ts";
import { hasKeys, identify, identifyOrRefuseOrigin, isLocal, limitRate } from "./keys.ts";
import { jsonResponse, type MountedRoute, type Route } from "./route.ts";
import { episodeRoutes } from "./routes/episodes.ts";
import { playRoutes } from "./routes/play.ts";

type App = { Bindings: Bindings };

const ANONYMOUS: Caller = { role: "agent", owner: "" };
const ENV_IN_PATH = /^\/envs\/([^/]+)/;

function errorResponse(error: GymError): Response {
  const response = jsonResponse(JSON.stringify(error), error.status);
  const wait = retryAfterSeconds(error);
  if (wait) response.headers.set("retry-after", String(wait));
  // Never Basic: a browser would then send the key by itself, also for other sites' pages.
  if (error.code === "unauthorized") response.headers.set("www-authenticate", "Bearer");
  return response;
}

/** Python's httpx sends a parameter that is None as an empty one. */
function queryOf(c: Context<App>): Record<string, string> {
  return Object.fromEntries(Object.entries(c.req.query()).filter(([, value]) => value !== ""));
}

async function authorize(c: Context<App>, { access, guardsOrigin }: Route): Promise<Caller> {
  if (access === "public") return ANONYMOUS;
  const caller = guardsOrigin ? identifyOrRefuseOrigin(c.req.raw, c.env) : identify(c.req.raw, c.env);
  await limitRate(c.env, caller);
  if (access === "admin" && caller.role !== "admin")
    throw new GymError("forbidden", "This needs an admin key");
  return caller;
}

/** Not told by `Accept`, since some HTTP libraries ask for HTML. Browsers send `Sec-Fetch-Dest` only to secure origins. */
function isNavigation(c: Context<App>): boolean {
  return c.req.header("sec-fetch-dest") === "document" || c.req.header("upgrade-insecure-requests") === "1";
}

async function serve(c: Context<App>, gym: Gym, route: Route, ownEnv: string | undefined): Promise<Response> {
  if (route.inConsole && isNavigation(c)) return c.redirect(`/#${route.path}${new URL(c.req.url).search}`);
  const caller = await authorize(c, route);
  const envId = ownEnv ?? c.req.param("env");
  const limitBytes = route.bodyBytes ?? LIMITS.bodyBytes;
  const call = {
    gym,
    request: c.req.raw,
    caller,
    episodes: new Episodes(gym, caller),
    env: (envId === undefined ? undefined : environmentOf(gym, envId)) as Environment,
    param: (name: string) => c.req.param(name) ?? "",
    text: () => readText(c.req.raw, limitBytes),
    query: route.query && validate(route.query, queryOf(c), ["query"]),
    body: undefined,
  };
  const { forward } = route;
  if (forward && longBodyOf(c.req.raw, limitBytes))
    return jsonResponse(await streamBody(c.req.raw, (body) => forward(call, body)));
  const body = route.body && validate(route.body, await readJson(c.req.raw, limitBytes));
  const reply = await route.handle({ ...call, body });
  if (reply instanceof Response) return reply;
  return jsonResponse(typeof reply === "string" || reply instanceof LongText ? reply : JSON.stringify(reply));
}

function patternOf(path: string): string {
  return path.replace(/\{(\w+)\}/g, ":$1");
}

function mount(app: Hono<App>, environments: Gym["environments"], routes: readonly MountedRoute[]): void {
  for (const { route, path, env } of routes)
    app.on(route.method, patternOf(path), (c) => serve(c, { environments, bindings: c.env }, route, env));
  app.onError(async (error, c) => {
    await discardBody(c.req.raw);
    return errorResponse(toGymError(error, { method: c.req.method, path: c.req.path }));
  });
}

function appWithAllRoutes(environments: Gym["environments"], routes: readonly MountedRoute[]): Hono<App> {
  const app = new Hono<App>({ strict: false, router: new TrieRouter() });
  mount(app, environments, routes);
  for (const [pattern, mounted] of groupBy(routes, ({ path }) => patternOf(path))) {
    const allowed = mounted.map(({ route }) => route.method.toUpperCase());
    app.all(pattern, async (c) => {
      await discardBody(c.req.raw);
      const response = errorResponse(
        new GymError("method_not_allowed", `Use ${allowed.join(" or ")}, not ${c.req.method}`),
      );
      response.headers.set("allow", allowed.join(", "));
      return response;
    });
  }
  app.notFound((c) => {
    throw new GymError("not_found", `No route ${c.req.path}; /docs lists them all`);
  });
  return app;
}

/** Has the routes that play episodes. The others, and their schemas, are loaded when one is first called. */
export function createApp(environments: Gym["environments"]): Hono<App> {
  const app = new Hono<App>({ strict: false, router: new TrieRouter() });
  // A browser never sends a key unasked, so any page may call a keyed server; a keyless one trusts only local pages.
  const allowOrigins = cors({
    origin: (origin, c) => (hasKeys(c.env) || isLocal(origin) ? origin : null),
    exposeHeaders: ["retry-after", "mcp-session-id"],
    maxAge: 7200,
  });
  app.use((c, next) => (c.req.header("origin") && !c.req.header("upgrade") ? allowOrigins(c, next) : next()));
  mount(app, environments, [
    ...episodeRoutes.map((route) => ({ route, path: route.path })),
    ...playRoutes.map((route) => ({ route, path: `/envs/{env}${route.path}` })),
  ]);

  // One for each environment, since only a loaded environment can say which routes of its own it has.
  const fullApps = new Map<Environment | undefined, Hono<App>>();
  app.notFound(async (c) => {
    const env = environments.get(ENV_IN_PATH.exec(c.req.path)?.[1] ?? "");
    let full = fullApps.get(env);
    if (!full) {
      const { allRoutes } = await import("./routes/index.ts");
      full = appWithAllRoutes(environments, allRoutes(env ? [env] : []));
      fullApps.set(env, full);
    }
    return full.fetch(c.req.raw, c.env);
  });
  return app;
}
