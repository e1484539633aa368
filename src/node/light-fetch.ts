import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { pipeline } from "node:stream/promises";

export interface LightRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Blob;
  signal?: AbortSignal;
}

const BODILESS_STATUSES = [204, 205, 304];

/**
 * A `fetch` that follows no redirect. Node's own takes three times the CPU, which is most of an
 * evaluation's, and gives up after five silent minutes, whatever `--timeout` says.
 */
export async function lightFetch(
  url: string | URL,
  { method, headers, body, signal }: LightRequest,
): Promise<Response> {
  const send = new URL(url).protocol === "https:" ? httpsRequest : httpRequest;
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method, headers: { "user-agent": "edge-gym", ...headers }, signal };
    const request = send(url, options, resolve).on("error", reject);
    if (body instanceof Blob) pipeline(body.stream(), request).catch(reject);
    else request.end(body);
  });
  const head = { status: reply.statusCode as number, headers: reply.headers as Record<string, string> };
  if (!BODILESS_STATUSES.includes(head.status)) return new Response(reply, head);
  reply.resume();
  return new Response(null, head);
}
