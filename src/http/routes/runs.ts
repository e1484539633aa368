import * as z from "zod";
import { validate } from "../../core/errors.ts";
import { Comparison } from "../../core/wire/comparison.ts";
import {
  Leaderboard,
  PendingRunEpisode,
  RegradeRequest,
  RunEpisode,
  RunRequest,
  RunSummary,
} from "../../core/wire/runs.ts";
import { Deleted, Trajectory } from "../../core/wire.ts";
import { catalogueStub } from "../../objects/catalogue/stub.ts";
import { EpisodeFilter } from "../../objects/run/episode-filter.ts";
import { runStub } from "../../objects/run/stub.ts";
import { compareRuns } from "../../service/compare.ts";
import { closeRun, createRun, listRuns, regradeRun } from "../../service/runs.ts";
import { JSON_LINES, route } from "../route.ts";
import { streamLines } from "../stream-lines.ts";

const NextCursor = z.int().nullable();
const OfEnvironment = z.object({ env: z.string().optional() });

export function pageSize(usual: number, most: number): z.ZodType<number> {
  return z.coerce.number().int().min(1).max(most).default(usual);
}

export const runRoutes = [
  route({
    method: "post",
    path: "/runs",
    summary: "Make a run",
    access: "admin",
    body: RunRequest,
    reply: RunSummary,
    handle: ({ gym, body, caller }) => createRun(gym, body, caller),
  }),
  route({
    method: "get",
    path: "/runs",
    summary: "The runs, newest first",
    access: "admin",
    query: OfEnvironment.extend({ cursor: EpisodeFilter.shape.cursor, limit: pageSize(20, 100) }),
    reply: z.object({ runs: z.array(RunSummary), next_cursor: NextCursor }),
    handle: ({ gym, query }) => listRuns(gym, query),
  }),
  route({
    method: "get",
    path: "/runs/{id}",
    summary: "A run's figures",
    access: "agent",
    reply: RunSummary,
    handle: ({ gym, param }) => runStub(gym.bindings, param("id")).summary(),
  }),
  route({
    method: "delete",
    path: "/runs/{id}",
    summary: "Delete a run and its copies of its episodes",
    access: "admin",
    reply: Deleted,
    handle: ({ gym, param }) =>
      runStub(gym.bindings, param("id"))
        .remove()
        .then(() => ({ deleted: true })),
  }),
  route({
    method: "post",
    path: "/runs/{id}/close",
    summary: "Take no more episodes, and settle the unfinished ones",
    access: "admin",
    reply: RunSummary,
    handle: ({ gym, param }) => closeRun(gym, param("id")),
  }),
  route({
    method: "post",
    path: "/runs/{id}/regrade",
    summary: "Make a new run from this one's replies, under today's graders or another judge",
    access: "admin",
    body: RegradeRequest,
    reply: RunSummary,
    handle: ({ gym, param, body, caller }) => regradeRun(gym, param("id"), body, caller),
  }),
  route({
    method: "get",
    path: "/runs/{id}/episodes",
    summary: "A page of a run's ended episodes or, with `status=pending`, its unfinished ones",
    access: "admin",
    query: EpisodeFilter.extend({ limit: pageSize(100, 1000) }),
    reply: z.object({ episodes: z.array(z.union([RunEpisode, PendingRunEpisode])), next_cursor: NextCursor }),
    handle: ({ gym, param, query }) => runStub(gym.bindings, param("id")).episodes(query, query.limit),
  }),
  route({
    method: "get",
    path: "/runs/{id}/episodes/{number}",
    summary: "The run's own copy of one episode, which does not expire",
    access: "admin",
    reply: RunEpisode.extend(Trajectory.partial().shape),
    handle: ({ gym, param }) =>
      runStub(gym.bindings, param("id")).episode(
        validate(z.int().min(0), Number(param("number")), ["number"]),
      ),
  }),
  route({
    method: "get",
    path: "/runs/{id}/export",
    summary: "A run's ended episodes, whole, as JSON Lines",
    access: "admin",
    query: EpisodeFilter,
    reply: JSON_LINES,
    handle: ({ gym, param, query }) => {
      const run = runStub(gym.bindings, param("id"));
      return streamLines((cursor) => run.exportPage({ ...query, cursor: cursor ?? query.cursor }));
    },
  }),
  route({
    method: "get",
    path: "/compare",
    summary: "How run b differs from run a, paired by item",
    // It names items, and even its count of pairs would tell whether a sealed run holds a guessed one.
    access: "admin",
    inConsole: true,
    query: z.object({ a: z.string().describe("The baseline's run id"), b: z.string() }),
    reply: Comparison,
    handle: ({ gym, query }) => compareRuns(gym, query),
  }),
  route({
    method: "get",
    path: "/leaderboard",
    summary: "Complete sealed runs, ranked against those with equal settings",
    access: "agent",
    query: OfEnvironment,
    reply: Leaderboard,
    handle: ({ gym, query }) => catalogueStub(gym.bindings).leaderboard(query.env),
  }),
];
