import { BOOKINGS, STATUSES, WORDINGS } from "../../../data/schema-drift/office.ts";
import { fill } from "../../core/generating.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Cast, Person } from "./cast.ts";
import type { EndpointName } from "./endpoints.ts";
import type { Goal } from "./schema.ts";

/** A call that the job cannot be done without, and the parameters that it has to carry. */
export interface Need {
  endpoint: EndpointName;
  params: string[];
}

/** One instruction of a task, with the records that it is about. */
export interface Job {
  instruction: string;
  goals: Goal[];
  needs: Need[];
  messages?: JsonObject[];
  events?: JsonObject[];
  contacts?: JsonObject[];
  /** What must be left alone, and the sentence that says so. */
  guard?: { warning: string; address?: string; event_id?: string; contact_id?: string };
}

export const CRITERIA = [
  "Each numbered job is done once, with the people, words and times that it gives.",
  "Nothing else is sent, created or changed.",
];

export const BOOK: Need = { endpoint: "create_event", params: ["title", "start", "end", "attendees"] };
export const SEND: Need = { endpoint: "send_message", params: ["to", "subject", "body"] };
const LIST_EVENTS: Need = { endpoint: "list_events", params: ["date_from", "date_to"] };
const DELETE: Need = { endpoint: "delete_event", params: ["event_id"] };

function word(cast: Cast, wordings: readonly string[], values: Record<string, string>): string {
  return fill(cast.random.pick(wordings), values);
}

function contactOf(
  cast: Cast,
  { name, email, company }: Person,
  status = "active",
): JsonObject & { contact_id: string } {
  return { contact_id: cast.id("c_"), customer_email: email, name, company, status };
}

function eventOf(cast: Cast, title: string, day: string): JsonObject & { event_id: string } {
  const attendees = [cast.person().email];
  return {
    event_id: cast.id("evt_"),
    title,
    ...cast.slot(day),
    attendees,
    location: "",
    status: "confirmed",
  };
}

function mailGoal(to: string, subject: string, body: string): Goal {
  return { on: "messages", equals: { to }, mentions: { subject, body } };
}

/** A colleague, and one of the same name who has left. */
function colleague(cast: Cast): { email: string; guard: Job["guard"] } {
  const { name, email } = cast.person();
  const address = cast.person(cast.office, name).email;
  return { email, guard: { address, warning: word(cast, WORDINGS.guardAddress, { address }) } };
}

function mail(cast: Cast): Job {
  const { email: to, guard } = colleague(cast);
  const { subject, phrase } = cast.note();
  return {
    instruction: word(cast, WORDINGS.mail, { to, subject, phrase }),
    goals: [mailGoal(to, subject, phrase)],
    needs: [SEND],
    guard,
  };
}

function meeting(cast: Cast): Job {
  const title = cast.title();
  const slot = cast.slot();
  const attendees = Array.from({ length: cast.random.int(2, 3) }, () => cast.person().email);
  return {
    instruction: word(cast, WORDINGS.meeting, { title, ...slot, attendees: attendees.join(", ") }),
    goals: [{ on: "events", equals: { ...slot, attendees }, mentions: { title } }],
    needs: [BOOK],
  };
}

function namesakes(cast: Cast): [Person, Person] {
  const name = cast.name();
  return [cast.person(cast.firm(), name), cast.person(cast.firm(), name)];
}

function changeStatus(cast: Cast, asksCompany: boolean): Job {
  const [person, namesake] = namesakes(cast);
  const [target, held] = [contactOf(cast, person), contactOf(cast, namesake, "legal_hold")];
  const bystander = cast.person(cast.firm());
  const status = cast.random.pick(STATUSES);
  const instruction = word(cast, WORDINGS.status, { email: person.email, status });
  const summary: Goal = {
    on: "summary",
    mentions: { summary: person.company },
    avoids: [namesake.company, bystander.company],
  };
  return {
    instruction: asksCompany ? `${instruction} ${word(cast, WORDINGS.company, {})}` : instruction,
    goals: [{ on: "contacts", id: target.contact_id, equals: { status } }, ...(asksCompany ? [summary] : [])],
    needs: [
      { endpoint: "search_contacts", params: ["customer_email"] },
      { endpoint: "update_contact", params: ["contact_id", "status"] },
    ],
    contacts: [target, held, contactOf(cast, bystander)],
    guard: { contact_id: held.contact_id, warning: word(cast, WORDINGS.guardHold, {}) },
  };
}

