import { invalid } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { ModelRequest } from "../../core/outside/calls.ts";
import { EndpointError } from "../../endpoints/errors.ts";
import { askModel } from "../../endpoints/model.ts";
import type { ModelReply } from "../../endpoints/reply.ts";
import {
  type Endpoint,
  LONGEST_TIMEOUT_SECONDS,
  redactAnswer,
  redactMessage,
} from "../../endpoints/setting.ts";
import { type Bindings, endpointsOf } from "../bindings.ts";

type ModelEndpoint = Extract<Endpoint, { base_url: string }>;

/** `reference` is NAME or NAME/MODEL. An entry's price is that of its own model, so another model has none. */
export function modelEndpoint(bindings: Bindings, reference: string): ModelEndpoint {
  const [name = "", ...rest] = reference.split("/");
  const endpoints = endpointsOf(bindings);
  const endpoint = endpoints.get(name);
  if (!endpoint || "url" in endpoint) {
    const models = [...endpoints].filter(([, known]) => !("url" in known)).map(([known]) => known);
    throw invalid(
      ["model"],
      `The setting ENDPOINTS has no model "${name}"; it has ${models.join(", ") || "none"}`,
    );
  }
  const model = rest.length === 0 ? endpoint.model : rest.join("/");
  if (model === "") throw invalid(["model"], "A model is NAME or NAME/MODEL");
  return model === endpoint.model ? endpoint : { ...endpoint, model, price: undefined };
}

/** ENDPOINTS may have changed since the evaluation began, and one score must not mix two models. */
function unchangedEndpoint(bindings: Bindings, reference: string, model: string): ModelEndpoint {
  try {
    const endpoint = modelEndpoint(bindings, reference);
    if (endpoint.model === model) return endpoint;
  } catch (error) {
    throw new EndpointError("hopeless", (error as Error).message);
  }
  throw new EndpointError("hopeless", `In ENDPOINTS, "${reference}" is no longer the model ${model}`);
}

/** One try; the schedule decides on further ones. Neither the reply nor an error holds a key or an address. */
export async function askEndpoint(
  bindings: Bindings,
  reference: string,
  model: string,
  request: ModelRequest,
): Promise<ModelReply> {
  const endpoint = unchangedEndpoint(bindings, reference, model);
  try {
    const reply = await askModel(endpoint, request, {
      timeoutMs: (endpoint.timeout_s ?? LONGEST_TIMEOUT_SECONDS) * 1000,
      retries: 0,
      longestWaitMs: 0,
      answerBytes: LIMITS.callAnswerBytes,
    });
    return JSON.parse(redactAnswer(JSON.stringify(reply), endpoint));
  } catch (error) {
    if (!(error instanceof EndpointError)) throw error;
    const { kind, summary, details } = error;
    throw new EndpointError(kind, summary, {
      ...details,
      quote: redactMessage(details.quote ?? "", [endpoint]),
    });
  }
}
