import type { Environment } from "../../core/environment.ts";
import { GymError, invalid, validate } from "../../core/errors.ts";
import { digest, type JsonObject } from "../../core/json.ts";
import { Identifier, readReset, takesChat } from "../../core/reset.ts";
import type { Caller, Gym } from "../../objects/bindings.ts";
import { anotherTask, type OrsSessionState, type WaitingTask } from "../../objects/host/ors-session.ts";
import { reusedRequestId } from "../../objects/request-ids.ts";
import { Episodes } from "../../service/episodes.ts";
import { taskAt, taskList } from "../../service/task-lists.ts";
import { OrsEpisode } from "./episode.ts";
import { newTaskId, taskStream } from "./events.ts";

/** The clients ask for an id before every listing too, so nothing is stored until it is given a task. */
export function newSessionId(): Response {
  return taskStream(newTaskId(), async () => ({}));
}

/** The session of the Open Reward Standard that a request names. It holds one episode. */
export class OrsSession {
  readonly id: string;
  readonly #gym: Gym;
  readonly #caller: Caller;
  readonly #episodes: Episodes;

  constructor({ gym, caller, request }: { gym: Gym; caller: Caller; request: Request }) {
    const id = request.headers.get("x-session-id");
    if (!id)
      throw new GymError("unreadable", "Send the id that /create_session gave, as the header X-Session-ID");
    this.id = validate(Identifier, id, ["X-Session-ID"]);
    this.#gym = gym;
    this.#caller = caller;
    this.#episodes = new Episodes(gym, caller);
  }

  /** Gives the episode's id. The same task may be sent again. */
  async start(env: Environment, task: JsonObject): Promise<string> {
    for (const key of ["episode_id", "resume", "request_id"]) {
      if (task[key]) throw invalid(["task_spec", key], "The session's id names its episode; leave this out");
    }
    const reset = readReset(env, takesChat(env) ? { ...task, chat: true } : task);
    const request = { id: this.id, digest: digest([env.id, reset]) };
    try {
      const host = this.#episodes.orsHost(this.id, true);
      return (await host.create({ env: env.id, reset, caller: this.#caller, request })).id;
    } catch (error) {
      throw error instanceof GymError && error.message === reusedRequestId().message ? anotherTask() : error;
    }
  }

  /** With no environment, the task waits for one, and there is no episode yet. */
  async startListed(
    env: Environment | undefined,
    { split, index }: WaitingTask,
  ): Promise<string | undefined> {
    if (env) {
      const tasks = await taskList({ gym: this.#gym, caller: this.#caller, env }, { split });
      return this.start(env, taskAt(tasks, index));
    }
    await this.#episodes.orsHost(this.id, true).keepOrsTask({ split, index });
    return undefined;
  }

  state(): Promise<OrsSessionState> {
    return this.#episodes.orsHost(this.id).orsSession();
  }

  /** `named` is the environment that the request names, if any. */
  async episode(named: Environment | undefined): Promise<OrsEpisode> {
    const state = await this.state();
    if ("waiting" in state) {
      if (!named) throw new GymError("not_found", "This session has no environment yet; name it in the path");
      await this.startListed(named, state.waiting);
      return this.episode(named);
    }
    if (named && named.id !== state.env)
      throw new GymError("not_found", `This session belongs to the environment ${state.env}`);
    return new OrsEpisode(this.#gym, this.#caller, state);
  }

  /** Ending an unknown session is no error. */
  async end(): Promise<void> {
    try {
      await this.#episodes.orsHost(this.id).endOrsSession();
    } catch (error) {
      if (!(error instanceof GymError && error.code === "not_found")) throw error;
    }
  }
}
