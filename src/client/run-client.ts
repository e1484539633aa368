import { BaseClient } from "./base-client.ts";
import { withRequestId } from "./retry.ts";
import { path } from "./transport.ts";
import type * as Wire from "./types.ts";

/** The routes of runs, evaluations and the leaderboard. */
export class RunClient extends BaseClient {
  createRun(request: Wire.RunRequest): Promise<Wire.RunSummary> {
    return this.postJson("/runs", withRequestId(request));
  }

  runs(query?: { env?: string; cursor?: number; limit?: number }): Promise<Wire.RunPage> {
    return this.getJson("/runs", query);
  }

  run(runId: string): Promise<Wire.RunSummary> {
    return this.getJson(path`/runs/${runId}`);
  }

  closeRun(runId: string): Promise<Wire.RunSummary> {
    return this.postJson(path`/runs/${runId}/close`);
  }

  /** The new run, at once. The server fills it, and it has ended when its `pending` is 0. */
  regrade(runId: string, request: Wire.RegradeRequest = {}): Promise<Wire.RunSummary> {
    return this.postJson(path`/runs/${runId}/regrade`, withRequestId(request));
  }

  deleteRun(runId: string): Promise<void> {
    return this.deleteRoute(path`/runs/${runId}`);
  }

  runEpisodes(runId: string, query?: Wire.EpisodeFilter & { limit?: number }): Promise<Wire.EpisodePage> {
    return this.getJson(path`/runs/${runId}/episodes`, query);
  }

  /** The episodes that have begun and not ended. */
  pendingEpisodes(
    runId: string,
    query?: Pick<Wire.EpisodeFilter, "tag" | "task_id" | "level" | "order" | "cursor"> & { limit?: number },
  ): Promise<Wire.EpisodePage<Wire.PendingRunEpisode>> {
    return this.getJson(path`/runs/${runId}/episodes`, { ...query, status: "pending" });
  }

  runEpisode(runId: string, number: number): Promise<Wire.ArchivedEpisode> {
    return this.getJson(path`/runs/${runId}/episodes/${number}`);
  }

  /** A run's ended episodes, whole. A stream that breaks goes on after the last episode that it gave. */
  async *exportRun(runId: string, filter: Wire.EpisodeFilter = {}): AsyncGenerator<Wire.ArchivedEpisode> {
    let { cursor } = filter;
    const route = path`/runs/${runId}/export`;
    for await (const episode of this.streamLines<Wire.ArchivedEpisode>(route, () => ({
      ...filter,
      cursor,
    }))) {
      cursor = episode.number;
      yield episode;
    }
  }

  /** How run `b` differs from run `a`, paired by item. */
  compare(a: string, b: string): Promise<Wire.Comparison> {
    return this.getJson("/compare", { a, b });
  }

  /** The server plays it by itself, and this returns at once. */
  createEvaluation(request: Wire.EvaluationRequest): Promise<Wire.Evaluation> {
    return this.postJson("/evaluations", withRequestId(request));
  }

  evaluations(query?: { cursor?: number; limit?: number }): Promise<Wire.EvaluationPage> {
    return this.getJson("/evaluations", query);
  }

  evaluation(evaluationId: string): Promise<Wire.Evaluation> {
    return this.getJson(path`/evaluations/${evaluationId}`);
  }

  pauseEvaluation(evaluationId: string): Promise<Wire.Evaluation> {
    return this.postJson(path`/evaluations/${evaluationId}/pause`);
  }

  resumeEvaluation(evaluationId: string, request: Wire.ResumeRequest = {}): Promise<Wire.Evaluation> {
    return this.postJson(path`/evaluations/${evaluationId}/resume`, request);
  }

  cancelEvaluation(evaluationId: string): Promise<Wire.Evaluation> {
    return this.postJson(path`/evaluations/${evaluationId}/cancel`);
  }

  /** Deletes its runs too. */
  deleteEvaluation(evaluationId: string): Promise<void> {
    return this.deleteRoute(path`/evaluations/${evaluationId}`);
  }

  leaderboard(env?: string): Promise<Wire.Leaderboard> {
    return this.getJson("/leaderboard", { env });
  }
}
