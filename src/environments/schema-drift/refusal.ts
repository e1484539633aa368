import { isObject } from "../../core/json.ts";
import { withDefaults } from "./drifts.ts";
import { ENDPOINTS, endpointsOf } from "./endpoints.ts";
import { COLLECTIONS, type Collection, seedRecord, seedRecords } from "./office.ts";
import type { Drift, DriftKind, Goal, Item } from "./schema.ts";

const NEED_AN_ENDPOINT: DriftKind[] = ["endpoint_deprecation", "new_required_param", "tool_removal"];

function keysIn(shape: unknown): string[] {
  if (Array.isArray(shape)) return shape.flatMap(keysIn);
  return isObject(shape) ? Object.entries(shape).flatMap(([key, child]) => [key, ...keysIn(child)]) : [];
}

function driftFault(drift: Drift, item: Item): string | undefined {
  const { tool, kind, endpoint } = drift;
  if (!item.required_tools.includes(tool)) return `${tool} is not in required_tools`;
  if (endpoint && ENDPOINTS[endpoint].tool !== tool) return `${tool} has no endpoint ${endpoint}`;
  if (!endpoint && NEED_AN_ENDPOINT.includes(kind)) return `${kind} needs an endpoint`;
  if (drift.fires_at_step == null && drift.after_calls == null) return "give fires_at_step or after_calls";
  if (kind !== "field_rename") return undefined;
  const renamed = Object.keys(drift.renames ?? {});
  if (renamed.length === 0) return "give renames, from old field names to new ones";
  const fields = fieldsOf(drift);
  const unknown = renamed.find((field) => !fields.includes(field));
  return unknown && `${endpoint ?? tool} has no field "${unknown}" to rename`;
}

function fieldsOf({ tool, endpoint }: Drift): string[] {
  return (endpoint ? [endpoint] : endpointsOf(tool)).flatMap((name) =>
    keysIn([ENDPOINTS[name].params, ENDPOINTS[name].response]),
  );
}

function newNames({ renames, param, replacement }: Drift): string[] {
  return [...Object.values(renames ?? {}), param, replacement].filter((name) => name != null);
}

/** A new name that already means something else would make an endpoint ambiguous. */
function clash(drift: Drift, earlier: Drift[]): string | undefined {
  const overlaps = ({ tool, endpoint, replacement }: Drift): boolean =>
    tool === drift.tool && (!endpoint || !drift.endpoint || endpoint === drift.endpoint || !!replacement);
  const taken = [
    ...endpointsOf(drift.tool),
    ...fieldsOf(drift),
    ...earlier.filter(overlaps).flatMap(newNames),
  ];
  const name = newNames(drift).find((fresh, at, all) => taken.includes(fresh) || all.indexOf(fresh) !== at);
  return name && `the name "${name}" is already in use`;
}

function goalFault({ on, id, equals, mentions }: Goal, item: Item): string | undefined {
  const fields = Object.keys({ ...equals, ...mentions });
  const known = {
    messages: keysIn(ENDPOINTS.send_message.params),
    events: keysIn(ENDPOINTS.update_event.params),
    contacts: keysIn(ENDPOINTS.update_contact.params),
    statements: ["account", "amount"],
    summary: ["summary"],
  }[on];
  const unknown = fields.find((field) => !known.includes(field));
  if (unknown) return `a goal on ${on} cannot check "${unknown}", only ${known.join(", ")}`;
  if (fields.length === 0) return "give equals or mentions";
  if (id === undefined) return undefined;
  if (on !== "events" && on !== "contacts") return `a goal on ${on} takes no id`;
  return seedRecord(item, on, id) ? undefined : `none of the ${on} in seed_data has the id "${id}"`;
}

/** Why an item that fits the schema still cannot be played. */
export function refusal(item: Item): string | undefined {
  if (item.goals.length > 0 && Object.keys(item.ground_truth_final_state).length > 0) {
    return "Give goals or ground_truth_final_state, not both";
  }
  if (item.required_tools.includes("docs") && !item.books) return "The docs tool needs books";
  for (const on of Object.keys(COLLECTIONS) as Collection[]) {
    const ids = seedRecords(item, on).map((record) => record[COLLECTIONS[on].key]);
    if (new Set(ids).size < ids.length) return `seed_data: two ${on} have the same id`;
  }
  const drifts = item.drift_plan.map(withDefaults);
  for (const [at, drift] of drifts.entries()) {
    const fault = driftFault(drift, item) ?? clash(drift, drifts.slice(0, at));
    if (fault) return `drift_plan.${at}: ${fault}`;
  }
  for (const [at, goal] of item.goals.entries()) {
    const fault = goalFault(goal, item);
    if (fault) return `goals.${at}: ${fault}`;
  }
  return undefined;
}
