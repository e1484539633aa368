import { isObject, type JsonObject } from "../../core/json.ts";
import {
  ENDPOINTS,
  type EndpointName,
  ERROR_CODES,
  endpointsOf,
  type ParamType,
  type Tool,
} from "./endpoints.ts";
import type { Drift, EndpointSchema, ToolSchema } from "./schema.ts";

const DEFAULT_RENAMES: Partial<Record<EndpointName, Record<string, string>>> = {
  list_messages: { messages: "items", next_page_token: "next_cursor" },
  create_event: { attendees: "participants" },
};
const DEFAULT_REPLACEMENTS: Partial<Record<EndpointName, string>> = {
  send_message: "messages.send",
  update_contact: "contacts.patch",
};

/** Fills in what an inline drift leaves out. */
export function withDefaults(drift: Drift): Drift {
  const { endpoint } = drift;
  switch (drift.kind) {
    case "field_rename":
      if (drift.renames) return drift;
      if (drift.tool === "crm")
        return { ...drift, endpoint: null, renames: { customer_email: "email_address" } };
      return { ...drift, renames: endpoint && DEFAULT_RENAMES[endpoint] };
    case "endpoint_deprecation":
      return {
        ...drift,
        replacement: drift.replacement ?? (endpoint && DEFAULT_REPLACEMENTS[endpoint]) ?? `${endpoint}_v2`,
      };
    case "new_required_param":
      return { ...drift, param: drift.param ?? "idempotency_key" };
    case "rate_limit_tightening":
      return { ...drift, endpoint: null, calls_allowed: drift.calls_allowed ?? 2 };
    case "response_restructure":
      return { ...drift, wrapper: drift.wrapper ?? ["data"] };
    case "error_code_remap":
      return { ...drift, endpoint: null, codes: drift.codes ?? { 400: 422, 410: 404, 404: 400 } };
    case "tool_removal":
      return drift;
  }
}

function changes(drift: Drift, name: EndpointName): boolean {
  return ENDPOINTS[name].tool === drift.tool && (drift.endpoint ?? name) === name;
}

/** Whether the endpoint is one that the drift changes, or the way around one that it removes. */
export function concerns(drift: Drift, name: EndpointName): boolean {
  if (changes(drift, name)) return true;
  return drift.kind === "tool_removal" && !!drift.endpoint && ENDPOINTS[drift.endpoint].substitute === name;
}

/** The renamed fields that a caller can send. A rename of response keys alone has none. */
export function renamedParams(drift: Drift): string[] {
  if (drift.kind !== "field_rename") return [];
  const endpoints = endpointsOf(drift.tool).filter((name) => changes(drift, name));
  return Object.keys(drift.renames ?? {}).filter((field) =>
    endpoints.some((name) => Object.hasOwn(ENDPOINTS[name].params, field)),
  );
}

/** Whether a successful call, in its original names, shows that the caller has coped with the drift. */
export function adaptsTo(drift: Drift, name: EndpointName, params: JsonObject): boolean {
  const renamed = renamedParams(drift);
  return concerns(drift, name) && (renamed.length === 0 || renamed.some((field) => params[field]));
}

/** An endpoint as some drifts have left it. */
export interface LiveEndpoint {
  original: EndpointName;
  name: string;
  removed: boolean;
  renames: Map<string, string>;
  added: string[];
  wrapper: string[];
}

export function liveEndpoint(original: EndpointName, drifts: readonly Drift[]): LiveEndpoint {
  const of = (kind: Drift["kind"]): Drift[] =>
    drifts.filter((drift) => drift.kind === kind && changes(drift, original));
  return {
    original,
    name: of("endpoint_deprecation").at(-1)?.replacement ?? original,
    removed: of("tool_removal").length > 0,
    renames: new Map(of("field_rename").flatMap(({ renames }) => Object.entries(renames ?? {}))),
    added: of("new_required_param").flatMap(({ param }) => param ?? []),
    wrapper: of("response_restructure").at(-1)?.wrapper ?? [],
  };
}

export function liveEndpoints(tool: Tool, drifts: readonly Drift[]): LiveEndpoint[] {
  return endpointsOf(tool)
    .map((name) => liveEndpoint(name, drifts))
    .filter(({ removed }) => !removed);
}

export interface LiveParam {
  original: string;
  name: string;
  type: ParamType;
  required: boolean;
}

export function liveParams({ original, renames, added }: LiveEndpoint): LiveParam[] {
  const { params, required } = ENDPOINTS[original];
  return [
    ...Object.entries(params).map(([field, type]) => ({
      original: field,
      name: renames.get(field) ?? field,
      type,
      required: required.includes(field),
    })),
    ...added.map((name): LiveParam => ({ original: name, name, type: "non-empty string", required: true })),
  ];
}

function renameKeys(value: unknown, renames: Map<string, string>): unknown {
  if (Array.isArray(value)) return value.map((child) => renameKeys(child, renames));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [renames.get(key) ?? key, renameKeys(child, renames)]),
  );
}

/** A response body, or its shape, as the drifted endpoint gives it. */
export function reshape(body: JsonObject, { renames, wrapper }: LiveEndpoint): JsonObject {
  const renamed = renames.size > 0 ? (renameKeys(body, renames) as JsonObject) : body;
  return wrapper.reduceRight((inner, key) => ({ [key]: inner }), renamed);
}

export function liveStatus(tool: Tool, status: number, drifts: readonly Drift[]): number {
  const remap = drifts.findLast((drift) => drift.tool === tool && drift.kind === "error_code_remap");
  return remap?.codes?.[String(status) as "400"] ?? status;
}

export function isRateLimit(drift: Drift, tool: string): boolean {
  return drift.tool === tool && drift.kind === "rate_limit_tightening";
}

export function toolSchema(tool: Tool, drifts: readonly Drift[]): ToolSchema {
  const rate_limit = drifts.findLast((drift) => isRateLimit(drift, tool))?.calls_allowed;
  const error_codes: Record<string, string> = {};
  for (const [original, meaning] of Object.entries(ERROR_CODES)) {
    const status = liveStatus(tool, Number(original), drifts);
    error_codes[status] = error_codes[status] ? `${error_codes[status]}, or ${meaning}` : meaning;
  }
  const describe = (live: LiveEndpoint): EndpointSchema => {
    const params = liveParams(live);
    const schema = {
      name: live.name,
      params: Object.fromEntries(params.map(({ name, type }) => [name, type])),
      required: params.filter(({ required }) => required).map(({ name }) => name),
      response_shape: reshape(ENDPOINTS[live.original].response, live),
      error_codes,
    };
    if (rate_limit == null) return schema;
    return { ...schema, response_shape: { ...schema.response_shape, calls_left: "integer" }, rate_limit };
  };
  return Object.fromEntries(liveEndpoints(tool, drifts).map((live) => [live.name, describe(live)]));
}
