import { request as httpRequest, type IncomingMessage } from "node:http";
import { pipeline } from "node:stream/promises";

export interface LoopbackRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Blob;
  signal?: AbortSignal;
}

/** A `fetch` for our own server. Node's takes three times the CPU, which would be most of an evaluation's. */
export async function loopbackFetch(url: URL, { body, ...options }: LoopbackRequest): Promise<Response> {
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = httpRequest(url, options, resolve).on("error", reject);
    if (body instanceof Blob) pipeline(body.stream(), request).catch(reject);
    else request.end(body);
  });
  return new Response(reply, { status: reply.statusCode, headers: reply.headers as Record<string, string> });
}
