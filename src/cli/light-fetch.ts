// Node's `fetch` would take half of an evaluation's CPU, and gives up after five silent minutes whatever `--timeout` says.
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import type { HttpReply } from "../endpoints/post.ts";

export interface LightRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Blob;
  signal?: AbortSignal;
}

export interface LightResponse extends HttpReply {
  body: AsyncIterable<Uint8Array>;
}

const DECODERS = new Map<string | undefined, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

async function* bodyOf(reply: IncomingMessage): AsyncGenerator<Uint8Array> {
  const decoder = DECODERS.get(reply.headers["content-encoding"])?.();
  const body: Readable = decoder ? pipeline(reply, decoder, () => {}) : reply;
  try {
    yield* body.iterator({ destroyOnReturn: false });
  } finally {
    // A reader that stops at a stream's last event leaves the connection fit for the next request.
    if (reply.complete && !decoder) body.resume();
    else body.destroy();
  }
}

/** Follows no redirect. */
export async function lightFetch(
  url: string | URL,
  { method, headers, body, signal }: LightRequest,
): Promise<LightResponse> {
  const send = new URL(url).protocol === "https:" ? httpsRequest : httpRequest;
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method, headers: { "user-agent": "edge-gym", ...headers }, signal };
    const request = send(url, options, resolve).on("error", reject);
    if (body instanceof Blob) pipeline(body.stream(), request, (error) => error && reject(error));
    else request.end(body);
  });
  const status = reply.statusCode as number;
  return {
    status,
    ok: status < 300,
    headers: { get: (name) => reply.headers[name]?.toString() ?? null },
    body: bodyOf(reply),
  };
}
