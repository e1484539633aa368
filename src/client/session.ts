import {
  newRequestId,
  type RetryOptions,
  replyReport,
  resetRequestId,
  retrying,
  stepGuards,
} from "./retry.ts";
import { type LinkOptions, SocketLink } from "./socket-link.ts";
import type * as Wire from "./types.ts";

type SessionOptions = LinkOptions & RetryOptions;

/**
 * One episode after another over a WebSocket. Calls take effect in the order in which they were made.
 * When the socket breaks, the session opens another, attaches its episode and sends the same frame again.
 */
export class GymSession<Observation = unknown> {
  readonly #options: SessionOptions;
  readonly #closing = new AbortController();
  readonly #onAbort = (): void => this.close();
  #link: SocketLink | undefined;
  /** The episode that the present socket is known to have. */
  #attached: string | undefined;
  #episodeId: string | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(options: SessionOptions) {
    this.#options = options;
    if (options.signal?.aborted) this.close();
    else options.signal?.addEventListener("abort", this.#onAbort);
  }

  get episodeId(): string | undefined {
    return this.#episodeId;
  }

  #liveLink(): SocketLink {
    if (!this.#link || this.#link.isBroken) {
      this.#link = new SocketLink(this.#options);
      this.#attached = undefined;
    }
    return this.#link;
  }

  async #attach(link: SocketLink): Promise<void> {
    const episode_id = this.#episodeId;
    if (episode_id === this.#attached) return;
    await link.ask({ type: "reset", data: { episode_id, resume: true } });
    this.#attached = episode_id;
  }

  #inTurn<T>(work: (link: SocketLink) => Promise<T>): Promise<T> {
    const options = { ...this.#options, signal: this.#closing.signal };
    const result = this.#last.then(() => retrying(() => work(this.#liveLink()), options));
    this.#last = result.catch(() => {});
    return result;
  }

  #askOfEpisode<T>(
    type: string,
    data?: unknown,
    guards?: { request_id: string; at_step?: number },
  ): Promise<T> {
    return this.#inTurn(async (link) => {
      await this.#attach(link);
      return link.ask<T>({ type, data, ...guards });
    });
  }

  reset(options: Wire.ResetOptions = {}): Promise<Wire.ResultOf<Observation>> {
    const frame = { type: "reset", data: options, request_id: resetRequestId(options) };
    return this.#inTurn(async (link) => {
      // A socket's next episode may inherit a history from its last, if that still exists.
      await this.#attach(link).catch((error: { code?: string }) => {
        if (error.code !== "not_found") throw error;
      });
      const result = await link.ask<Wire.ResultOf<Observation>>(frame);
      this.#episodeId = result.episode_id as string;
      this.#attached = this.#episodeId;
      return result;
    });
  }

  /** Goes on with an episode, wherever it began, and gives its last result. */
  resume(episode_id: string): Promise<Wire.ResultOf<Observation>> {
    return this.reset({ episode_id, resume: true });
  }

  step(action: unknown, options?: Wire.ReportedStepOptions): Promise<Wire.ResultOf<Observation>> {
    return this.#askOfEpisode("step", action, { ...stepGuards(options), ...replyReport(options) });
  }

  state(): Promise<Wire.EpisodeState> {
    return this.#askOfEpisode("state");
  }

  grade(): Promise<Wire.GradeReply> {
    return this.#askOfEpisode("grade");
  }

  createGroup({ request_id, ...data }: Wire.GroupRequest): Promise<Wire.GroupReply> {
    const frame = { type: "group", data, request_id: request_id ?? newRequestId() };
    return this.#inTurn((link) => link.ask(frame));
  }

  stepGroup(
    group_id: string,
    actions: unknown[],
    options?: Wire.GroupStepOptions,
  ): Promise<Wire.GroupStepReply> {
    const frame = { type: "group_step", data: { group_id, actions }, ...stepGuards(options) };
    return this.#inTurn((link) => link.ask(frame));
  }

  /** Calls that are still waiting are rejected. The episode stays on the server. */
  close(): void {
    this.#options.signal?.removeEventListener("abort", this.#onAbort);
    this.#closing.abort(this.#options.signal?.reason ?? new Error("The session is closed"));
    this.#link?.close("the session is closed");
  }
}
