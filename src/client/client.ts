import { GymClientError } from "./errors.ts";
import { newRequestId, replyReport, resetRequestId, resuming, retrying, stepGuards } from "./retry.ts";
import { GymSession } from "./session.ts";
import { type OpenSocket, openStandardSocket } from "./socket-link.ts";
import {
  type Method,
  path,
  type Query,
  type Sending,
  Transport,
  type TransportOptions,
} from "./transport.ts";
import type * as Wire from "./types.ts";

export interface ClientOptions extends TransportOptions {
  openSocket?: OpenSocket;
}

function keyed<Body extends { request_id?: string | null }>(body: Body): Body {
  return { ...body, request_id: body.request_id ?? newRequestId() };
}

/** Every route of a server. Whatever changes an episode, group or run carries a request id, so retries are safe. */
export class GymClient {
  readonly url: string;
  readonly #options: ClientOptions;
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#options = options;
    this.#transport = new Transport(options);
    this.url = this.#transport.url;
  }

  /** Any route, such as an environment's own. It is retried like the rest, unless `once` is set. */
  request<T = unknown>(method: Method, route: string, sending?: Sending): Promise<T> {
    return this.#transport.json(method, route, sending);
  }

  #get<T>(route: string, query?: Query): Promise<T> {
    return this.request("GET", route, { query });
  }

  #post<T>(route: string, body: unknown = {}): Promise<T> {
    return this.request("POST", route, { body });
  }

  #delete(route: string): Promise<void> {
    return retrying(async (tries) => {
      await this.request("DELETE", route, { once: true }).catch((error: unknown) => {
        // The try whose answer was lost may have done the work.
        if (!(tries > 0 && error instanceof GymClientError && error.code === "not_found")) throw error;
      });
    }, this.#options);
  }

  /** A WebSocket to an environment, opened at its first call. */
  session<Observation = unknown>(env: string): GymSession<Observation> {
    return new GymSession({
      openSocket: openStandardSocket,
      ...this.#options,
      url: this.url.replace("http", "ws") + path`/envs/${env}/ws`,
      headers: this.#transport.headers,
      explain: async () => {
        await this.request("GET", "/whoami", { once: true });
        await this.request("GET", path`/envs/${env}`, { once: true });
      },
    });
  }

  health(): Promise<{ status: "healthy" }> {
    return this.#get("/health");
  }

  whoami(): Promise<{ role: Wire.Role }> {
    return this.#get("/whoami");
  }

  openApi(env?: string): Promise<Record<string, unknown>> {
    return this.#get(env === undefined ? "/openapi.json" : path`/envs/${env}/openapi.json`);
  }

  async environments(): Promise<Wire.EnvironmentInfo[]> {
    return (await this.#get<{ environments: Wire.EnvironmentInfo[] }>("/envs")).environments;
  }

  /** The models and services that the server may ask. */
  async endpoints(): Promise<Wire.EndpointInfo[]> {
    return (await this.#get<{ endpoints: Wire.EndpointInfo[] }>("/endpoints")).endpoints;
  }

  environment(env: string): Promise<Wire.EnvironmentInfo> {
    return this.#get(path`/envs/${env}`);
  }

  metadata(env: string): Promise<Wire.EnvironmentMetadata> {
    return this.#get(path`/envs/${env}/metadata`);
  }

  schemas(env: string): Promise<Wire.Schemas> {
    return this.#get(path`/envs/${env}/schema`);
  }

  /** The environment's actions, as the `tools` of a chat completion request. */
  async tools(env: string): Promise<Wire.FunctionTool[]> {
    return (await this.#get<{ tools: Wire.FunctionTool[] }>(path`/envs/${env}/tools`)).tools;
  }

  async tasks(env: string): Promise<Wire.Task[]> {
    return (await this.#get<{ tasks: Wire.Task[] }>(path`/envs/${env}/tasks`)).tasks;
  }

  reset<Observation = unknown>(
    env: string,
    options: Wire.ResetOptions = {},
  ): Promise<Wire.ResultOf<Observation>> {
    return this.#post(path`/envs/${env}/reset`, { ...options, request_id: resetRequestId(options) });
  }

  /** The episode's last result. */
  resume<Observation = unknown>(env: string, episode_id: string): Promise<Wire.ResultOf<Observation>> {
    return this.reset(env, { episode_id, resume: true });
  }

  step<Observation = unknown>(
    env: string,
    episode_id: string,
    action: unknown,
    options?: Wire.ReportedStepOptions,
  ): Promise<Wire.ResultOf<Observation>> {
    return this.#post(path`/envs/${env}/step`, {
      episode_id,
      action,
      ...stepGuards(options),
      ...replyReport(options),
    });
  }

  state(env: string, episode_id: string): Promise<Wire.EpisodeState> {
    return this.#get(path`/envs/${env}/state`, { episode_id });
  }

  grade(env: string, episode_id: string): Promise<Wire.GradeReply> {
    return this.#post(path`/envs/${env}/grade`, { episode_id });
  }

  trajectory(episodeId: string, range?: { offset?: number; limit?: number }): Promise<Wire.Trajectory> {
    return this.#get(path`/episodes/${episodeId}`, range);
  }

  async fork(episodeId: string, request: Wire.ForkRequest = {}): Promise<Wire.Result[]> {
    return (await this.#post<{ results: Wire.Result[] }>(path`/episodes/${episodeId}/fork`, keyed(request)))
      .results;
  }

  /** The action that a built-in policy would take now; with `tools`, as a `{message}` that calls for it. */
  async suggest(episodeId: string, policy: string, options: { tools?: boolean } = {}): Promise<unknown> {
    return (
      await this.#post<{ action: unknown }>(path`/episodes/${episodeId}/suggest`, { policy, ...options })
    ).action;
  }

  settle(episodeId: string, request?: Wire.SettleRequest): Promise<Wire.GradeReply> {
    return this.#post(path`/episodes/${episodeId}/settle`, request);
  }

  deleteEpisode(episodeId: string): Promise<void> {
    return this.#delete(path`/episodes/${episodeId}`);
  }

  createGroup(env: string, request: Wire.GroupRequest): Promise<Wire.GroupReply> {
    return this.#post(path`/envs/${env}/groups`, keyed(request));
  }

  stepGroup(
    groupId: string,
    actions: unknown[],
    options?: Wire.GroupStepOptions,
  ): Promise<Wire.GroupStepReply> {
    return this.#post(path`/groups/${groupId}/step`, { actions, ...stepGuards(options) });
  }

  rollouts(
    env: string,
    rollouts: Wire.RolloutsRequest["rollouts"],
    options: Omit<Wire.RolloutsRequest, "rollouts"> = {},
  ): Promise<Wire.RolloutsReply> {
    return this.#post(
      path`/envs/${env}/rollouts`,
      options.run_id ? keyed({ rollouts, ...options }) : { rollouts, ...options },
    );
  }

  baseline(env: string, request: Partial<Wire.BaselineRequest> = {}): Promise<Wire.BaselineReply> {
    return this.#post(path`/envs/${env}/baseline`, request);
  }

  createRun(request: Wire.RunRequest): Promise<Wire.RunSummary> {
    return this.#post("/runs", keyed(request));
  }

  runs(query?: { env?: string; cursor?: number; limit?: number }): Promise<Wire.RunPage> {
    return this.#get("/runs", query);
  }

  run(runId: string): Promise<Wire.RunSummary> {
    return this.#get(path`/runs/${runId}`);
  }

  closeRun(runId: string): Promise<Wire.RunSummary> {
    return this.#post(path`/runs/${runId}/close`);
  }

  /** The new run, at once. The server fills it, and it has ended when its `pending` is 0. */
  regrade(runId: string, request: Wire.RegradeRequest = {}): Promise<Wire.RunSummary> {
    return this.#post(path`/runs/${runId}/regrade`, keyed(request));
  }

  deleteRun(runId: string): Promise<void> {
    return this.#delete(path`/runs/${runId}`);
  }

  runEpisodes(runId: string, query?: Wire.EpisodeFilter & { limit?: number }): Promise<Wire.EpisodePage> {
    return this.#get(path`/runs/${runId}/episodes`, query);
  }

  /** The episodes that have begun and not ended. */
  pendingEpisodes(
    runId: string,
    query?: Pick<Wire.EpisodeFilter, "tag" | "task_id" | "level" | "order" | "cursor"> & { limit?: number },
  ): Promise<Wire.EpisodePage<Wire.PendingRunEpisode>> {
    return this.#get(path`/runs/${runId}/episodes`, { ...query, status: "pending" });
  }

  runEpisode(runId: string, number: number): Promise<Wire.ArchivedEpisode> {
    return this.#get(path`/runs/${runId}/episodes/${number}`);
  }

  /** A run's ended episodes, whole. A stream that breaks goes on after the last episode that it gave. */
  async *exportRun(runId: string, filter: Wire.EpisodeFilter = {}): AsyncGenerator<Wire.ArchivedEpisode> {
    let { cursor } = filter;
    const route = path`/runs/${runId}/export`;
    const rest = (): AsyncGenerator<Wire.ArchivedEpisode> =>
      this.#transport.lines(route, { ...filter, cursor });
    for await (const episode of resuming(rest, this.#options)) {
      cursor = episode.number;
      yield episode;
    }
  }

  /** How run `b` differs from run `a`, paired by item. */
  compare(a: string, b: string): Promise<Wire.Comparison> {
    return this.#get("/compare", { a, b });
  }

  /** The server plays it by itself, and this returns at once. */
  createEvaluation(request: Wire.EvaluationRequest): Promise<Wire.Evaluation> {
    return this.#post("/evaluations", keyed(request));
  }

  evaluations(query?: { cursor?: number; limit?: number }): Promise<Wire.EvaluationPage> {
    return this.#get("/evaluations", query);
  }

  evaluation(evaluationId: string): Promise<Wire.Evaluation> {
    return this.#get(path`/evaluations/${evaluationId}`);
  }

  pauseEvaluation(evaluationId: string): Promise<Wire.Evaluation> {
    return this.#post(path`/evaluations/${evaluationId}/pause`);
  }

  resumeEvaluation(evaluationId: string, request: Wire.ResumeRequest = {}): Promise<Wire.Evaluation> {
    return this.#post(path`/evaluations/${evaluationId}/resume`, request);
  }

  cancelEvaluation(evaluationId: string): Promise<Wire.Evaluation> {
    return this.#post(path`/evaluations/${evaluationId}/cancel`);
  }

  /** Deletes its runs too. */
  deleteEvaluation(evaluationId: string): Promise<void> {
    return this.#delete(path`/evaluations/${evaluationId}`);
  }

  leaderboard(env?: string): Promise<Wire.Leaderboard> {
    return this.#get("/leaderboard", { env });
  }

  async banks(env: string): Promise<Wire.BankInfo[]> {
    return (await this.#get<{ banks: Wire.BankInfo[] }>(path`/envs/${env}/banks`)).banks;
  }

  /** `name` may be `name@version`, here and below. */
  bank(env: string, name: string): Promise<Wire.BankDetails> {
    return this.#get(path`/envs/${env}/banks/${name}`);
  }

  /** A stream that breaks goes on after the last item that it gave, in the same version of the bank. */
  async *bankItems<Item = unknown>(env: string, name: string): AsyncGenerator<Item> {
    const bank = await this.bank(env, name);
    const route = path`/envs/${env}/banks/${`${bank.name}@${bank.version}`}/items`;
    let offset = 0;
    for await (const item of resuming(() => this.#transport.lines<Item>(route, { offset }), this.#options)) {
      offset += 1;
      yield item;
    }
  }

  deleteBank(env: string, name: string): Promise<void> {
    return this.#delete(path`/envs/${env}/banks/${name}`);
  }

  /** Takes items, or their JSON Lines. An upload makes a version, so only one that the rate limit refused is sent again. */
  uploadBank(env: string, name: string, items: unknown[] | string | Blob): Promise<Wire.BankInfo> {
    const lines = Array.isArray(items) ? items.map((item) => `${JSON.stringify(item)}\n`).join("") : items;
    const upload = (): Promise<Wire.BankInfo> =>
      this.request("PUT", path`/envs/${env}/banks/${name}`, { lines, once: true });
    return retrying(upload, this.#options, ({ status }) => status === 429);
  }

  async splits(env: string): Promise<Wire.Split[]> {
    return (await this.#get<{ name: Wire.Split }[]>(path`/envs/${env}/${env}/splits`)).map(
      ({ name }) => name,
    );
  }

  async taskCount(env: string, list: Wire.TaskList): Promise<number> {
    return (await this.#post<{ num_tasks: number }>(path`/envs/${env}/${env}/num_tasks`, list)).num_tasks;
  }

  /** The reset options of each listed item from `start` up to `stop`. */
  async taskRange(
    env: string,
    list: Wire.TaskList & { start?: number; stop?: number },
  ): Promise<Wire.ResetOptions[]> {
    return (await this.#post<{ tasks: Wire.ResetOptions[] }>(path`/envs/${env}/${env}/task_range`, list))
      .tasks;
  }
}
