import * as z from "zod";
import type { Environment } from "../../core/environment.ts";
import { GymError } from "../../core/errors.ts";
import { environmentOf } from "../../objects/bindings.ts";
import {
  newSessionId,
  OrsSession,
  sessionIdOf,
  startSession,
  toolSpecsOf,
} from "../../protocols/ors/session.ts";
import { Blocks, CallRequest, CreateRequest, SessionId, ToolSpecs } from "../../protocols/ors/wire.ts";
import { taskAt, taskList } from "../../service/task-lists.ts";
import { type Call, type Route, route } from "../route.ts";
import { taskListRoutes } from "./task-api.ts";

type AnyCall = Call<unknown, unknown>;

const EVENTS = "text/event-stream";

/** `openreward` leaves the name out of the path, and sends it as `X-Deployment: OWNER/NAME`. */
function environmentNamed({ gym, request }: AnyCall, name: string | null | undefined): Environment {
  if (name) return environmentOf(gym, name.toLowerCase());
  const [first, ...others] = gym.environments.values();
  if (first && others.length === 0) return first;
  const deployment = request.headers.get("x-deployment")?.split("/").at(-1);
  if (deployment) return environmentOf(gym, deployment.toLowerCase());
  const known = [...gym.environments.keys()].join(", ");
  throw new GymError(
    "not_found",
    `Name the environment, in the path or as env_name; this server has ${known}`,
  );
}

async function sessionOf(call: AnyCall): Promise<OrsSession> {
  const session = await OrsSession.open(call.gym, call.caller, sessionIdOf(call.request));
  const name = call.param("env_name");
  if (!name || environmentNamed(call, name) === session.env) return session;
  throw new GymError("not_found", `This session belongs to the environment ${session.env.id}`);
}

function withEnvironment(described: Route): Route {
  return {
    ...described,
    handle: (call) => described.handle({ ...call, env: environmentNamed(call, call.param("env_name")) }),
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
    handle: async (call) => (await sessionOf(call)).prompt(),
  }),
  route({
    method: "get",
    path: "/task_tools",
    summary: "ORS: the session's tools",
    access: "agent",
    reply: ToolSpecs,
    handle: async (call) => toolSpecsOf((await sessionOf(call)).env),
  }),
  route({
    method: "post",
    path: "/call",
    summary: "ORS: call a tool, which is one step",
    access: "agent",
    body: CallRequest,
    reply: EVENTS,
    handle: async (call) => (await sessionOf(call)).call(call.body),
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
    handle: ({ gym }) => [...gym.environments.keys()],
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
    reply: SessionId.extend({ episode_id: z.string() }),
    async handle(call) {
      const { env_name, task_spec, split, index } = call.body;
      const sid = sessionIdOf(call.request);
      const env = environmentNamed(call, env_name);
      const task = task_spec ?? taskAt(await taskList({ ...call, env }, { split: split ?? "" }), index ?? 0);
      return { sid, episode_id: await startSession(call.episodes, sid, env, task) };
    },
  }),
  route({
    method: "post",
    path: "/ping",
    summary: "ORS: whether the session is there. It needs no pings to stay",
    access: "agent",
    reply: z.object({ status: z.literal("ok") }),
    handle: (call) => sessionOf(call).then(() => ({ status: "ok" })),
  }),
  route({
    method: "post",
    path: "/delete",
    summary: "ORS: end the session. Its episode is settled, and stays to be read",
    access: "agent",
    reply: SessionId,
    async handle({ episodes, request }) {
      const sid = sessionIdOf(request);
      await episodes.endSession(sid);
      return { sid };
    },
  }),
  route({
    method: "post",
    path: "/delete_session",
    summary: "ORS: give an id back, which changes nothing",
    access: "agent",
    reply: SessionId,
    handle: ({ request }) => ({ sid: sessionIdOf(request) }),
  }),
  ...[...listingRoutes, ...playRoutes].flatMap((bare) => [
    bare,
    { ...bare, path: `/{env_name}${bare.path}` },
  ]),
];
