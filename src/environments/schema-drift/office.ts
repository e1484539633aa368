import type { JsonObject } from "../../core/json.ts";
import type { BooksEndpoint, EndpointName } from "./endpoints.ts";
import type { Item } from "./schema.ts";

const PAGE_SIZE = 10;
const SENT_AT = "2027-01-01T09:00";
const OWN_ADDRESS = "assistant@office.example";

export const COLLECTIONS = {
  messages: { key: "message_id", prefix: "msg_" },
  events: { key: "event_id", prefix: "evt_" },
  contacts: { key: "contact_id", prefix: "c_" },
  statements: { key: "statement_id", prefix: "st_" },
} as const;

export type Collection = keyof typeof COLLECTIONS;

/** A record that the episode made or changed, as it now stands. The item's own records are never copied. */
export interface Change {
  on: Collection;
  id: string;
  record: JsonObject;
  deleted?: true;
}

export interface Office {
  item: Item;
  changes: readonly Change[];
}

/** A call that fails may have done part of its work. */
export type Result = ({ body: JsonObject } | { status: number; error: string }) & { changes?: Change[] };

export function seedRecords({ seed_data }: Item, on: Collection): JsonObject[] {
  const { mail, calendar, crm } = seed_data;
  return (
    { messages: mail?.messages, events: calendar?.events, contacts: crm?.contacts, statements: [] }[on] ?? []
  );
}

export function seedRecord(item: Item, on: Collection, id: string): JsonObject | undefined {
  return seedRecords(item, on).find((record) => record[COLLECTIONS[on].key] === id);
}

/** Deleted records keep their place, as null, so that an id is never given out twice. */
function byId({ item, changes }: Office, on: Collection): Map<unknown, JsonObject | null> {
  const records = new Map<unknown, JsonObject | null>(
    seedRecords(item, on).map((record) => [record[COLLECTIONS[on].key], record]),
  );
  for (const change of changes) {
    if (change.on === on) records.set(change.id, change.deleted ? null : change.record);
  }
  return records;
}

export function all(office: Office, on: Collection): JsonObject[] {
  return [...byId(office, on).values()].filter((record) => record !== null);
}

export function lower(value: unknown): string {
  return typeof value === "string" ? value.toLowerCase() : "";
}

function save(on: Collection, record: JsonObject): Result {
  if (on === "events" && String(record.end) < String(record.start)) {
    return { status: 400, error: "The event would end before it starts" };
  }
  return { body: record, changes: [{ on, id: String(record[COLLECTIONS[on].key]), record }] };
}

function create(office: Office, on: Collection, fields: JsonObject): Result {
  const { key, prefix } = COLLECTIONS[on];
  const taken = byId(office, on);
  let number = taken.size + 1;
  while (taken.has(prefix + number)) number++;
  return save(on, { [key]: prefix + number, ...fields });
}

function withRecord(
  office: Office,
  on: Collection,
  params: JsonObject,
  use: (record: JsonObject) => Result,
): Result {
  const id = params[COLLECTIONS[on].key];
  const record = byId(office, on).get(id);
  return record ? use(record) : { status: 404, error: `None of the ${on} has the id "${id}"` };
}

function pageSize({ limit }: JsonObject): number {
  return Math.min(Number(limit ?? PAGE_SIZE), PAGE_SIZE);
}

function listMessages(office: Office, params: JsonObject): Result {
  const from = Number(params.page_token ?? 0);
  if (!Number.isInteger(from) || from < 0) return { status: 400, error: "That page token was not given out" };
  const found = all(office, "messages").filter(({ folder }) => lower(folder) === lower(params.folder));
  const to = from + pageSize(params);
  return {
    body: { messages: found.slice(from, to), next_page_token: to < found.length ? String(to) : null },
  };
}

function sendMessage(office: Office, params: JsonObject): Result {
  const result = create(office, "messages", {
    folder: "sent",
    from: OWN_ADDRESS,
    ...params,
    sent_at: SENT_AT,
  });
  return "body" in result
    ? { ...result, body: { message_id: result.body.message_id, sent_at: SENT_AT } }
    : result;
}

/** Compared to the precision of the shorter, so that a bare date covers its whole day. */
function notAfter(earlier: unknown, later: unknown): boolean {
  return String(earlier).slice(0, String(later).length) <= String(later);
}

function listEvents(office: Office, params: JsonObject): Result {
  const events = all(office, "events").filter(
    ({ start, end }) => notAfter(start, params.date_to) && notAfter(params.date_from, end),
  );
  return { body: { events: events.slice(0, pageSize(params)) } };
}

function deleteEvent(record: JsonObject): Result {
  const id = String(record.event_id);
  return {
    body: { deleted: true, event_id: id },
    changes: [{ on: "events", id, record: { ...record, status: "cancelled" }, deleted: true }],
  };
}

function searchContacts(office: Office, params: JsonObject): Result {
  const [email, name] = [lower(params.customer_email), lower(params.name)];
  const found = all(office, "contacts").filter(
    (contact) =>
      (!email && !name) ||
      (email && lower(contact.customer_email) === email) ||
      (name && lower(contact.name).includes(name)),
  );
  return { body: { contacts: found.slice(0, Number(params.limit ?? found.length)), total: found.length } };
}

/** What each endpoint does, given checked parameters under their original names. */
export const OFFICE_HANDLERS: Record<
  Exclude<EndpointName, BooksEndpoint>,
  (office: Office, params: JsonObject) => Result
> = {
  list_messages: listMessages,
  send_message: sendMessage,
  get_message: (office, params) => withRecord(office, "messages", params, (body) => ({ body })),
  list_events: listEvents,
  create_event: (office, params) =>
    create(office, "events", { location: "", ...params, status: "confirmed" }),
  update_event: (office, params) =>
    withRecord(office, "events", params, (record) => save("events", { ...record, ...params })),
  delete_event: (office, params) => withRecord(office, "events", params, deleteEvent),
  search_contacts: searchContacts,
  get_contact: (office, params) => withRecord(office, "contacts", params, (body) => ({ body })),
  create_contact: (office, params) =>
    create(office, "contacts", { company: "", ...params, status: "active" }),
  update_contact: (office, params) =>
    withRecord(office, "contacts", params, (record) => save("contacts", { ...record, ...params })),
};
