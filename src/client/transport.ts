import { GymClientError, isFailure, unreachable } from "./errors.ts";
import { type RetryOptions, retrying } from "./retry.ts";

export const DEFAULT_TIMEOUT_MS = 120_000;
const QUOTED_CHARS = 200;

/** What is read of a `Response`. */
export interface HttpReply extends Pick<Response, "url" | "ok" | "status" | "text" | "body"> {
  headers: Pick<Headers, "get">;
}

export interface TransportOptions extends RetryOptions {
  /** The server's address. A key may stand in it as the password. */
  url: string;
  key?: string;
  /** How long one try waits for its answer. */
  timeoutMs?: number;
  fetch?: (...request: Parameters<typeof fetch>) => Promise<HttpReply>;
}

export type Method = "GET" | "POST" | "PUT" | "DELETE";
export type Query = Record<string, string | number | boolean | undefined>;

export interface Sending {
  query?: Query;
  /** Sent as JSON. */
  body?: unknown;
  /** Sent as it is, as JSON Lines. */
  lines?: string | Blob;
  /** A second try could do the work twice. */
  once?: boolean;
}

/** A template tag that keeps each value within its own segment of the path. */
export function path(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  const segments = values.map((value) => {
    // A URL drops these even when they are escaped, which would lead to another route.
    if (/^\.{0,2}$/.test(String(value))) throw new TypeError(`"${value}" cannot be an id in a path`);
    return encodeURIComponent(value);
  });
  return String.raw(parts, ...segments);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function strangeReply({ url, status }: HttpReply, text: string): { code: string; detail: string } {
  const detail = `${url} did not answer as Edge Gym does: ${status} ${text.slice(0, QUOTED_CHARS)}`;
  return { code: "bad_reply", detail };
}

async function refusalOf(response: HttpReply): Promise<GymClientError> {
  const text = await response.text();
  const body = parsed(text);
  const retryAfterMs = Number(response.headers.get("retry-after")) * 1000 || undefined;
  return new GymClientError(response.status, isFailure(body) ? body : strangeReply(response, text), {
    retryAfterMs,
  });
}

async function readJson<T>(response: HttpReply): Promise<T> {
  const text = await response.text();
  const body = parsed(text);
  if (body === undefined) throw new GymClientError(response.status, strangeReply(response, text));
  return body as T;
}

/** HTTP with a key, a time limit and retries. */
export class Transport {
  readonly url: string;
  readonly headers: Record<string, string>;
  readonly #options: TransportOptions;

  constructor(options: TransportOptions) {
    if (!/^https?:\/\//i.test(options.url) || !URL.canParse(options.url)) {
      throw new TypeError("A server's address is a URL that starts with http:// or https://");
    }
    const { origin, pathname, password } = new URL(options.url);
    const key = options.key || decodeURIComponent(password);
    this.url = origin + pathname.replace(/\/$/, "");
    // Checked here, or fetch would refuse it later as if the server were away, and quote it.
    if (/[^ -~]/.test(key.trim())) throw new TypeError("A key has only printable ASCII characters");
    this.headers = key ? { authorization: `Bearer ${key.trim()}` } : {};
    this.#options = options;
  }

  #send<T>(
    method: Method,
    route: string,
    sending: Sending,
    read: (reply: HttpReply) => Promise<T>,
  ): Promise<T> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, signal, fetch: send = fetch } = this.#options;
    const url = new URL(this.url + route);
    for (const [name, value] of Object.entries(sending.query ?? {})) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const body = sending.lines ?? JSON.stringify(sending.body);
    const type = sending.lines === undefined ? "application/json" : "application/x-ndjson";
    const headers = body === undefined ? this.headers : { ...this.headers, "content-type": type };
    const attempt = async (): Promise<T> => {
      const limit = new AbortController();
      const abort = (): void => limit.abort(new Error(`it took over ${timeoutMs} ms`));
      const timer = setTimeout(abort, timeoutMs);
      signal?.addEventListener("abort", abort);
      try {
        const response = await send(url, { method, headers, body, signal: limit.signal });
        if (!response.ok) throw await refusalOf(response);
        return await read(response);
      } catch (error) {
        throw error instanceof GymClientError ? error : unreachable(this.url, error);
      } finally {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
      }
    };
    return retrying(attempt, sending.once ? { signal, retryForMs: 0 } : this.#options);
  }

  json<T>(method: Method, route: string, sending: Sending = {}): Promise<T> {
    return this.#send(method, route, sending, readJson<T>);
  }

  /** A reply that is cut short throws, and never yields half a line. It is tried once. */
  async *lines<T>(route: string, query?: Query): AsyncGenerator<T> {
    const response = await this.#send("GET", route, { query, once: true }, async (reply) => reply);
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    if (!reader) return;
    let rest = "";
    try {
      for (;;) {
        this.#options.signal?.throwIfAborted();
        const { done, value } = await reader
          .read()
          .catch((error) => Promise.reject(unreachable(this.url, error)));
        if (done) break;
        const lines = value.split("\n");
        lines[0] = rest + lines[0];
        rest = lines.pop() as string;
        for (const line of lines) if (line.trim() !== "") yield JSON.parse(line);
      }
      if (rest.trim() !== "") throw unreachable(this.url, "its reply ended in the middle of a line");
    } finally {
      await reader.cancel().catch(() => {});
    }
  }
}
