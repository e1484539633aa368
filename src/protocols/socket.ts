import type { Environment } from "../core/environment.ts";
import { GymError, invalid, validate } from "../core/errors.ts";
import { isObject, type JsonObject } from "../core/json.ts";
import { LIMITS } from "../core/limits.ts";
import { Identifier } from "../core/reset.ts";
import { AtStep, type EpisodeState, GroupRequest, GroupStepRequest } from "../core/wire.ts";
import { environmentOf, type Gym } from "../objects/bindings.ts";
import { toGymError } from "../objects/failures.ts";
import type { LocalHost, SocketHandler } from "../objects/host/object.ts";
import { joinedText } from "../objects/long-text.ts";
import { Episodes } from "../service/episodes.ts";
import { checkFrame, errorFrame, parseFrame, type RequestFrame, replyFrame } from "./frames.ts";
import { answerOpenEnv, type Channel, rpcFailure } from "./mcp/openenv.ts";
import { answerToolAction, isToolAction } from "./mcp/tool-actions.ts";
import { type Connection, scopeOfSession, sessionsOf, type ToolScope, Tools } from "./mcp/tools.ts";
import { ReplyWindow } from "./reply-window.ts";
import { identityIn, NORMAL_CLOSE, type SocketIdentity } from "./upgrade.ts";

/** A peer reports these, but they may never be sent. */
const UNSENDABLE_CLOSE_CODES = [1005, 1006, 1015];
const NO_EPISODE: EpisodeState = { episode_id: null, step_count: 0, done: false };
const GroupStepFrame = GroupStepRequest.extend({ group_id: Identifier.nullish() });

function withRequestId(data: unknown, request_id: string | null | undefined): unknown {
  const body = data ?? {};
  return request_id && isObject(body) ? ({ ...body, request_id } satisfies JsonObject) : body;
}

function tooManyFrames(): GymError {
  return new GymError("rate_limited", "Too many frames await their replies; read them, then send this again");
}

/** One socket's frames, answered strictly in order: stock frames carry no id to match a reply by. */
class SocketSession {
  readonly #gym: Gym;
  readonly #localHost: LocalHost;
  readonly #socket: WebSocket;
  readonly #identity: SocketIdentity;
  readonly #episodes: Episodes;
  readonly #window = new ReplyWindow();
  #last: Promise<void> | undefined;
  #waitingChars = 0;

  constructor(gym: Gym, localHost: LocalHost, socket: WebSocket) {
    this.#gym = gym;
    this.#localHost = localHost;
    this.#socket = socket;
    this.#identity = socket.deserializeAttachment();
    this.#episodes = new Episodes(gym, this.#identity.caller, localHost);
  }

  receive(message: string | ArrayBuffer): Promise<void> {
    const chars = typeof message === "string" ? Math.min(message.length, LIMITS.bodyBytes) : 1;
    const isIdle = this.#waitingChars === 0;
    const isFlood = this.#waitingChars > LIMITS.batchBodyBytes;
    // In a flood the text is dropped at once, and the frame is refused in its turn.
    const [kept, weight] = isFlood ? [undefined, 1] : [message, chars + 1];
    this.#waitingChars += weight;
    const number = this.#window.noteFrame();
    const isAnsweredAtOnce = isIdle && !this.#window.isFull;
    const answer = (): Promise<void> => this.#answer(kept, weight, number);
    this.#last = isIdle || !this.#last ? answer() : this.#last.then(answer);
    // The runtime holds back the next frame until this resolves.
    // A pausing window must see frames arrive, so resolve early.
    return isAnsweredAtOnce ? this.#last : Promise.resolve();
  }