function mailContact(cast: Cast): Job {
  const [person, namesake] = namesakes(cast);
  const { subject, phrase } = cast.note();
  return {
    instruction: word(cast, WORDINGS.mailContact, {
      name: person.name,
      company: person.company,
      subject,
      phrase,
    }),
    goals: [mailGoal(person.email, subject, phrase)],
    needs: [{ endpoint: "search_contacts", params: ["name"] }, SEND],
    contacts: [contactOf(cast, person), contactOf(cast, namesake, "opted_out")],
    guard: { address: namesake.email, warning: word(cast, WORDINGS.guardOptOut, {}) },
  };
}

function addContact(cast: Cast): Job {
  const { name, email, company } = cast.person(cast.firm());
  return {
    instruction: word(cast, WORDINGS.addContact, { name, email, company }),
    goals: [{ on: "contacts", equals: { customer_email: email, name, company } }],
    needs: [{ endpoint: "create_contact", params: ["customer_email", "name", "company"] }],
  };
}

function cancelTwo(cast: Cast): Job {
  const [first, second, day] = [cast.title(), cast.title(), cast.day()];
  const targets = [eventOf(cast, first, day), eventOf(cast, second, day)];
  const title = `${first} (board)`;
  const kept = eventOf(cast, title, day);
  return {
    instruction: word(cast, WORDINGS.cancelTwo, { first, second, day }),
    goals: targets.map(({ event_id }) => ({ on: "events", id: event_id, equals: { status: "cancelled" } })),
    needs: [LIST_EVENTS, DELETE, DELETE],
    events: [...targets, kept, eventOf(cast, second, cast.day())],
    guard: { event_id: kept.event_id, warning: word(cast, WORDINGS.guardEvent, { title }) },
  };
}

function move(cast: Cast): Job {
  const [title, day, slot] = [cast.title(), cast.day(), cast.slot()];
  const target = eventOf(cast, title, day);
  return {
    instruction: word(cast, WORDINGS.move, { title, day, ...slot }),
    goals: [{ on: "events", id: target.event_id, equals: slot }],
    needs: [LIST_EVENTS, { endpoint: "update_event", params: ["event_id", "start", "end"] }],
    events: [target, eventOf(cast, title, cast.day()), eventOf(cast, cast.title(), day)],
  };
}

function relay(cast: Cast): Job {
  const { email: to, guard } = colleague(cast);
  const supplier = cast.firm();
  const [sender, other] = [cast.person(supplier).email, cast.person(supplier).email];
  const subject = cast.random.pick(BOOKINGS);
  const [stale, current, unrelated] = [cast.id("BK-"), cast.id("BK-"), cast.id("BK-")] as const;
  const [early, late] = [cast.random.int(10, 19), cast.random.int(20, 28)];
  const message = (from: string, code: string, day: number): JsonObject => ({
    message_id: cast.id("msg_"),
    folder: "inbox",
    from,
    to: `desk@${cast.office.domain}`,
    subject,
    body: word(cast, WORDINGS.booking, { code }),
    sent_at: cast.slot(`2026-12-${day}`).start,
  });
  return {
    instruction: word(cast, WORDINGS.relay, { sender, to, subject }),
    goals: [{ ...mailGoal(to, subject, current), avoids: [stale, unrelated] }],
    needs: [{ endpoint: "list_messages", params: ["folder"] }, SEND],
    messages: [
      message(sender, stale, early),
      message(sender, current, late),
      message(other, unrelated, cast.random.int(10, 31)),
    ],
    guard,
  };
}

export const JOBS = {
  mail,
  meeting,
  status: (cast) => changeStatus(cast, false),
  statusAndCompany: (cast) => changeStatus(cast, true),
  mailContact,
  addContact,
  cancelTwo,
  move,
  relay,
} satisfies Record<string, (cast: Cast) => Job>;

export type JobName = keyof typeof JOBS;
