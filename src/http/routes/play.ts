import * as z from "zod";
import { LIMITS } from "../../core/limits.ts";
import { Identifier } from "../../core/reset.ts";
import {
  AnyReset,
  BaselineReply,
  BaselineRequest,
  EpisodeState,
  GradeReply,
  GroupReply,
  GroupRequest,
  Result,
  RolloutsReply,
  RolloutsRequest,
  StepRequest,
} from "../../core/wire.ts";
import { openSocket } from "../../protocols/upgrade.ts";
import { playBaseline } from "../../service/baseline.ts";
import { playRollouts } from "../../service/rollouts.ts";
import { route } from "../route.ts";

const OfEpisode = z.object({ episode_id: Identifier });

export const playRoutes = [
  route({
    method: "post",
    path: "/reset",
    summary: "Start an episode, or resume one",
    access: "agent",
    body: AnyReset,
    query: z.object({
      after: Identifier.optional().describe("An earlier episode, whose history this one inherits"),
    }),
    reply: Result,
    handle: async ({ episodes, env, body, query }) => (await episodes.reset(env, body, query.after)).reply,
  }),
  route({
    method: "post",
    path: "/step",
    summary: "Take one action",
    access: "agent",
    body: StepRequest,
    reply: Result,
    handle: ({ episodes, env, body }) => episodes.step(env, body.episode_id, body.action, body),
  }),
  route({
    method: "get",
    path: "/state",
    summary: "Where an episode stands, without its truth",
    access: "agent",
    query: OfEpisode,
    reply: EpisodeState,
    handle: ({ episodes, env, query }) => episodes.state(env, query.episode_id),
  }),
  ...["/grade", "/grader"].map((path) =>
    route({
      method: "post",
      path,
      summary: "An episode's score, under its own task",
      access: "agent",
      body: OfEpisode,
      reply: GradeReply,
      handle: ({ episodes, env, body }) => episodes.grade(env, body.episode_id),
    }),
  ),
  route({
    method: "get",
    path: "/ws",
    summary: "OpenEnv's WebSocket",
    access: "agent",
    query: z.object({ session_id: Identifier.optional().describe("An MCP session to share episodes with") }),
    handle: ({ gym, request, env, caller, query }) =>
      openSocket(gym, request, { env: env.id, caller, session: query.session_id }),
  }),
  route({
    method: "post",
    path: "/groups",
    summary: "Start several episodes on one item",
    access: "agent",
    body: GroupRequest,
    bodyBytes: LIMITS.batchBodyBytes,
    reply: GroupReply,
    handle: async ({ episodes, env, body }) => (await episodes.createGroup(env, body)).reply,
  }),
  route({
    method: "post",
    path: "/rollouts",
    summary: "Score whole action sequences",
    access: "agent",
    body: RolloutsRequest,
    bodyBytes: LIMITS.batchBodyBytes,
    reply: RolloutsReply,
    handle: async ({ gym, env, body, caller }) => playRollouts(gym, env, body, caller),
  }),
  route({
    method: "post",
    path: "/baseline",
    summary: "Play a built-in policy on each task",
    access: "agent",
    body: BaselineRequest,
    reply: BaselineReply,
    handle: ({ gym, env, body, caller }) => playBaseline(gym, env, body, caller),
  }),
];