  async #answer(message: string | ArrayBuffer | undefined, weight: number, number: number): Promise<void> {
    let requestId: unknown;
    let reply: string | undefined;
    try {
      if (message === undefined) throw tooManyFrames();
      const value = parseFrame(message);
      requestId = this.#identity.rpc ? value.id : value.request_id;
      if (this.#window.isFull && !(await this.#window.reopen(number))) throw tooManyFrames();
      if (this.#identity.rpc) {
        reply = JSON.stringify(await answerOpenEnv(this.#channel, value));
      } else {
        const frame = checkFrame(value);
        if (frame.type !== "close")
          reply = await this.#handle(environmentOf(this.#gym, this.#identity.env), frame);
      }
    } catch (error) {
      const failure = toGymError(error, { episode_id: this.#identity.episode });
      reply = this.#identity.rpc
        ? JSON.stringify(rpcFailure(failure, requestId ?? null))
        : errorFrame(failure, requestId);
    }
    this.#waitingChars -= weight;
    if (this.#socket.readyState !== WebSocket.READY_STATE_OPEN) return;
    if (reply === undefined) return this.#socket.close(NORMAL_CLOSE);
    this.#window.noteReply(reply);
    this.#socket.send(reply);
  }

  #attach(change: Pick<SocketIdentity, "episode" | "group" | "session">): void {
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

  get #connection(): Connection {
    const { env, caller } = this.#identity;
    return { gym: this.#gym, env: environmentOf(this.#gym, env), caller, localHost: this.#localHost };
  }

  /** On a socket that takes frames, only the harness resets, and the tools play the socket's episode. */
  get #harnessScope(): ToolScope {
    return { episode: this.#identity.episode, reset: null };
  }

  get #channel(): Channel {
    const connection = this.#connection;
    const { session: own, rpc } = this.#identity;
    return {
      connection,
      own,
      scope: () => (rpc && own ? scopeOfSession(connection, own) : this.#harnessScope),
      session: async () => {
        const session = own ?? (await sessionsOf(connection).create(this.#harnessScope));
        this.#attach({ session });
        return session;
      },
    };
  }

  async #reset(env: Environment, options: unknown): Promise<string> {
    const { episode: previous, session } = this.#identity;
    // A closed session is refused before a run hands it an item.
    if (session) await sessionsOf(this.#connection).use(session);
    const { id: episode, reply } = await this.#episodes.reset(env, options, previous);
    if (session) await sessionsOf(this.#connection).use(session, { episode });
    this.#attach({ episode });
    return reply;
  }

  async #handle(env: Environment, frame: RequestFrame): Promise<string> {
    const { type, data, request_id, at_step, usage, finish_reason } = frame;
    const episodes = this.#episodes;
    switch (type) {
      case "step": {
        const options = {
          request_id,
          at_step: at_step == null ? null : validate(AtStep, at_step, ["at_step"]),
          usage,
          finish_reason,
        };
        const result = isToolAction(env, data)
          ? JSON.stringify(
              await answerToolAction(new Tools(this.#connection, this.#harnessScope), data, options),
            )
          : await episodes.step(env, this.#episode, data, options);
        return replyFrame("observation", result, request_id);
      }
      case "reset":
        return replyFrame("observation", await this.#reset(env, withRequestId(data, request_id)), request_id);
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
        return replyFrame(type, await joinedText(reply), request_id);
      }
      case "group_step": {
        const { group_id, ...request } = validate(GroupStepFrame, withRequestId(data, request_id));
        const id = group_id ?? this.#identity.group;
        if (id === undefined)
          throw invalid(["group_id"], "This socket has made no group, so name one", "missing");
        const reply = await episodes.stepGroup(id, { at_step, ...request });
        return replyFrame(type, await joinedText(reply), request_id);
      }
      default:
        return replyFrame("mcp", JSON.stringify(await answerOpenEnv(this.#channel, data)), request_id);
    }
  }
}

/** A host's sockets. */
export class SocketSessions implements SocketHandler {
  readonly #gym: Gym;
  readonly #ctx: DurableObjectState;
  readonly #localHost: LocalHost;
  readonly #sessions = new WeakMap<WebSocket, SocketSession>();

  constructor(gym: Gym, ctx: DurableObjectState, localHost: LocalHost) {
    this.#gym = gym;
    this.#ctx = ctx;
    this.#localHost = localHost;
  }

  accept(request: Request): Response {
    const identity = identityIn(request);
    const tags = identity.session && !identity.rpc ? [identity.session] : [];
    // A session has one harness. The newer socket wins, because the older may be dead without our knowing.
    for (const older of tags.flatMap((tag) => this.#ctx.getWebSockets(tag))) {
      if (older.readyState === WebSocket.READY_STATE_OPEN)
        older.close(NORMAL_CLOSE, "Another socket took the session");
    }
    const { 0: client, 1: server } = new WebSocketPair();
    this.#ctx.acceptWebSocket(server, tags);
    server.serializeAttachment(identity);
    return new Response(null, { status: 101, webSocket: client });
  }

  receive(socket: WebSocket, message: string | ArrayBuffer): Promise<void> {
    let session = this.#sessions.get(socket);
    if (!session) {
      session = new SocketSession(this.#gym, this.#localHost, socket);
      this.#sessions.set(socket, session);
    }
    return session.receive(message);
  }

  answerClose(socket: WebSocket, code: number): void {
    if (socket.readyState === WebSocket.READY_STATE_CLOSED) return;
    socket.close(UNSENDABLE_CLOSE_CODES.includes(code) ? NORMAL_CLOSE : code);
  }
}
