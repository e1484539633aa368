import type { Environment } from "../core/environment.ts";
import { GymError, invalid, locating } from "../core/errors.ts";
import { digest } from "../core/json.ts";
import { readReset } from "../core/reset.ts";
import { storedReport } from "../core/usage.ts";
import type {
  ForkRequest,
  GroupRequest,
  GroupStepRequest,
  ReplyReport,
  SettleRequest,
  StepGuards,
} from "../core/wire.ts";
import type { Caller, Gym } from "../objects/bindings.ts";
import type { HostApi } from "../objects/host/api.ts";
import { addressOf, looksGenerated, type Target, unknownEpisode, unknownGroup } from "../objects/host/ids.ts";
import type { LocalHost } from "../objects/host/object.ts";
import type { StepRange } from "../objects/host/replies.ts";
import { unknownSession } from "../objects/host/sessions.ts";
import type { StartRequest } from "../objects/host/start.ts";
import type { Started } from "../objects/host/starting.ts";
import { existingHostStub, hostStub } from "../objects/host/stub.ts";
import type { ReplyText } from "../objects/long-text.ts";
import { objectId, type Remote } from "../objects/rpc.ts";
import { hostIdInRun, newHostId } from "./hosts.ts";

type Host = Remote<HostApi>;

/** An episode or group, and the host that has it. */
export interface Located {
  host: Host;
  target: Target;
}

/** What one caller can do with episodes, over any protocol. It finds the host and calls it. Replies are JSON text. */
export class Episodes {
  readonly #gym: Gym;
  readonly #caller: Caller;
  readonly #localHost: LocalHost | undefined;

  constructor(gym: Gym, caller: Caller, localHost?: LocalHost) {
    this.#gym = gym;
    this.#caller = caller;
    this.#localHost = localHost;
  }

