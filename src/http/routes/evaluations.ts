import * as z from "zod";
import { Evaluation, EvaluationPage, EvaluationRequest, ResumeRequest } from "../../core/wire/evaluations.ts";
import { Deleted } from "../../core/wire.ts";
import { withRuns } from "../../objects/evaluation/report.ts";
import { evaluationStub } from "../../objects/evaluation/stub.ts";
import { EpisodeFilter } from "../../objects/run/episode-filter.ts";
import { createEvaluation, listEvaluations } from "../../service/evaluations.ts";
import { route } from "../route.ts";
import { pageSize } from "./runs.ts";

export const evaluationRoutes = [
  route({
    method: "post",
    path: "/evaluations",
    summary: "Have the server play a model or a policy through a suite",
    access: "admin",
    body: EvaluationRequest,
    reply: Evaluation,
    handle: ({ gym, body, caller }) => createEvaluation(gym, body, caller),
  }),
  route({
    method: "get",
    path: "/evaluations",
    summary: "The evaluations, newest first",
    access: "admin",
    query: z.object({ cursor: EpisodeFilter.shape.cursor, limit: pageSize(20, 100) }),
    reply: EvaluationPage,
    handle: ({ gym, query }) => listEvaluations(gym, query),
  }),
  route({
    method: "get",
    path: "/evaluations/{id}",
    summary: "An evaluation's status, cost and runs",
    access: "admin",
    reply: Evaluation,
    handle: async ({ gym: { bindings }, param }) =>
      withRuns(bindings, await evaluationStub(bindings, param("id")).report()),
  }),
  route({
    method: "post",
    path: "/evaluations/{id}/pause",
    summary: "Ask the model nothing more for now. It is paused once the calls in flight have returned",
    access: "admin",
    reply: Evaluation,
    handle: async ({ gym: { bindings }, param }) =>
      withRuns(bindings, await evaluationStub(bindings, param("id")).pause()),
  }),
  route({
    method: "post",
    path: "/evaluations/{id}/resume",
    summary: "Go on with a paused evaluation, or change a running one's budget or concurrency",
    access: "admin",
    body: ResumeRequest,
    reply: Evaluation,
    handle: async ({ gym: { bindings }, param, body }) =>
      withRuns(bindings, await evaluationStub(bindings, param("id")).resume(body)),
  }),
  route({
    method: "post",
    path: "/evaluations/{id}/cancel",
    summary: "Stop an evaluation for good, and close its runs",
    access: "admin",
    reply: Evaluation,
    handle: async ({ gym: { bindings }, param }) =>
      withRuns(bindings, await evaluationStub(bindings, param("id")).cancel()),
  }),
  route({
    method: "delete",
    path: "/evaluations/{id}",
    summary: "Stop an evaluation, and delete it with its runs",
    access: "admin",
    reply: Deleted,
    handle: ({ gym, param }) =>
      evaluationStub(gym.bindings, param("id"))
        .remove()
        .then(() => ({ deleted: true })),
  }),
];
