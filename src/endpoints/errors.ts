import { isObject } from "../core/json.ts";

const QUOTED_CHARS = 300;
const REDIRECT = "a redirect, which is never followed";
/** The key, the model's name or the address is wrong. */
const HOPELESS_STATUSES = [401, 402, 403, 404, 405];
const TRANSIENT_STATUSES = [408, 409, 429];
/** As OpenAI, vLLM, Anthropic, llama.cpp, Gemini and TGI word it. */
const CONTEXT_OVERFLOW =
  /context[ _](?:length|size|window)|prompt is too long|maximum model length|input token count.* exceeds|`inputs` tokens/i;
/** llama.cpp fails all its requests with this when together they fill its context. Each may fit alone. */
const SHARED_CONTEXT_FULL = /context size has been exceeded/i;
const FLAGGED = /flagged|moderation|content[ _](?:policy|filter)/i;
const NEVER_ACCEPTED =
  /insufficient_quota|credit balance is too low|unsupported[ _](?:parameter|value)|unrecognized request argument/i;
const RATE_LIMITED = /rate[ _]limit|too many requests/i;

/**
 * - `hopeless`: no other request will fare better.
 * - `refused`: the endpoint works, and objects to this request.
 * - `overflow`: the conversation is too long for the model.
 * - `down`: it may work later.
 */
export type FailureKind = "hopeless" | "refused" | "overflow" | "down";

interface Details {
  status?: number;
  /** The endpoint's or the network's own words. They may hold an address, a key or the request. */
  quote?: string;
  retryAfterMs?: number;
}

/** The endpoint gave no answer. That says nothing of anyone's skill, so it must never be scored. */
export class EndpointError extends Error {
  readonly kind: FailureKind;
  /** What happened, in our own words, which are safe to show. */
  readonly summary: string;
  readonly details: Details;

  constructor(kind: FailureKind, summary: string, details: Details = {}) {
    super([details.status ?? summary, details.quote?.slice(0, QUOTED_CHARS)].filter(Boolean).join(" "));
    this.kind = kind;
    this.summary = summary;
    this.details = details;
  }
}

function kindOf(status: number, text: string): FailureKind {
  if (NEVER_ACCEPTED.test(text)) return "hopeless";
  if (SHARED_CONTEXT_FULL.test(text)) return "down";
  if (status !== 429 && CONTEXT_OVERFLOW.test(text)) return "overflow";
  if (status >= 500 || TRANSIENT_STATUSES.includes(status)) return "down";
  // A router answers 403 to one prompt that its moderation has flagged.
  if (status < 400 || (HOPELESS_STATUSES.includes(status) && !FLAGGED.test(text))) return "hopeless";
  return "refused";
}

function messageIn(body: unknown): string {
  if (typeof body === "string") return body;
  const inner = isObject(body) ? (body.error ?? body.message ?? body.detail) : undefined;
  return inner === undefined ? (JSON.stringify(body) ?? "") : messageIn(inner);
}

/** For an error status. `body` is the reply's JSON, or else its text. */
export function failureOf(status: number, body: unknown, retryAfterMs?: number): EndpointError {
  const summary = `It answered ${status}${status < 400 ? `, ${REDIRECT}` : ""}.`;
  const quote = status < 400 ? `is ${REDIRECT}` : messageIn(body);
  return new EndpointError(kindOf(status, JSON.stringify(body)), summary, { status, quote, retryAfterMs });
}

/** For an error that came inside a 200, as it must once a stream has begun. */
export function failureWithin(error: unknown): EndpointError {
  const code = isObject(error) ? Number(error.code ?? error.status) : Number.NaN;
  if (code >= 400 && code < 600) return failureOf(code, error);
  return failureOf(RATE_LIMITED.test(JSON.stringify(error)) ? 429 : 500, error);
}
