import { createParser } from "eventsource-parser";
import type { JsonObject } from "../core/json.ts";
import type { ModelRequest, RequestMessage } from "../core/outside/calls.ts";
import { EndpointError } from "./errors.ts";
import {
  answerTooLarge,
  type HttpReply,
  type PostOptions,
  parseAnswer,
  piecesOf,
  post,
  textOf,
} from "./post.ts";
import { type ModelReply, type Price, ReplyBuilder } from "./reply.ts";

/** Each token of a stream comes wrapped in a few hundred bytes of JSON. */
const STREAM_OVERHEAD = 128;
/** Strict endpoints refuse an assistant turn that is empty. */
const NO_REPLY = "(no reply)";
const STREAMING = { stream: true, stream_options: { include_usage: true } };

/** A model behind an OpenAI-compatible endpoint. */
export interface ModelEndpoint {
  base_url: string;
  model: string;
  api_key?: string;
  price?: Price;
}

/** A base URL may be given with the route, a closing slash or a query. */
export function completionsUrl(baseUrl: string): string {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, "/chat/completions");
  return url.href;
}

function sendable(message: RequestMessage & { reasoning_content?: string }): RequestMessage {
  // Strict endpoints refuse reasoning too, but those that think between tool calls want it back.
  if (message.role !== "assistant" || message.tool_calls?.length) return message;
  const { reasoning_content: _dropped, content, ...rest } = message;
  const isEmpty = typeof content === "string" ? content.trim() === "" : !content?.length;
  return { ...rest, content: isEmpty ? NO_REPLY : content };
}

/** Returns whether the stream said that it was complete. */
async function readStream(response: HttpReply, reply: ReplyBuilder, maxBytes: number): Promise<boolean> {
  let isComplete = false;
  const parser = createParser({
    maxBufferSize: maxBytes,
    onEvent({ data }) {
      if (data.trim() === "[DONE]") isComplete = true;
      else if (data.trim() !== "") reply.add(parseAnswer(data));
    },
    onError({ type }) {
      if (type === "max-buffer-size-exceeded") throw answerTooLarge(maxBytes);
    },
  });
  for await (const piece of piecesOf(response, maxBytes * STREAM_OVERHEAD)) {
    parser.feed(piece);
    if (reply.chars > maxBytes) throw answerTooLarge(maxBytes);
    if (isComplete) return true;
  }
  // The last event may lack its blank line.
  parser.feed("\n\n");
  return isComplete;
}

/** What to send in place of `sent`, if the endpoint objects to streaming or to its options. */
function streamingFallback(error: unknown, sent: JsonObject): JsonObject | undefined {
  if (!(error instanceof EndpointError)) return undefined;
  const { status, quote = "" } = error.details;
  if (!sent.stream || (status !== 400 && status !== 422)) return undefined;
  if (sent.stream_options && /stream_options/.test(quote)) return { stream: true };
  return /\bstream(ing)?\b/i.test(quote) ? { stream: false } : undefined;
}

/**
 * A model's next message, or an `EndpointError`. It is streamed, because Cloudflare lets only six
 * connections wait for headers.
 */
export async function askModel(
  { base_url, model, api_key, price }: ModelEndpoint,
  request: ModelRequest,
  options: PostOptions,
): Promise<ModelReply> {
  async function read(response: HttpReply): Promise<ModelReply> {
    const reply = new ReplyBuilder();
    if (response.headers.get("content-type")?.includes("text/event-stream")) {
      return reply.finish(await readStream(response, reply, options.answerBytes), price);
    }
    reply.add(parseAnswer(await textOf(response, options.answerBytes)));
    return reply.finish(true, price);
  }

  const address = { url: completionsUrl(base_url), api_key };
  const body = { ...request, model, messages: request.messages.map(sendable), stream_options: undefined };
  let streaming: JsonObject = STREAMING;
  while (true) {
    try {
      return await post(address, { ...body, ...streaming }, options, read);
    } catch (error) {
      const fallback = streamingFallback(error, streaming);
      if (!fallback) throw error;
      streaming = fallback;
    }
  }
}
