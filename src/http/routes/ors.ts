import * as z from "zod";
import type { Environment } from "../../core/environment.ts";
import { GymError } from "../../core/errors.ts";
import { environmentOf } from "../../objects/bindings.ts";
import { type OrsEpisode, toolSpecsOf } from "../../protocols/ors/episode.ts";
import { newSessionId, OrsSession } from "../../protocols/ors/session.ts";
import { Blocks, CallRequest, CreateRequest, SessionId, ToolSpecs } from "../../protocols/ors/wire.ts";
import { type Call, type Route, route } from "../route.ts";
import { taskListRoutes } from "./task-api.ts";

type AnyCall = Call<unknown, unknown>;

const EVENTS = "text/event-stream";

/** `openreward` leaves the name out of the path, and sends it as `X-Deployment: OWNER/NAME`. */
function environmentNamed(
  { gym, request }: AnyCall,
  name: string | null | undefined,
): Environment | undefined {
  if (name) return environmentOf(gym, name.toLowerCase());
  if (gym.environments.ids.length <= 1) return gym.environments.all()[0];
  const deployment = request.headers.get("x-deployment")?.split("/").at(-1);
  return deployment ? environmentOf(gym, deployment.toLowerCase()) : undefined;
}

function unnamed({ gym }: AnyCall): never {
  const known = gym.environments.ids.join(", ");
  throw new GymError(
    "not_found",
    `Name the environment, in the path or as env_name; this server has ${known}`,
  );
}

function episodeOf(call: AnyCall): Promise<OrsEpisode> {
  const name = call.param("env_name");
  return new OrsSession(call).episode(name ? environmentNamed(call, name) : undefined);
}

function withEnvironment(described: Route): Route {
  return {
    ...described,
    handle: (call) =>
      described.handle({ ...call, env: environmentNamed(call, call.param("env_name")) ?? unnamed(call) }),
  };
}

const listingRoutes = [
  route({
    method: "get",
    path: "/tools",
    summary: "ORS: the environment's tools",
    access: "public",
    reply: ToolSpecs,
    handle: ({ env }) => toolSpecsOf(env),
  }),
  ...taskListRoutes,
].map(withEnvironment);

const playRoutes = [
  route({
    method: "get",
    path: "/prompt",
    summary: "ORS: the session's first prompt",
    access: "agent",
    reply: Blocks,
    handle: async (call) => (await episodeOf(call)).prompt(),
  }),
  route({
    method: "get",
    path: "/task_tools",
    summary: "ORS: the session's tools",
    access: "agent",
    reply: ToolSpecs,
    handle: async (call) => toolSpecsOf((await episodeOf(call)).env),
  }),
  route({
    method: "post",
    path: "/call",
    summary: "ORS: call a tool, which is one step",
    access: "agent",
    body: CallRequest,
    reply: EVENTS,
    handle: async (call) => (await episodeOf(call)).call(call.body),
  }),
];

/** The Open Reward Standard. Its clients drop a URL's path, so these stand at the root. */
export const orsRoutes: Route[] = [
  route({
    method: "get",
    path: "/list_environments",
    summary: "ORS: the environments' names",
    access: "public",
    reply: z.array(z.string()),
    handle: ({ gym }) => gym.environments.ids,
  }),
  route({
    method: "post",
    path: "/create_session",
    summary: "ORS: a new id to send as X-Session-ID",
    access: "agent",
    accepts: "application/json",
    reply: EVENTS,
    handle: ({ text }) => text().then(newSessionId),
  }),
  route({
    method: "post",
    path: "/create",
    summary: "ORS: start the session's episode",
    access: "agent",
    body: CreateRequest,
    reply: SessionId.extend({ episode_id: z.string().optional() }),
    async handle(call) {
      const { env_name, task_spec, split, index } = call.body;
      const session = new OrsSession(call);
      const env = environmentNamed(call, env_name);
      const episode_id = task_spec
        ? await session.start(env ?? unnamed(call), task_spec)
        : await session.startListed(env, { split: split as string, index: index as number });
      return { sid: session.id, episode_id };
    },
  }),
  route({
    method: "post",
    path: "/ping",
    summary: "ORS: whether the session is there. It needs no pings to stay",
    access: "agent",
    reply: z.object({ status: z.literal("ok") }),
    handle: (call) => new OrsSession(call).state().then(() => ({ status: "ok" })),
  }),
  route({
    method: "post",
    path: "/delete",
    summary: "ORS: end the session. Its episode is settled, and stays to be read",
    access: "agent",
    reply: SessionId,
    async handle(call) {
      const session = new OrsSession(call);
      await session.end();
      return { sid: session.id };
    },
  }),
  route({
    method: "post",
    path: "/delete_session",
    summary: "ORS: give an id back, which changes nothing",
    access: "agent",
    reply: SessionId,
    handle: (call) => ({ sid: new OrsSession(call).id }),
  }),
  ...[...listingRoutes, ...playRoutes].flatMap((bare) => [
    bare,
    { ...bare, path: `/{env_name}${bare.path}` },
  ]),
];
