import { LIMITS } from "../../core/limits.ts";
import type { Answer, Call, ModelRequest } from "../../core/outside/calls.ts";
import { EndpointError } from "../../endpoints/errors.ts";
import { askModel } from "../../endpoints/model.ts";
import { type HttpReply, type PostOptions, parseAnswer, post, textOf } from "../../endpoints/post.ts";
import { type Endpoint, redactAnswer, redactMessage } from "../../endpoints/setting.ts";
import { type Bindings, endpointsOf } from "../bindings.ts";
import { logError } from "../log.ts";
import { type CallFailure, endpointFor } from "./failures.ts";

const RETRIES = 2;
const LONGEST_WAIT_MS = 20_000;
const DEFAULT_TIMEOUT_SECONDS = 120;
const QUOTED_CHARS = 300;
/** With these an endpoint may quote part of the key, or another address. */
const UNQUOTED_STATUSES = /^(3\d\d|401|403)$/;

/** JSON, since it may travel between objects. */
export type CallOutcome = { answer: Answer } | { failure: CallFailure };

async function send(endpoint: Endpoint, request: unknown, options: PostOptions): Promise<Answer> {
  if ("url" in endpoint) {
    const read = async (response: HttpReply): Promise<unknown> =>
      parseAnswer(await textOf(response, options.answerBytes));
    return { answer: await post(endpoint, request, options, read) };
  }
  const { message, finish_reason, usage } = await askModel(endpoint, request as ModelRequest, options);
  return { answer: message, model: endpoint.model, finish_reason, usage };
}

function failureOf(bindings: Bindings, endpoint: string, error: EndpointError): CallFailure {
  const { kind, summary, details } = error;
  const isQuotable = details.status !== undefined && !UNQUOTED_STATUSES.test(String(details.status));
  const words = redactMessage((isQuotable && details.quote) || "", endpointsOf(bindings).values());
  const quote = words.slice(0, QUOTED_CHARS);
  logError("endpoint_failed", `${summary} ${quote}`.trim(), { endpoint });
  return { endpoint, kind, summary, quote, retryAfterMs: details.retryAfterMs };
}

/** Makes one call, with its retries. Neither the answer nor the failure holds the endpoint's key or address. */
export async function makeCall(bindings: Bindings, call: Call, signal: AbortSignal): Promise<CallOutcome> {
  const endpoint = endpointFor(bindings, call.endpoint, call.kind);
  const { timeout_s = DEFAULT_TIMEOUT_SECONDS } = endpoint;
  const timeoutMs = timeout_s * 1000;
  const deadline = new AbortController();
  const tooSlow = (): void =>
    deadline.abort(new EndpointError("down", `It gave no answer within ${timeout_s} s.`));
  const timer = setTimeout(tooSlow, timeoutMs);
  try {
    const answer = await send(endpoint, call.request, {
      timeoutMs,
      retries: RETRIES,
      longestWaitMs: Math.min(LONGEST_WAIT_MS, timeoutMs),
      answerBytes: LIMITS.callAnswerBytes,
      signal: AbortSignal.any([signal, deadline.signal]),
    });
    return { answer: JSON.parse(redactAnswer(JSON.stringify(answer), endpoint)) };
  } catch (error) {
    if (!(error instanceof EndpointError)) throw error;
    return { failure: failureOf(bindings, call.endpoint, error) };
  } finally {
    clearTimeout(timer);
  }
}
