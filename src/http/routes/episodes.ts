import * as z from "zod";
import { LIMITS } from "../../core/limits.ts";
import { Identifier } from "../../core/reset.ts";
import {
  AnyAction,
  Deleted,
  ForkRequest,
  GradeReply,
  GroupStepReply,
  GroupStepRequest,
  Result,
  SettleRequest,
  Trajectory,
} from "../../core/wire.ts";
import { route } from "../route.ts";

const Count = z.coerce.number().int().min(0).optional();

export const episodeRoutes = [
  route({
    method: "post",
    path: "/groups/{id}/step",
    summary: "Step a group's members in one commit",
    access: "agent",
    body: GroupStepRequest,
    bodyBytes: LIMITS.batchBodyBytes,
    reply: GroupStepReply,
    forward: ({ episodes, param }, body) => episodes.stepGroup(param("id"), body),
    handle: ({ episodes, param, body }) => episodes.stepGroup(param("id"), body),
  }),
  route({
    method: "get",
    path: "/episodes/{id}",
    summary: "An episode's trajectory, as it was recorded",
    access: "agent",
    query: z.object({
      offset: Count.describe("Steps to skip"),
      limit: Count.describe("By default, all steps"),
    }),
    reply: Trajectory,
    handle: ({ episodes, param, query }) => episodes.trajectory(param("id"), query),
  }),
  route({
    method: "delete",
    path: "/episodes/{id}",
    summary: "Delete an episode; its run keeps its own copy",
    access: "agent",
    reply: Deleted,
    handle: ({ episodes, param }) => episodes.remove(param("id")).then(() => ({ deleted: true })),
  }),
  route({
    method: "post",
    path: "/episodes/{id}/fork",
    summary: "New episodes that go on from one of this one's steps",
    access: "agent",
    body: ForkRequest,
    reply: z.object({ results: z.array(Result) }),
    handle: ({ episodes, param, body }) => episodes.fork(param("id"), body),
  }),
  route({
    method: "post",
    path: "/episodes/{id}/settle",
    summary: "End an unfinished episode as if its steps had run out, and grade it",
    access: "agent",
    body: SettleRequest,
    reply: GradeReply,
    handle: ({ episodes, param, body }) => episodes.settle(param("id"), body),
  }),
  route({
    method: "post",
    path: "/episodes/{id}/suggest",
    summary: "The action that a built-in policy would take now; it takes no step",
    access: "agent",
    body: z.object({
      policy: Identifier,
      tools: z.boolean().nullish().describe("Gives it as a `{message}` with a tool call"),
    }),
    reply: z.object({ action: AnyAction }),
    handle: ({ episodes, param, body }) => episodes.suggest(param("id"), body.policy, body.tools ?? false),
  }),
];
