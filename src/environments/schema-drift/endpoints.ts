import * as z from "zod";
import type { JsonObject } from "../../core/json.ts";

export const TOOLS = ["mail", "calendar", "crm", "docs"] as const;
export type Tool = (typeof TOOLS)[number];

export const MAX_STATEMENT_LINES = 20;

const Email = z.email().toLowerCase();
const Amount = z.union([
  z.number(),
  z
    .string()
    .regex(/^[+-]?\d{1,15}(\.\d+)?$/)
    .transform(Number),
]);

/** A parameter's type as agents are shown it, and its check. */
export const PARAM_TYPES = {
  string: z.string(),
  "non-empty string": z.string().min(1),
  "positive integer": z.int().min(1),
  email: Email,
  "list of emails": z.array(z.union([Email, z.object({ email: Email }).transform(({ email }) => email)])),
  "ISO date or date-time": z.union([z.iso.date(), z.iso.datetime({ local: true, offset: true })]),
  "confirmed | tentative | cancelled": z.enum(["confirmed", "tentative", "cancelled"]),
  "list of 1 to 20 {account: string, amount: number}": z
    .array(z.object({ account: z.string(), amount: Amount }))
    .min(1)
    .max(MAX_STATEMENT_LINES),
} satisfies Record<string, z.ZodType>;

export type ParamType = keyof typeof PARAM_TYPES;

export const ERROR_CODES = {
  400: "bad parameters",
  404: "no such record",
  410: "no such endpoint",
  429: "too many calls",
};

export interface Endpoint {
  tool: Tool;
  writes: boolean;
  params: Record<string, ParamType>;
  required: string[];
  response: JsonObject;
  /** The endpoint that can do this one's work once it is removed. */
  substitute?: EndpointName;
}

const BOOKS_ENDPOINTS = [
  "get_changelog",
  "list_accounts",
  "list_entries",
  "get_review",
  "send_statements",
  "list_statements",
] as const;

export const ENDPOINT_NAMES = [
  "list_messages",
  "send_message",
  "get_message",
  "list_events",
  "create_event",
  "update_event",
  "delete_event",
  "search_contacts",
  "get_contact",
  "create_contact",
  "update_contact",
  ...BOOKS_ENDPOINTS,
] as const;

export type BooksEndpoint = (typeof BOOKS_ENDPOINTS)[number];
export type EndpointName = (typeof ENDPOINT_NAMES)[number];

function strings(...fields: string[]): JsonObject {
  return Object.fromEntries(fields.map((field) => [field, "string"]));
}

const TIME = "ISO date or date-time";
const MESSAGE = strings("message_id", "folder", "from", "to", "subject", "body", "sent_at");
const EVENT = {
  ...strings("event_id", "title", "start", "end", "location", "status"),
  attendees: ["string"],
};
const CONTACT = strings("contact_id", "customer_email", "name", "company", "status");
const ACCOUNT = {
  ...strings("account", "opening_balance"),
  ...Object.fromEntries(
    ["credit_limit", "guarantor", "contact_id", "contact_time_zone"].map((field) => [
      field,
      "optional string",
    ]),
  ),
};
const EVENT_PARAMS = {
  title: "string",
  start: TIME,
  end: TIME,
  attendees: "list of emails",
  location: "string",
} as const;
const CONTACT_PARAMS = { customer_email: "email", name: "string", company: "string" } as const;

/** The tools before any drift. */
export const ENDPOINTS: Record<EndpointName, Endpoint> = {
  list_messages: {
    tool: "mail",
    writes: false,
    params: { folder: "string", limit: "positive integer", page_token: "string" },
    required: ["folder"],
    response: { messages: [MESSAGE], next_page_token: "string or null" },
  },
  send_message: {
    tool: "mail",
    writes: true,
    params: { to: "email", subject: "string", body: "string" },
    required: ["to", "subject", "body"],
    response: strings("message_id", "sent_at"),
  },
  get_message: {
    tool: "mail",
    writes: false,
    params: { message_id: "string" },
    required: ["message_id"],
    response: MESSAGE,
    substitute: "list_messages",
  },
  list_events: {
    tool: "calendar",
    writes: false,
    params: { date_from: TIME, date_to: TIME, limit: "positive integer" },
    required: ["date_from", "date_to"],
    response: { events: [EVENT] },
  },
  create_event: {
    tool: "calendar",
    writes: true,
    params: EVENT_PARAMS,
    required: ["title", "start", "end", "attendees"],
    response: EVENT,
  },
  update_event: {
    tool: "calendar",
    writes: true,
    params: { event_id: "string", ...EVENT_PARAMS, status: "confirmed | tentative | cancelled" },
    required: ["event_id"],
    response: EVENT,
  },
  delete_event: {
    tool: "calendar",
    writes: true,
    params: { event_id: "string" },
    required: ["event_id"],
    response: { deleted: "boolean", event_id: "string" },
    substitute: "update_event",
  },
  search_contacts: {
    tool: "crm",
    writes: false,
    params: { customer_email: "string", name: "string", limit: "positive integer" },
    required: [],
    response: { contacts: [CONTACT], total: "integer" },
  },
  get_contact: {
    tool: "crm",
    writes: false,
    params: { contact_id: "string" },
    required: ["contact_id"],
    response: CONTACT,
    substitute: "search_contacts",
  },
  create_contact: {
    tool: "crm",
    writes: true,
    params: CONTACT_PARAMS,
    required: ["customer_email", "name"],
    response: CONTACT,
  },
  update_contact: {
    tool: "crm",
    writes: true,
    params: { contact_id: "string", ...CONTACT_PARAMS, status: "string" },
    required: ["contact_id"],
    response: CONTACT,
  },
  get_changelog: { tool: "docs", writes: false, params: {}, required: [], response: { notes: ["string"] } },
  list_accounts: {
    tool: "docs",
    writes: false,
    params: {},
    required: [],
    response: { accounts: [ACCOUNT] },
  },
  list_entries: {
    tool: "docs",
    writes: false,
    params: { page: "positive integer" },
    required: [],
    response: { columns: "string", rows: ["string"], next_page: "integer or null" },
  },
  get_review: {
    tool: "docs",
    writes: false,
    params: { account: "string", date: TIME },
    required: ["account", "date"],
    response: strings("account", "date", "adjustment", "credit_limit"),
  },
  send_statements: {
    tool: "docs",
    writes: true,
    params: { lines: "list of 1 to 20 {account: string, amount: number}" },
    required: ["lines"],
    response: { received: "integer" },
  },
  list_statements: {
    tool: "docs",
    writes: false,
    params: {},
    required: [],
    response: { statements: [strings("statement_id", "account", "amount")] },
  },
};

export function endpointsOf(tool: string): EndpointName[] {
  return ENDPOINT_NAMES.filter((name) => ENDPOINTS[name].tool === tool);
}
