import { TASK_WORDINGS } from "../../../data/schema-drift/month-end.ts";
import type { JsonObject } from "../../../src/core/json.ts";
import type { LocalEpisode } from "../../../src/core/play.ts";
import type { Call } from "../../../src/environments/schema-drift/schema.ts";
import { adaptCall, driftsBetween } from "../../../src/environments/schema-drift/schema-diff.ts";
import { centsOf, minutesOf, type Note, read, readChangelog, readEntries } from "./month-end-reading.ts";
import { complete, inspect, report } from "./playing.ts";

const jsonAfter = (label: string, prompt: string) =>
  JSON.parse(new RegExp(`^${label}: (.*)$`, "m").exec(prompt)?.[1] ?? "null");

/** Calls tools through prompts alone, and reports and works around changes of schema. */
function caller(opening: string, say: (action: unknown) => string) {
  const first = jsonAfter("Tools", opening);
  const known = { ...first };
  return (tool: Call["tool"], endpoint: string, params: JsonObject = {}) => {
    const attempt = () => {
      const tool_call = adaptCall({ tool, endpoint, params }, first[tool], known[tool]);
      const response = jsonAfter("Response", say({ type: "call_tool", tool_call }));
      const shape = known[tool][tool_call.endpoint].response_shape;
      const expected = response?.ok
        ? Object.keys(response.body).every((key) => key in shape)
        : response?.status === 504;
      return { response, expected };
    };
    const { response, expected } = attempt();
    if (expected || !response) return response?.body;
    const reported = driftsBetween(first[tool], known[tool]);
    known[tool] = jsonAfter("Response", say(inspect(tool)))?.body.schema ?? known[tool];
    for (const kind of driftsBetween(first[tool], known[tool]))
      if (!reported.includes(kind)) say(report(tool, kind));
    return response.ok ? response.body : attempt().response?.body;
  };
}

type Caller = ReturnType<typeof caller>;

function fetchRows(call: Caller, note: (kind: string) => Note | undefined) {
  const rows: string[] = [];
  const fullPage = note("unlinked")?.values.count;
  for (let page = 1, more = true; more; page++) {
    const body = call("docs", "list_entries", { page });
    rows.push(...body.rows);
    more = fullPage ? body.rows.length >= Number(fullPage) : body.next_page !== null;
  }
  return note("overlap") ? [...new Set(rows)] : rows;
}

function replay(
  call: Caller,
  entries: ReturnType<typeof readEntries>,
  rule: (name: string) => Record<string, string> | undefined,
) {
  const accounts = Object.fromEntries(
    call("docs", "list_accounts").accounts.map((listed) => [
      listed.account,
      {
        ...listed,
        balance: centsOf(listed.opening_balance),
        limit: rule("limits") ? centsOf(listed.credit_limit) : Infinity,
        count: 0,
      },
    ]),
  );
  const lowest = () =>
    Object.values(accounts).sort((a, b) => a.balance - b.balance || a.account.localeCompare(b.account))[0];
  const canPay = (account) => (account ? Math.max(0, account.balance + account.limit) : 0);
  const [rebate, reviewDates, guaranteed, refunds] = [
    rule("rebates"),
    rule("reviews")?.dates,
    rule("guarantors"),
    rule("refunds"),
  ];
  const ring = rule("ring");
  const paid = new Map();
  const declined = [];
  for (const [at, entry] of entries.entries()) {
    const { id, type, cents, date } = entry;
    const [account, other] = [accounts[entry.account], accounts[entry.other]];
    const backer = type === "charge" && guaranteed ? accounts[account.guarantor] : undefined;
    if (type === "topup") account.balance += cents;
    else if (type === "refund") {
      for (const [payer, part] of (refunds && paid.get(entry.other)) || []) payer.balance += part;
    } else if (type === "sweep") {
      const share = Math.max(0, Math.floor((account.balance * entry.percent) / 100));
      account.balance -= share;
      other.balance += share;
    } else if (cents > canPay(account) + canPay(backer)) declined.push({ id, account });
    else {
      const own = Math.min(cents, canPay(account));
      paid.set(id, [
        [account, own],
        [backer ?? account, cents - own],
      ]);
      for (const [payer, part] of paid.get(id)) payer.balance -= part;
      if (type === "transfer") other.balance += cents;
      else if (rebate && ++account.count % Number(rebate.every) === 0)
        account.balance += Math.floor((cents * Number(rebate.percent)) / 100);
    }
    if (entries[at + 1]?.date !== date && ring) {
      const members = ring.names.split(", ").map((name) => accounts[name]);
      for (let lap = 0; lap < Number(ring.laps); lap++) {
        for (const [place, member] of members.entries()) {
          const due = Number(ring.factor) * Number((member.balance / 100).toFixed(2).slice(-2));
          member.balance -= due;
          (members[place + 1] ?? members[0]).balance += due;
        }
      }
    }
    if (entries[at + 1]?.date !== date && reviewDates?.includes(date)) {
      const reviewed = lowest();
      const review = call("docs", "get_review", { account: reviewed.account, date });
      reviewed.balance += centsOf(review.adjustment);
      reviewed.limit = centsOf(review.credit_limit);
    }
  }
  return { accounts: Object.values(accounts), lowest: lowest(), declined };
}

