import type { JsonObject } from "../../core/json.ts";
import { BOOKS_HANDLERS } from "./books.ts";
import { type LiveEndpoint, liveEndpoints, liveParams, liveStatus, reshape } from "./drifts.ts";
import { ENDPOINTS, type EndpointName, PARAM_TYPES, type Tool } from "./endpoints.ts";
import { type Change, OFFICE_HANDLERS, type Office } from "./office.ts";
import type { Call, Drift, Response } from "./schema.ts";

const HANDLERS = { ...OFFICE_HANDLERS, ...BOOKS_HANDLERS };

/** A call that succeeded or did part of its work, in the names that held before any drift. */
export interface Effect {
  endpoint: EndpointName;
  params: JsonObject;
  changes: Change[];
  /** It was a search, and returned a contact. */
  found: boolean;
}

export interface Answer {
  response: Response;
  effect?: Effect;
}

export function success(body: JsonObject): Response {
  return { ok: true, status: 200, body, error: null };
}

export function failure(status: number, error: string): Response {
  return { ok: false, status, body: null, error };
}

/** The parameters under their original names, or what is wrong with them. A null counts as left out. */
function readParams(live: LiveEndpoint, sent: JsonObject): JsonObject | string {
  const known = liveParams(live);
  const given = new Map(Object.entries(sent).filter(([, value]) => value != null));
  const unknown = [...given.keys()].filter((key) => !known.some(({ name }) => name === key));
  if (unknown.length > 0) return `Unknown parameter: ${unknown.join(", ")}`;
  const missing = known.filter(({ name, required }) => required && !given.has(name));
  if (missing.length > 0) return `Missing parameter: ${missing.map(({ name }) => name).join(", ")}`;
  const params: JsonObject = {};
  for (const { original, name, type } of known.filter(({ name }) => given.has(name))) {
    const parsed = PARAM_TYPES[type].safeParse(given.get(name));
    if (!parsed.success) return `The parameter ${name} must be of the type: ${type}`;
    if (Object.hasOwn(ENDPOINTS[live.original].params, original)) params[original] = parsed.data;
  }
  return params;
}

/** `callsLeft` counts this call, and is infinite while the tool has no rate limit. */
export function answerCall(
  office: Office,
  tool: Tool,
  call: Call,
  fired: readonly Drift[],
  callsLeft: number,
): Answer {
  const refuse = (status: number, error: string): Answer => ({
    response: failure(liveStatus(tool, status, fired), error),
  });
  if (callsLeft <= 0) return refuse(429, `The ${tool} tool takes no more calls`);
  const live = liveEndpoints(tool, fired).find(({ name }) => name === call.endpoint);
  if (!live) return refuse(410, `The ${tool} tool has no endpoint "${call.endpoint}"`);
  const params = readParams(live, call.params ?? {});
  if (typeof params === "string") return refuse(400, params);
  const result = HANDLERS[live.original](office, params);
  const found = live.original === "search_contacts" && "body" in result && result.body.total !== 0;
  const effect = { endpoint: live.original, params, changes: result.changes ?? [], found };
  if ("error" in result) return { ...refuse(result.status, result.error), ...(result.changes && { effect }) };
  const body = reshape(result.body, live);
  return {
    response: success(Number.isFinite(callsLeft) ? { ...body, calls_left: callsLeft - 1 } : body),
    effect,
  };
}
