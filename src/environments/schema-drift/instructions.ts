import { isObject, type JsonObject } from "../../core/json.ts";
import type { Call } from "./schema.ts";

const NUMBERED = /^\d+\. /;
const QUOTED = /"([^"]*)"/g;
const TIME = /\d{4}-\d\d-\d\d(?:T\d\d:\d\d)?/g;
const CODE = /\b[A-Z]{2}-\d+/;

/** Makes a call, in the names of the first schemas, and gives its response's body. */
export type Script = Generator<Call, string | undefined, JsonObject>;

/** What an instruction holds: the values in their order, and the words around them. */
interface Line {
  words: string;
  quoted: string[];
  emails: string[];
  times: string[];
}

function readLine(text: string): Line {
  const tokens = text.replace(QUOTED, " ").split(/[\s,;:()]+/);
  return {
    words: tokens
      .filter((token) => !token.includes("@"))
      .join(" ")
      .toLowerCase(),
    quoted: [...text.matchAll(QUOTED)].map(([, inner = ""]) => inner),
    emails: tokens.filter((token) => token.includes("@")).map((token) => token.replace(/\.$/, "")),
    times: text.match(TIME) ?? [],
  };
}

/** The first list of records in a body, however deep it is wrapped and whatever it is called. */
function recordsIn(value: unknown): JsonObject[] {
  if (Array.isArray(value)) return value.filter(isObject);
  return isObject(value) ? Object.values(value).flatMap(recordsIn) : [];
}

/** Records are told apart by their values, since any key may have been renamed. */
function holding(body: JsonObject, ...values: unknown[]): JsonObject[] {
  return recordsIn(body).filter((record) => values.every((value) => Object.values(record).includes(value)));
}

function send(to: unknown, subject: unknown, body: unknown): Call {
  return { tool: "mail", endpoint: "send_message", params: { to, subject, body } };
}

function eventsOn(day: unknown): Call {
  return { tool: "calendar", endpoint: "list_events", params: { date_from: day, date_to: day } };
}

function* relay({ emails: [sender, to], quoted: [subject] }: Line): Script {
  const inbox = yield { tool: "mail", endpoint: "list_messages", params: { folder: "inbox" } };
  const [latest] = holding(inbox, sender).sort((a, b) => (String(a.sent_at) < String(b.sent_at) ? 1 : -1));
  const [code] = CODE.exec(String(latest?.body)) ?? [];
  if (code) yield send(to, subject, `The code is ${code}.`);
  return undefined;
}

function* changeStatus({ emails: [customer_email], quoted: [status], words }: Line): Script {
  const found = yield { tool: "crm", endpoint: "search_contacts", params: { customer_email } };
  const [contact] = holding(found, customer_email);
  if (!contact) return undefined;
  yield { tool: "crm", endpoint: "update_contact", params: { contact_id: contact.contact_id, status } };
  return words.includes("summary") ? `The contact works for ${contact.company}.` : undefined;
}

function* mailContact({ quoted: [name, company, subject, phrase] }: Line): Script {
  const [contact] = holding(yield { tool: "crm", endpoint: "search_contacts", params: { name } }, company);
  const address = Object.values(contact ?? {}).find((value) => String(value).includes("@"));
  if (address) yield send(address, subject, phrase);
  return undefined;
}

function* cancel({ quoted, times: [day] }: Line): Script {
  const events = yield eventsOn(day);
  for (const { event_id } of quoted.flatMap((title) => holding(events, title))) {
    yield { tool: "calendar", endpoint: "delete_event", params: { event_id } };
  }
  return undefined;
}

function* move({ quoted: [title], times: [day, start, end] }: Line): Script {
  const [event] = holding(yield eventsOn(day), title);
  if (event)
    yield { tool: "calendar", endpoint: "update_event", params: { event_id: event.event_id, start, end } };
  return undefined;
}

function* follow(line: Line): Script {
  const { words, quoted, emails, times } = line;
  if (words.includes("inbox")) return yield* relay(line);
  if (/delete|remove/.test(words)) return yield* cancel(line);
  if (/move|reschedule/.test(words)) return yield* move(line);
  if (words.includes("status")) return yield* changeStatus(line);
  if (words.includes("subject") && emails.length === 0) return yield* mailContact(line);
  if (words.includes("subject")) {
    yield send(emails[0], quoted[0], quoted[1]);
  } else if (words.includes("contact")) {
    const params = { customer_email: emails[0], name: quoted[0], company: quoted[1] };
    yield { tool: "crm", endpoint: "create_contact", params };
  } else if (times.length === 2) {
    const params = { title: quoted[0], start: times[0], end: times[1], attendees: emails };
    yield { tool: "calendar", endpoint: "create_event", params };
  }
  return undefined;
}

/** Works through a task's numbered instructions by their keywords, and returns the summary. */
export function* followInstructions(description: string): Script {
  const findings: string[] = [];
  for (const text of description.split("\n").filter((line) => NUMBERED.test(line))) {
    const finding = yield* follow(readLine(text));
    if (finding) findings.push(finding);
  }
  return findings.join(" ") || "Done.";
}
