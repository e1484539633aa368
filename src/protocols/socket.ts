import type { Environment } from "../core/environment.ts";
import { GymError, invalid, validate } from "../core/errors.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { Identifier } from "../core/reset.ts";
import { type EpisodeState, GroupRequest, GroupStepRequest } from "../core/wire.ts";
import { type Caller, environmentOf, type Gym } from "../objects/bindings.ts";
import { toGymError } from "../objects/log.ts";
import { Episodes, type Home } from "../service/episodes.ts";
import { checkFrame, errorFrame, parseFrame, type RequestFrame, replyFrame } from "./frames.ts";
import { answerMcp } from "./mcp.ts";

const IDENTITY_HEADER = "x-socket-identity";
const NORMAL_CLOSE = 1000;
/** A peer reports these, but they may never be sent. */
const UNSENDABLE_CLOSE_CODES = [1005, 1006, 1015];
const NO_EPISODE: EpisodeState = { episode_id: null, step_count: 0, done: false };
const GroupStepFrame = GroupStepRequest.extend({ group_id: Identifier.nullish() });

/** All that a socket is. It lives in the socket's attachment, so hibernation loses nothing. */
export interface SocketIdentity {
  env: string;
  caller: Caller;
  episode?: string;
  group?: string;
}

/** The request by which the Worker hands a socket to its host. No header of the caller's is in it. */
export function upgradeRequest(identity: SocketIdentity): Request {
  const headers = { upgrade: "websocket", [IDENTITY_HEADER]: encodeURIComponent(JSON.stringify(identity)) };
  return new Request("http://host/", { headers });
}

function withRequestId(data: unknown, request_id: string | null | undefined): unknown {
  const body = data ?? {};
  return request_id && isObject(body) ? ({ ...body, request_id } satisfies JsonObject) : body;
}

/** One socket's frames, answered strictly in order: stock frames carry no id to match a reply by. */
class Session {
  readonly #gym: Gym;
  readonly #socket: WebSocket;
  readonly #identity: SocketIdentity;
  readonly #episodes: Episodes;
  #last: Promise<void> | undefined;
  #waitingChars = 0;

  constructor(gym: Gym, home: Home, socket: WebSocket) {
    this.#gym = gym;
    this.#socket = socket;
    this.#identity = socket.deserializeAttachment();
    this.#episodes = new Episodes(gym, this.#identity.caller, home);
  }

  receive(message: string | ArrayBuffer): Promise<void> {
    const chars = typeof message === "string" ? Math.min(message.length, LIMITS.bodyBytes) : 1;
    const isIdle = this.#waitingChars === 0;
    const isFlood = this.#waitingChars > LIMITS.batchBodyBytes;
    const [kept, weight] = isFlood ? [undefined, 1] : [message, chars + 1];
    this.#waitingChars += weight;
    this.#last =
      isIdle || !this.#last ? this.#answer(kept, weight) : this.#last.then(() => this.#answer(kept, weight));
    return this.#last;
  }

  async #answer(message: string | ArrayBuffer | undefined, weight: number): Promise<void> {
    let requestId: unknown;
    let reply: string | undefined;
    try {
      if (message === undefined)
        throw new GymError("rate_limited", "Too many frames await their replies; slow down");
      const value = parseFrame(message);
      requestId = value.request_id;
      const frame = checkFrame(value);
      if (frame.type !== "close")
        reply = await this.#handle(environmentOf(this.#gym, this.#identity.env), frame);
    } catch (error) {
      reply = errorFrame(toGymError(error, { episode_id: this.#identity.episode }), requestId);
    }
    this.#waitingChars -= weight;
    if (this.#socket.readyState !== WebSocket.READY_STATE_OPEN) return;
    if (reply === undefined) this.#socket.close(NORMAL_CLOSE);
    else this.#socket.send(reply);
  }

  #attach(change: Pick<SocketIdentity, "episode" | "group">): void {
    this.#socket.serializeAttachment(Object.assign(this.#identity, change));
  }

  get #episode(): string {
    const { episode } = this.#identity;
    if (episode !== undefined) return episode;
    throw new GymError(
      "not_found",
      "This socket has no episode; reset first, or reset with episode_id and resume: true",
    );
  }

  async #handle(env: Environment, { type, data, request_id }: RequestFrame): Promise<string> {
    const episodes = this.#episodes;
    switch (type) {
      case "step":
        return replyFrame(
          "observation",
          await episodes.step(env, this.#episode, data, request_id),
          request_id,
        );
      case "reset": {
        const { id, reply } = await episodes.reset(
          env,
          withRequestId(data, request_id),
          this.#identity.episode,
        );
        this.#attach({ episode: id });
        return replyFrame("observation", reply, request_id);
      }
      case "state": {
        const { episode } = this.#identity;
        return replyFrame(
          type,
          episode ? await episodes.state(env, episode) : JSON.stringify(NO_EPISODE),
          request_id,
        );
      }
      case "grade":
        return replyFrame(type, await episodes.grade(env, this.#episode), request_id);
      case "group": {
        const { id, reply } = await episodes.createGroup(
          env,
          validate(GroupRequest, withRequestId(data, request_id)),
        );
        this.#attach({ group: id });
        return replyFrame(type, reply, request_id);
      }
      case "group_step": {
        const { group_id, ...request } = validate(GroupStepFrame, withRequestId(data, request_id));
        const id = group_id ?? this.#identity.group;
        if (id === undefined)
          throw invalid(["group_id"], "This socket has made no group, so name one", "missing");
        return replyFrame(type, await episodes.stepGroup(id, request), request_id);
      }
      default:
        return replyFrame("mcp", JSON.stringify(answerMcp(data)), request_id);
    }
  }
}

/** A host's sockets. */
export class SocketSessions {
  readonly #gym: Gym;
  readonly #ctx: DurableObjectState;
  readonly #home: Home;
  readonly #sessions = new WeakMap<WebSocket, Session>();

  constructor(gym: Gym, ctx: DurableObjectState, home: Home) {
    this.#gym = gym;
    this.#ctx = ctx;
    this.#home = home;
  }

  accept(request: Request): Response {
    const { 0: client, 1: server } = new WebSocketPair();
    this.#ctx.acceptWebSocket(server);
    server.serializeAttachment(JSON.parse(decodeURIComponent(request.headers.get(IDENTITY_HEADER) ?? "")));
    return new Response(null, { status: 101, webSocket: client });
  }

  receive(socket: WebSocket, message: string | ArrayBuffer): Promise<void> {
    let session = this.#sessions.get(socket);
    if (!session) {
      session = new Session(this.#gym, this.#home, socket);
      this.#sessions.set(socket, session);
    }
    return session.receive(message);
  }

  answerClose(socket: WebSocket, code: number): void {
    if (socket.readyState === WebSocket.READY_STATE_CLOSED) return;
    socket.close(UNSENDABLE_CLOSE_CODES.includes(code) ? NORMAL_CLOSE : code);
  }
}
