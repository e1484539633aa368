import { replyReport, resetRequestId, stepGuards, withRequestId } from "./retry.ts";
import { RunClient } from "./run-client.ts";
import { path } from "./transport.ts";
import type * as Wire from "./types.ts";

/** Every route of a server. Whatever changes an episode, group or run carries a request id, so retries are safe. */
export class GymClient extends RunClient {
  health(): Promise<{ status: "healthy" }> {
    return this.getJson("/health");
  }

  whoami(): Promise<{ role: Wire.Role }> {
    return this.getJson("/whoami");
  }

  openApi(env?: string): Promise<Record<string, unknown>> {
    return this.getJson(env === undefined ? "/openapi.json" : path`/envs/${env}/openapi.json`);
  }

  async environments(): Promise<Wire.EnvironmentInfo[]> {
    return (await this.getJson<{ environments: Wire.EnvironmentInfo[] }>("/envs")).environments;
  }

  /** The models and services that the server may ask. */
  async endpoints(): Promise<Wire.EndpointInfo[]> {
    return (await this.getJson<{ endpoints: Wire.EndpointInfo[] }>("/endpoints")).endpoints;
  }

  environment(env: string): Promise<Wire.EnvironmentInfo> {
    return this.getJson(path`/envs/${env}`);
  }

  metadata(env: string): Promise<Wire.EnvironmentMetadata> {
    return this.getJson(path`/envs/${env}/metadata`);
  }

  schemas(env: string): Promise<Wire.Schemas> {
    return this.getJson(path`/envs/${env}/schema`);
  }

  /** The environment's actions, as the `tools` of a chat completion request. */
  async tools(env: string): Promise<Wire.FunctionTool[]> {
    return (await this.getJson<{ tools: Wire.FunctionTool[] }>(path`/envs/${env}/tools`)).tools;
  }

  async tasks(env: string): Promise<Wire.Task[]> {
    return (await this.getJson<{ tasks: Wire.Task[] }>(path`/envs/${env}/tasks`)).tasks;
  }

  reset<Observation = unknown>(
    env: string,
    options: Wire.ResetOptions = {},
  ): Promise<Wire.ResultOf<Observation>> {
    return this.postJson(path`/envs/${env}/reset`, { ...options, request_id: resetRequestId(options) });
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
    return this.postJson(path`/envs/${env}/step`, {
      episode_id,
      action,
      ...stepGuards(options),
      ...replyReport(options),
    });
  }

  state(env: string, episode_id: string): Promise<Wire.EpisodeState> {
    return this.getJson(path`/envs/${env}/state`, { episode_id });
  }

  grade(env: string, episode_id: string): Promise<Wire.GradeReply> {
    return this.postJson(path`/envs/${env}/grade`, { episode_id });
  }

  trajectory(episodeId: string, range?: { offset?: number; limit?: number }): Promise<Wire.Trajectory> {
    return this.getJson(path`/episodes/${episodeId}`, range);
  }

  async fork(episodeId: string, request: Wire.ForkRequest = {}): Promise<Wire.Result[]> {
    return (
      await this.postJson<{ results: Wire.Result[] }>(
        path`/episodes/${episodeId}/fork`,
        withRequestId(request),
      )
    ).results;
  }

  /** The action that a built-in policy would take now; with `tools`, as a `{message}` that calls for it. */
  async suggest(episodeId: string, policy: string, options: { tools?: boolean } = {}): Promise<unknown> {
    return (
      await this.postJson<{ action: unknown }>(path`/episodes/${episodeId}/suggest`, { policy, ...options })
    ).action;
  }

  settle(episodeId: string, request?: Wire.SettleRequest): Promise<Wire.GradeReply> {
    return this.postJson(path`/episodes/${episodeId}/settle`, request);
  }

  deleteEpisode(episodeId: string): Promise<void> {
    return this.deleteRoute(path`/episodes/${episodeId}`);
  }

  createGroup(env: string, request: Wire.GroupRequest): Promise<Wire.GroupReply> {
    return this.postJson(path`/envs/${env}/groups`, withRequestId(request));
  }

  stepGroup(
    groupId: string,
    actions: unknown[],
    options?: Wire.GroupStepOptions,
  ): Promise<Wire.GroupStepReply> {
    return this.postJson(path`/groups/${groupId}/step`, { actions, ...stepGuards(options) });
  }

  rollouts(
    env: string,
    rollouts: Wire.RolloutsRequest["rollouts"],
    options: Omit<Wire.RolloutsRequest, "rollouts"> = {},
  ): Promise<Wire.RolloutsReply> {
    return this.postJson(
      path`/envs/${env}/rollouts`,
      options.run_id ? withRequestId({ rollouts, ...options }) : { rollouts, ...options },
    );
  }

  baseline(env: string, request: Partial<Wire.BaselineRequest> = {}): Promise<Wire.BaselineReply> {
    return this.postJson(path`/envs/${env}/baseline`, request);
  }

  async banks(env: string): Promise<Wire.BankInfo[]> {
    return (await this.getJson<{ banks: Wire.BankInfo[] }>(path`/envs/${env}/banks`)).banks;
  }

  /** `name` may be `name@version`, here and below. */
  bank(env: string, name: string): Promise<Wire.BankDetails> {
    return this.getJson(path`/envs/${env}/banks/${name}`);
  }

  /** A stream that breaks goes on after the last item that it gave, in the same version of the bank. */
  async *bankItems<Item = unknown>(env: string, name: string): AsyncGenerator<Item> {
    const bank = await this.bank(env, name);
    const route = path`/envs/${env}/banks/${`${bank.name}@${bank.version}`}/items`;
    let offset = 0;
    for await (const item of this.streamLines<Item>(route, () => ({ offset }))) {
      offset += 1;
      yield item;
    }
  }

  deleteBank(env: string, name: string): Promise<void> {
    return this.deleteRoute(path`/envs/${env}/banks/${name}`);
  }

  /** Takes items, or their JSON Lines. An upload makes a version, so only one that the rate limit refused is sent again. */
  uploadBank(env: string, name: string, items: unknown[] | string | Blob): Promise<Wire.BankInfo> {
    const lines = Array.isArray(items) ? items.map((item) => `${JSON.stringify(item)}\n`).join("") : items;
    return this.putLines(path`/envs/${env}/banks/${name}`, lines);
  }

  async splits(env: string): Promise<Wire.Split[]> {
    return (await this.getJson<{ name: Wire.Split }[]>(path`/envs/${env}/${env}/splits`)).map(
      ({ name }) => name,
    );
  }

  async taskCount(env: string, list: Wire.TaskList): Promise<number> {
    return (await this.postJson<{ num_tasks: number }>(path`/envs/${env}/${env}/num_tasks`, list)).num_tasks;
  }

  /** The reset options of each listed item from `start` up to `stop`. */
  async taskRange(
    env: string,
    list: Wire.TaskList & { start?: number; stop?: number },
  ): Promise<Wire.ResetOptions[]> {
    return (await this.postJson<{ tasks: Wire.ResetOptions[] }>(path`/envs/${env}/${env}/task_range`, list))
      .tasks;
  }
}
