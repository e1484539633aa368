import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";

export interface LightRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

const NO_CONTENT = 204;

/**
 * A `fetch` for text that follows no redirect. Node's own takes three times the CPU, which is most of an
 * evaluation's, and gives up after five silent minutes, whatever `--timeout` says.
 */
export async function lightFetch(
  url: string | URL,
  { method, headers, body, signal }: LightRequest,
): Promise<Response> {
  const send = new URL(url).protocol === "https:" ? httpsRequest : httpRequest;
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method, headers: { "user-agent": "edge-gym", ...headers }, signal };
    send(url, options, resolve).on("error", reject).end(body);
  });
  const head = { status: reply.statusCode, headers: reply.headers as Record<string, string> };
  if (head.status !== NO_CONTENT) return new Response(reply, head);
  reply.resume();
  return new Response(null, head);
}
