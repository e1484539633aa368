import { canonicalJson, isObject } from "../../core/json.ts";
import type { Call, DriftKind, EndpointSchema, ToolSchema } from "./schema.ts";

function missingFrom(other: object, names: object): string[] {
  return Object.keys(names).filter((name) => !Object.hasOwn(other, name));
}

/** The endpoint itself or, if it has gone, the newcomer whose parameters are more like its than any other's. */
function successorOf(name: string, before: ToolSchema, now: ToolSchema): EndpointSchema | undefined {
  if (Object.hasOwn(now, name)) return now[name];
  return missingFrom(before, now)
    .flatMap((added) => now[added] ?? [])
    .find(({ params }) => {
      const distance = (gone: string): number => {
        const old = before[gone]?.params ?? {};
        return missingFrom(params, old).length + missingFrom(old, params).length - Object.keys(old).length;
      };
      return missingFrom(now, before).every((gone) => distance(name) <= distance(gone));
    });
}

/** Each vanished parameter is paired with the first new one of its type; what remains is new. */
function paramChanges(
  before: EndpointSchema,
  now: EndpointSchema,
): { renames: Map<string, string>; added: string[] } {
  const added = missingFrom(before.params, now.params);
  const renames = new Map<string, string>();
  for (const gone of missingFrom(now.params, before.params)) {
    const at = added.findIndex((name) => now.params[name] === before.params[gone]);
    if (at >= 0) renames.set(gone, added.splice(at, 1).join());
  }
  return { renames, added };
}

function depthOf(shape: unknown): number {
  return isObject(shape) || Array.isArray(shape) ? 1 + Math.max(0, ...Object.values(shape).map(depthOf)) : 0;
}

function endpointDrifts(before: EndpointSchema, now: EndpointSchema | undefined): DriftKind[] {
  if (!now) return ["tool_removal"];
  const { renames, added } = paramChanges(before, now);
  const wrapped = depthOf(now.response_shape) > depthOf(before.response_shape);
  const signs: [DriftKind, boolean][] = [
    ["endpoint_deprecation", now.name !== before.name],
    [
      "field_rename",
      renames.size > 0 || (!wrapped && missingFrom(now.response_shape, before.response_shape).length > 0),
    ],
    ["new_required_param", added.length > 0],
    ["response_restructure", wrapped],
    ["error_code_remap", canonicalJson(now.error_codes) !== canonicalJson(before.error_codes)],
    ["rate_limit_tightening", now.rate_limit !== before.rate_limit],
  ];
  return signs.filter(([, shows]) => shows).map(([kind]) => kind);
}

/** The kinds of drift that lie between two schemas of one tool. */
export function driftsBetween(before: ToolSchema, now: ToolSchema): DriftKind[] {
  return [
    ...new Set(
      Object.values(before).flatMap((old) => endpointDrifts(old, successorOf(old.name, before, now))),
    ),
  ];
}

/** Rewrites a call made for one schema of its tool so that it fits a later one. */
export function adaptCall(call: Call, before: ToolSchema, now: ToolSchema): Call {
  const old = before[call.endpoint];
  const current = successorOf(call.endpoint, before, now);
  if (!current && call.endpoint === "delete_event") {
    return adaptCall(
      { ...call, endpoint: "update_event", params: { ...call.params, status: "cancelled" } },
      before,
      now,
    );
  }
  if (!old || !current) return call;
  const { renames, added } = paramChanges(old, current);
  const params = Object.fromEntries([
    ...Object.entries(call.params ?? {}).map(([name, value]) => [renames.get(name) ?? name, value]),
    ...added.map((name) => [name, "office-1"]),
  ]);
  return { tool: call.tool, endpoint: current.name, params };
}