  #claimedId(...parts: string[]): DurableObjectId {
    return this.#gym.bindings.HOSTS.idFromName(digest([this.#caller.owner, ...parts]));
  }

  #claimedHost(...parts: string[]): Host {
    return hostStub(this.#gym.bindings, this.#claimedId(...parts));
  }

  /** With `env`, the episode must belong to that environment. */
  locate(id: string, env?: string): Located {
    const { host: hex, cohort, member } = addressOf(id);
    const target: Target = { id, cohort, member, caller: this.#caller, env };
    if (hex === undefined)
      return { host: existingHostStub(this.#gym.bindings, this.#claimedId("name", id)), target };
    if (hex === this.#localHost?.id) return { host: this.#localHost.episodes, target };
    const hostId = objectId(this.#gym.bindings.HOSTS, hex);
    if (!hostId) throw id.startsWith("grp_") ? unknownGroup() : unknownEpisode();
    return { host: hostStub(this.#gym.bindings, hostId), target };
  }

  #hostForNew({ reset, size }: StartRequest): Host {
    if (this.#localHost) return this.#localHost.episodes;
    const gym = this.#gym;
    return hostStub(
      gym.bindings,
      reset.run_id === undefined ? newHostId(gym) : hostIdInRun(gym, reset.run_id, size ?? 1),
    );
  }

  /** A keyed reset in a run. Undefined if that run leaves retries to claimed hosts. */
  async #startOnce(asked: StartRequest, key: string): Promise<Started | undefined> {
    const host = this.#hostForNew(asked);
    for (let missing: string | undefined; ; ) {
      const claiming = { ...asked, claim: { key, missing } };
      const outcome = await host.createOnce(claiming);
      if (!("earlier" in outcome)) return outcome;
      if (outcome.earlier === null) return undefined;
      const earlier = this.locate(outcome.earlier);
      const started = await earlier.host.recall(earlier.target.cohort, claiming);
      if (started) return started;
      missing = outcome.earlier;
    }
  }

  /** Each `route` has request ids of its own. */
  async #start(route: string, asked: StartRequest): Promise<Started> {
    const { request, reset } = asked;
    if (!request) return this.#hostForNew(asked).create(asked);
    const inRun =
      reset.run_id &&
      (await this.#startOnce(asked, digest([this.#caller.owner, route, request.id, reset.run_id])));
    return inRun || this.#claimedHost(route, request.id).create(asked);
  }

  async #historyAfter(id: string, env: string): Promise<unknown> {
    try {
      const { host, target } = this.locate(id, env);
      return await host.historyAfter(target);
    } catch (error) {
      if (error instanceof GymError && error.code === "not_found") return undefined;
      throw error;
    }
  }

  /** `previous` is the episode before it, such as the same socket's, whose history it inherits. */
  async reset(env: Environment, body: unknown, previous?: string): Promise<Started<string>> {
    const reset = readReset(env, body);
    const { episode_id: name, request_id: id } = reset;
    if (reset.resume) {
      if (name === undefined)
        throw invalid(["episode_id"], "resume needs the episode_id to go on with", "missing");
      const { host, target } = this.locate(name, env.id);
      return { id: name, reply: await host.latest(target) };
    }
    if (name !== undefined && looksGenerated(name)) {
      throw invalid(
        ["episode_id"],
        "A name cannot look like a generated id; to go on with one, add resume: true",
      );
    }
    const history =
      env.history && previous !== undefined && !reset.run_id
        ? await this.#historyAfter(previous, env.id)
        : undefined;
    const request = id === undefined ? undefined : { id, digest: digest([env.id, reset]) };
    const asked = { env: env.id, reset, caller: this.#caller, request, history };
    const started =
      name === undefined
        ? this.#start(`${env.id}/reset`, asked)
        : this.#claimedHost("name", name).create(asked);
    return started as Promise<Started<string>>;
  }

  /** The host that an ORS session's id claims, as a request id does. Only a new session may make it. */
  orsHost(sessionId: string, isNew = false): Host {
    const { bindings } = this.#gym;
    const id = this.#claimedId("session", sessionId);
    return isNew ? hostStub(bindings, id) : existingHostStub(bindings, id, unknownSession);
  }

  createGroup(env: Environment, { size, reset: options, request_id }: GroupRequest): Promise<Started> {
    const reset = locating(["reset"], () => readReset(env, options ?? {}));
    for (const key of ["episode_id", "resume"] as const) {
      if (reset[key]) throw invalid(["reset", key], "It applies to a single episode, not to a group");
    }
    const id = request_id ?? reset.request_id;
    const request = id === undefined ? undefined : { id, digest: digest([size, reset]) };
    return this.#start(`${env.id}/groups`, { env: env.id, reset, caller: this.#caller, size, request });
  }

  stepGroup(id: string, request: GroupStepRequest | ReadableStream<Uint8Array>): Promise<ReplyText> {
    if (!looksGenerated(id)) throw unknownGroup();
    const { host, target } = this.locate(id);
    return request instanceof ReadableStream
      ? host.stepGroupFromBody(target, request)
      : host.stepGroup(target, request);
  }

  step(env: Environment, id: string, action: unknown, options: StepGuards & ReplyReport): Promise<string> {
    const { host, target } = this.locate(id, env.id);
    const { request_id, at_step, usage, finish_reason } = options;
    const report = usage || finish_reason ? storedReport(options, this.#caller.role === "agent") : undefined;
    return host.step(target, action, request_id ?? undefined, at_step ?? undefined, report);
  }

  state(env: Environment, id: string): Promise<string> {
    const { host, target } = this.locate(id, env.id);
    return host.state(target);
  }

  grade(env: Environment, id: string): Promise<string> {
    const { host, target } = this.locate(id, env.id);
    return host.grade(target);
  }

  trajectory(id: string, range: StepRange = {}): Promise<string> {
    const { host, target } = this.locate(id);
    return host.trajectory(target, range);
  }

  fork(id: string, request: ForkRequest): Promise<ReplyText> {
    const { host, target } = this.locate(id);
    return host.fork(target, request);
  }

  suggest(id: string, policy: string, asCall: boolean): Promise<string> {
    const { host, target } = this.locate(id);
    return host.suggest(target, policy, asCall);
  }

  settle(id: string, request: SettleRequest = {}): Promise<string> {
    const { host, target } = this.locate(id);
    return host.settle(target, request);
  }

  remove(id: string): Promise<void> {
    const { host, target } = this.locate(id);
    return host.remove(target);
  }
}
