import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { auth as basicCredentials } from "hono/utils/basic-auth";
import { GymError } from "../core/errors.ts";
import type { Bindings, Caller } from "../objects/bindings.ts";

const LOCAL_HOSTNAME = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
const LOCAL_ADMIN: Caller = { role: "admin", owner: "localhost" };
const HOW_TO_SET_A_KEY =
  "With no key set, this server answers only on localhost, and no page of another site. " +
  "Set one with `npx wrangler secret put ADMIN_KEYS`, and send it as `Authorization: Bearer KEY`";

interface Key {
  hash: Uint8Array;
  role: Caller["role"];
}

let parsed: { admin?: string; agent?: string; keys: Key[] } = { keys: [] };

function keysOf({ ADMIN_KEYS: admin, AGENT_KEYS: agent }: Bindings): Key[] {
  if (parsed.admin !== admin || parsed.agent !== agent) {
    const read = (list: string | undefined, role: Key["role"]): Key[] =>
      (list ?? "")
        .split(",")
        .map((key) => key.trim())
        .filter((key) => key !== "")
        .map((key) => ({ hash: sha256(utf8ToBytes(key)), role }));
    // A key in both lists has been handed to agents, so it is no admin's.
    parsed = { admin, agent, keys: [...read(agent, "agent"), ...read(admin, "admin")] };
  }
  return parsed.keys;
}

export function hasKeys(bindings: Bindings): boolean {
  return keysOf(bindings).length > 0;
}

export function isLocal(url: string): boolean {
  return URL.canParse(url) && LOCAL_HOSTNAME.test(new URL(url).hostname);
}

function presentedKey(request: Request): string | undefined {
  const bearer = /^Bearer +(\S.*)$/i.exec(request.headers.get("authorization") ?? "");
  return (
    bearer?.[1] ?? basicCredentials(request)?.password ?? (request.headers.get("x-api-key") || undefined)
  );
}

export function identify(request: Request, bindings: Bindings): Caller {
  const keys = keysOf(bindings);
  if (keys.length === 0) {
    const origin = request.headers.get("origin");
    if (isLocal(request.url) && (origin === null || isLocal(origin))) return LOCAL_ADMIN;
    throw new GymError("unauthorized", HOW_TO_SET_A_KEY);
  }
  const presented = presentedKey(request);
  if (presented === undefined) {
    throw new GymError(
      "unauthorized",
      "Send a key as `Authorization: Bearer KEY`, as `X-API-Key: KEY`, or as the password of Basic auth",
    );
  }
  // Hashes are of one length, and every key is compared, so the time taken tells nothing.
  const hash = sha256(utf8ToBytes(presented));
  const [match] = keys.filter((key) => crypto.subtle.timingSafeEqual(key.hash, hash));
  if (!match) throw new GymError("unauthorized", "This key is not known");
  return { role: match.role, owner: bytesToHex(hash.subarray(0, 16)) };
}

/** As `identify`. A page of another site is let in by a valid key, which no browser sends unasked. */
export function identifyOrRefuseOrigin(request: Request, bindings: Bindings): Caller {
  try {
    return identify(request, bindings);
  } catch (error) {
    const origin = request.headers.get("origin");
    if (origin === null || isLocal(origin) || origin === new URL(request.url).origin) throw error;
    throw new GymError("forbidden", "A page of another site may call this server only with a valid key");
  }
}

export async function limitRate({ RATE_LIMITER }: Bindings, caller: Caller): Promise<void> {
  if (!RATE_LIMITER || caller === LOCAL_ADMIN) return;
  const { success } = await RATE_LIMITER.limit({ key: caller.owner });
  if (!success) throw new GymError("rate_limited", "This key has passed its rate limit; wait and retry");
}
