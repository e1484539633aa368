import { jsonIn, nestsDeeperThan } from "../core/json.ts";
import { describeBytes, LIMITS } from "../core/limits.ts";
import { decodeWithin } from "../core/text-pieces.ts";
import { EndpointError, failureOf } from "./errors.ts";

const FIRST_WAIT_MS = 500;
/** Rate limits are counted by the minute, so four waits (2, 6, 18 and 54 s) outlast one. */
const FIRST_RATE_WAIT_MS = 2000;
const ERROR_BODY_BYTES = 64 * 1024;

export interface Address {
  url: string;
  api_key?: string;
}

interface Posting {
  method: "POST";
  headers: Record<string, string>;
  body: string;
  redirect: "manual";
  signal: AbortSignal;
}

/** What is read of a `Response`. */
export interface HttpReply extends Pick<Response, "ok" | "status"> {
  headers: Pick<Headers, "get">;
  body: AsyncIterable<Uint8Array> | null;
}

export interface PostOptions {
  /** For one try, to the answer's last byte. */
  timeoutMs: number;
  /** Further tries after a transient failure. */
  retries: number;
  /** If the endpoint asks for a longer wait, the call fails at once. */
  longestWaitMs: number;
  answerBytes: number;
  /** Stands in for the runtime's own. */
  fetch?(url: string, request: Posting): Promise<HttpReply>;
  /** Ends the call, which throws the signal's reason. */
  signal?: AbortSignal;
}

export function answerTooLarge(bytes: number): EndpointError {
  return new EndpointError("refused", `Its answer is larger than the limit of ${describeBytes(bytes)}.`);
}

/** A body's text, piece by piece. */
export function piecesOf({ body }: HttpReply, maxBytes: number): AsyncGenerator<string> {
  return decodeWithin(body ?? [], maxBytes, answerTooLarge);
}

export async function textOf(response: HttpReply, maxBytes: number): Promise<string> {
  let text = "";
  for await (const piece of piecesOf(response, maxBytes)) text += piece;
  return text;
}

export function parseAnswer(text: string): unknown {
  const value = jsonIn(text);
  if (value === undefined) throw new EndpointError("down", "Its answer is not JSON.", { quote: text });
  if (nestsDeeperThan(value, LIMITS.jsonDepth))
    throw new EndpointError("refused", "Its answer nests too deep.");
  return value;
}

function retryAfterMsIn(headers: HttpReply["headers"]): number | undefined {
  const after = headers.get("retry-after") ?? "";
  const waits = [
    Number(headers.get("retry-after-ms") ?? Number.NaN),
    Number(after || Number.NaN) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return waits.find((ms) => ms >= 0);
}

function rootMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? rootMessage(error.cause) : error.message;
}

async function tryOnce<Answer>(
  { url, api_key }: Address,
  body: string,
  { timeoutMs, signal, fetch: send = fetch }: PostOptions,
  read: (response: HttpReply) => Promise<Answer>,
): Promise<Answer> {
  // Not AbortSignal.timeout: a timer that is left running keeps a Durable Object awake.
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), timeoutMs);
  try {
    const response = await send(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(api_key && { authorization: `Bearer ${api_key}` }) },
      body,
      // A redirect would take the key and the request to an address that nobody named.
      redirect: "manual",
      signal: signal ? AbortSignal.any([signal, timeout.signal]) : timeout.signal,
    });
    if (response.ok) return await read(response);
    const text = await textOf(response, ERROR_BODY_BYTES).catch(() => "");
    throw failureOf(response.status, jsonIn(text) ?? text, retryAfterMsIn(response.headers));
  } catch (error) {
    signal?.throwIfAborted();
    if (timeout.signal.aborted)
      throw new EndpointError("down", `It gave no answer within ${timeoutMs / 1000} s.`);
    if (error instanceof EndpointError) throw error;
    throw new EndpointError("down", "The connection failed.", { quote: rootMessage(error) });
  } finally {
    clearTimeout(timer);
  }
}

/** The jitter spreads out the calls that failed together. */
export function backoffMs(status: number | undefined, tries: number): number {
  const wait = status === 429 ? FIRST_RATE_WAIT_MS * 3 ** tries : FIRST_WAIT_MS * 2 ** tries;
  return wait * (1 + Math.random() / 4);
}

/** Posts JSON, and retries after a transient failure, also one that `read` throws. */
export async function post<Answer>(
  address: Address,
  body: unknown,
  options: PostOptions,
  read: (response: HttpReply) => Promise<Answer>,
): Promise<Answer> {
  const text = JSON.stringify(body);
  for (let tries = 0; ; tries++) {
    try {
      return await tryOnce(address, text, options, read);
    } catch (error) {
      if (!(error instanceof EndpointError) || error.kind !== "down" || tries >= options.retries) throw error;
      const waitMs =
        error.details.retryAfterMs ?? Math.min(backoffMs(error.details.status, tries), options.longestWaitMs);
      if (waitMs > options.longestWaitMs) throw error;
      await new Promise((resolve) => setTimeout(resolve, waitMs));
    }
  }
}
