import type { Setting } from "../../core/environment.ts";
import type { JsonObject } from "../../core/json.ts";
import { adaptsTo, concerns, liveEndpoint, liveParams, renamedParams } from "./drifts.ts";
import {
  ENDPOINTS,
  type EndpointName,
  endpointsOf,
  MAX_STATEMENT_LINES,
  type ParamType,
} from "./endpoints.ts";
import { matchGoals, tallyKeys } from "./goals.ts";
import { COLLECTIONS } from "./office.ts";
import { callsLeft, driftsOf, fire, firedBy, type Tracked } from "./progress.ts";
import { RULE_SETS } from "./rules.ts";
import type { Action, Goal, Item } from "./schema.ts";
import { type State, trackedIn } from "./state.ts";

/** Strict rules charge for characters, so what no goal checks is as short as its type allows. */
const SHORTEST: Record<ParamType, unknown> = {
  string: "a",
  "non-empty string": "a",
  "positive integer": 1,
  email: "a@b.co",
  "list of emails": [],
  "ISO date or date-time": "2027-01-01",
  "confirmed | tentative | cancelled": "confirmed",
  "list of 1 to 20 {account: string, amount: number}": [],
};

const STATUS_KEY = /^(?:calendar\.(.+)|crm\.contact_(.+))_status$/;

/** A call in the names that held before any drift. */
interface Intent {
  endpoint: EndpointName;
  params: JsonObject;
}

function intentFor({ on, id, equals, mentions }: Goal): Intent[] {
  if (on === "summary" || on === "statements") return [];
  const fields = { ...mentions, ...equals };
  if (on === "messages") return [{ endpoint: "send_message", params: fields }];
  if (id === undefined)
    return [{ endpoint: on === "events" ? "create_event" : "create_contact", params: fields }];
  const params = { [COLLECTIONS[on].key]: id, ...fields };
  if (on === "contacts") return [{ endpoint: "update_contact", params }];
  const onlyCancels = fields.status === "cancelled" && Object.keys(fields).length === 1;
  return [{ endpoint: onlyCancels ? "delete_event" : "update_event", params }];
}

function statementIntents(unmet: Goal[], { books }: Item): Intent[] {
  const lines = unmet
    .filter(({ on }) => on === "statements")
    .map(({ equals }) => ({ account: equals?.account, amount: Number(equals?.amount) }))
    .slice(0, Math.min(books?.batch_limit ?? Infinity, MAX_STATEMENT_LINES));
  return lines.length > 0 ? [{ endpoint: "send_statements", params: { lines } }] : [];
}

/** The next calls towards goals that are given as keys of the agent's state. */
function intentsForKeys(expected: JsonObject, actual: JsonObject): Intent[] {
  const unmet = (key: string): boolean =>
    Object.hasOwn(expected, key) && tallyKeys({ [key]: expected[key] }, actual).met === 0;
  const short = (key: string): boolean => Number(actual[key] ?? 0) < Number(expected[key]);
  const intents = Object.keys(expected)
    .filter(unmet)
    .flatMap((key) => {
      const [, event, contact] = STATUS_KEY.exec(key) ?? [];
      const id = event ?? contact;
      const equals = { status: String(expected[key]) };
      return id ? intentFor({ on: event ? "events" : "contacts", id, equals }) : [];
    });
  const last = expected["mail.last_sent_to"];
  const reached = new Set([actual["mail.all_recipients"], last].flat());
  const waiting = [expected["mail.all_recipients"] ?? []].flat().find((address) => !reached.has(address));
  if (waiting || unmet("mail.last_sent_to") || short("mail.sent_count")) {
    intents.push({ endpoint: "send_message", params: { to: waiting ?? last } });
  }
  if (unmet("calendar.last_event_attendees") || short("calendar.events_count")) {
    intents.push({
      endpoint: "create_event",
      params: { attendees: expected["calendar.last_event_attendees"] },
    });
  }
  return intents;
}

/** The oracle knows every id, so it reads only where a drift would otherwise go unanswered. */
function lookups(tracked: Tracked[], writes: Intent[]): Intent[] {
  const open = driftsOf(tracked.filter(({ progress }) => !progress.adapted))
    .filter((drift) => !writes.some(({ endpoint, params }) => adaptsTo(drift, endpoint, params)))
    .toSorted((a, b) => Number(!a.endpoint) - Number(!b.endpoint));
  return open.flatMap((drift) => {
    // A tool's first endpoint is its listing, which succeeds without any id.
    const [endpoint] = endpointsOf(drift.tool);
    if (!endpoint || !concerns(drift, endpoint)) return [];
    const types = ENDPOINTS[endpoint].params;
    const renamed = open.filter((other) => concerns(other, endpoint)).flatMap(renamedParams);
    const params = Object.fromEntries(
      renamed.flatMap((field) => (types[field] ? [[field, SHORTEST[types[field]]]] : [])),
    );
    return adaptsTo(drift, endpoint, params) ? [{ endpoint, params }] : [];
  });
}

/** Spells the call as the tool will take it, once the drifts that this very call sets off have fired. */
function spell({ endpoint, params }: Intent, tracked: Tracked[], step: number): Action {
  const { tool, substitute } = ENDPOINTS[endpoint];
  const live = liveEndpoint(endpoint, driftsOf(firedBy(fire(tracked, step, endpoint))));
  if (live.removed && substitute) return spell({ endpoint: substitute, params }, tracked, step);
  const entries = liveParams(live).flatMap(({ original, name, type, required }) => {
    const value =
      (Object.hasOwn(params, original) ? params[original] : undefined) ??
      (required ? SHORTEST[type] : undefined);
    return value === undefined ? [] : [[name, value]];
  });
  const sent = entries.length > 0 ? { params: Object.fromEntries(entries) } : {};
  return { type: "call_tool", tool_call: { tool, endpoint: live.name, ...sent } };
}

export function oracle({ item, state, rules }: Setting<Item> & { state: State }): Action {
  const tracked = trackedIn(item, state);
  const { unmet } = matchGoals(item, state, RULE_SETS[rules].readsDenials);
  const writes = [
    ...statementIntents(unmet, item),
    ...unmet.flatMap(intentFor),
    ...intentsForKeys(item.ground_truth_final_state, state.agent_state),
  ];
  // Without after_calls a drift may fire late, and a rate limit may leave no calls to spare: goals come first.
  const triggered = tracked.filter(
    ({ drift, progress }) => drift.after_calls === 0 || (writes.length === 0 && progress.fired_at !== null),
  );
  const next = [...lookups(triggered, writes), ...writes].find(
    ({ endpoint }) => callsLeft(tracked, ENDPOINTS[endpoint].tool) > 0,
  );
  if (next) return spell(next, tracked, state.step + 1);
  const unreported = firedBy(fire(tracked, state.step + 1)).find(({ progress }) => !progress.detected)?.drift;
  if (unreported)
    return { type: "report_drift", report: { tool: unreported.tool, drift_kind: unreported.kind } };
  const told = unmet
    .filter(({ on }) => on === "summary")
    .flatMap(({ equals, mentions }) => Object.values({ ...mentions, ...equals }));
  return told.length > 0
    ? { type: "complete_task", complete: { summary: told.join(" ") } }
    : { type: "complete_task" };
}
