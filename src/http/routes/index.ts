import * as z from "zod";
import type { Environment } from "../../core/environment.ts";
import type { Gym } from "../../objects/bindings.ts";
import { docsPage } from "../docs-page.ts";
import { type OpenApiDocument, openApiDocument } from "../openapi.ts";
import { type MountedRoute, type Route, route } from "../route.ts";
import { bankRoutes } from "./banks.ts";
import { consoleRoutes } from "./console.ts";
import { environmentDiscoveryRoutes, serviceDiscoveryRoutes } from "./discovery.ts";
import { episodeRoutes } from "./episodes.ts";
import { evaluationRoutes } from "./evaluations.ts";
import { mcpRoutes } from "./mcp.ts";
import { orsRoutes } from "./ors.ts";
import { playRoutes } from "./play.ts";
import { runRoutes } from "./runs.ts";
import { taskApiRoutes } from "./task-api.ts";

const documents = new WeakMap<object, OpenApiDocument>();

function documentOf({ environments }: Gym, env: Environment | undefined): OpenApiDocument {
  const routes = (): MountedRoute[] =>
    env
      ? [...environmentRoutes, ...ownRoutes(env)].map((own) => ({ route: own, path: own.path }))
      : allRoutes(environments.all());
  const document = documents.get(env ?? environments) ?? openApiDocument(routes(), env);
  documents.set(env ?? environments, document);
  return document;
}

const documentationRoutes = [
  route({
    method: "get",
    path: "/openapi.json",
    summary: "These routes as an OpenAPI document",
    access: "public",
    handle: ({ gym, env }) => documentOf(gym, env),
  }),
  route({
    method: "get",
    path: "/docs",
    summary: "These routes as a page",
    access: "public",
    reply: "text/html",
    handle: ({ gym, env }) => docsPage(documentOf(gym, env), gym.environments.ids),
  }),
];

const serviceRoutes = [
  ...serviceDiscoveryRoutes,
  ...documentationRoutes,
  ...episodeRoutes,
  ...runRoutes,
  ...evaluationRoutes,
  ...consoleRoutes,
];
const environmentRoutes = [
  ...playRoutes,
  ...mcpRoutes,
  ...environmentDiscoveryRoutes,
  ...documentationRoutes,
  ...bankRoutes,
  ...taskApiRoutes,
];

function ownRoutes(env: Environment): Route[] {
  return Object.entries(env.routes ?? {}).map(([name, own]) =>
    route({
      method: "get",
      path: `/${name}`,
      summary: own.summary,
      access: "agent",
      query: z.record(z.string(), z.string()),
      handle: ({ query }) => own.get(query),
    }),
  );
}

/** The shared routes, and these environments' own. */
export function allRoutes(environments: readonly Environment[]): MountedRoute[] {
  const own = environments.flatMap((env) =>
    ownRoutes(env).map((route) => ({ route, path: `/envs/${env.id}${route.path}`, env: env.id })),
  );
  return [
    // An environment keeps a route of its own by this name.
    ...own.filter(({ route }) => route.path === "/tools"),
    ...serviceRoutes.map((shared) => ({ route: shared, path: shared.path })),
    ...environmentRoutes.map((shared) => ({ route: shared, path: `/envs/{env}${shared.path}` })),
    ...own.filter(({ route }) => route.path !== "/tools"),
    // Last, so that an environment's name at the root never hides another route.
    ...orsRoutes.map((shared) => ({ route: shared, path: shared.path })),
  ];
}