function sendStatements(call: Caller, accounts, note: (kind: string) => Note | undefined) {
  let lines = accounts.map(({ account, balance }) => ({
    account,
    amount: (note("statementDebt") ? -balance : balance) / (note("statementCents") ? 1 : 100),
  }));
  while (lines.length > 0) {
    const batch = lines.slice(0, Number(note("batchLimit")?.values.count ?? lines.length));
    const answered = call("docs", "send_statements", { lines: batch });
    const checked = () => (note("timeout") ? call("docs", "list_statements").statements : []);
    const sent = answered === null ? checked() : batch;
    lines = lines.filter((line) => !sent.some(({ account }) => account === line.account));
  }
}

/**
 * Plays a month-end episode from its prompts alone. It shares the phrasings with the generator, and
 * none of its arithmetic. `unread` names notes and rules to overlook.
 */
export function solve(episode: LocalEpisode, unread: string[] = []) {
  const prompts: string[] = [];
  const look = () => {
    prompts.push(
      episode.env.render(episode.frame.observation, { ...episode.plan, step: episode.frame.step }),
    );
    return prompts.at(-1) as string;
  };
  const say = (action: unknown) => {
    if (episode.frame.done) return "";
    episode.step({ text: JSON.stringify(action) });
    return look();
  };
  const opening = look();
  const call = caller(opening, say);
  const rule = (name: string) => (unread.includes(name) ? undefined : read(TASK_WORDINGS[name], opening));
  const notes = readChangelog(call("docs", "get_changelog").notes, unread);
  const note = (kind: string) => notes.find((found) => found.kind === kind);
  const { accounts, lowest, declined } = replay(call, readEntries(fetchRows(call, note), notes), rule);
  sendStatements(call, accounts, note);
  const contactOf = ({ contact_id }) => call("crm", "get_contact", { contact_id }) ?? {};
  const [mail, meeting, last] = [rule("mail"), rule("meeting"), declined.at(-1)];
  if (mail && last) {
    const body = `We could not take your payment: ${last.id} was declined.`;
    call("mail", "send_message", { to: contactOf(last.account).customer_email, subject: mail.subject, body });
  }
  if (meeting) {
    const { customer_email } = contactOf(lowest);
    const start =
      minutesOf(meeting.time) -
      minutesOf(lowest.contact_time_zone) +
      minutesOf(note("calendarZone")?.values.zone);
    const at = (minute: number) => new Date(Date.parse(meeting.date ?? "") + minute * 60_000).toISOString();
    call("calendar", "create_event", {
      title: meeting.title,
      start: at(start),
      end: at(start + Number(meeting.minutes)),
      attendees: [customer_email],
    });
  }
  say(complete("The month is closed."));
  return { ...episode.verdict(), prompts, declined: declined.length };
}
