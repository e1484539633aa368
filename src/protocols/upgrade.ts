import { GymError } from "../core/errors.ts";
import type { Caller, Gym } from "../objects/bindings.ts";
import { unavailable } from "../objects/failures.ts";
import { newHostId } from "../service/hosts.ts";
import { hostOfSession, Sessions } from "../service/sessions.ts";
import { errorFrame, FrameError } from "./frames.ts";

const IDENTITY_HEADER = "x-socket-identity";
export const NORMAL_CLOSE = 1000;

/** A socket's whole state. It lives in the socket's attachment, so hibernation loses nothing. */
export interface SocketIdentity {
  env: string;
  caller: Caller;
  episode?: string;
  group?: string;
  /** The MCP session that it shares its episode with. */
  session?: string;
  /** It carries bare JSON-RPC messages, not frames. */
  rpc?: boolean;
}

export function isUpgrade(request: Request): boolean {
  return request.headers.get("upgrade")?.toLowerCase() === "websocket";
}

export function identityIn(request: Request): SocketIdentity {
  return JSON.parse(decodeURIComponent(request.headers.get(IDENTITY_HEADER) ?? ""));
}

/** Hands a socket to its host, by a request that has no header of the caller's in it. */
export function passToHost(gym: Gym, identity: SocketIdentity): Promise<Response> {
  const host = identity.session === undefined ? newHostId(gym) : hostOfSession(gym, identity.session);
  const headers = { upgrade: "websocket", [IDENTITY_HEADER]: encodeURIComponent(JSON.stringify(identity)) };
  return gym.bindings.HOSTS.get(host)
    .fetch("http://host/", { headers })
    .catch((error: unknown) => Promise.reject(unavailable(error)));
}

/** OpenEnv's clients show an error frame's message, but not the body of a refused upgrade. */
function refusal({ code, message }: GymError): Response {
  const { 0: client, 1: server } = new WebSocketPair();
  server.accept();
  server.send(errorFrame(new FrameError("SESSION_ERROR", code, message), undefined));
  server.close(NORMAL_CLOSE);
  return new Response(null, { status: 101, webSocket: client });
}

/** Opens `/ws`. With a session, it goes on with that session's episode. */
export async function openSocket(gym: Gym, request: Request, identity: SocketIdentity): Promise<Response> {
  if (!isUpgrade(request)) throw new GymError("unreadable", "This route takes only a WebSocket upgrade");
  const { env, caller, session } = identity;
  if (session === undefined) return passToHost(gym, identity);
  try {
    // From now on the harness resets, so a model cannot drop its episode by starting another.
    const { episode } = await new Sessions(gym, env, caller).use(session, { reset: null });
    return await passToHost(gym, { ...identity, episode });
  } catch (error) {
    if (error instanceof GymError && error.code === "not_found") return refusal(error);
    throw error;
  }
}
