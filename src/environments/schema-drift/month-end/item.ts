import { FEED_NAMES, NOTICE_SUBJECTS, TASK_WORDINGS } from "../../../../data/schema-drift/month-end.ts";
import type { Split } from "../../../core/environment.ts";
import { pickOther, times, twoDigits } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import { Cast, type Person, partOf } from "../cast.ts";
import { drawDriftPlan } from "../drift-plan.ts";
import type { Tool } from "../endpoints.ts";
import { BOOK, CRITERIA, type Job, SEND } from "../jobs.ts";
import type { Books, Item } from "../schema.ts";
import { type Account, lowest } from "./accounts.ts";
import { type ApiChanges, drawApiChanges, drawZoneOffset } from "./api-changes.ts";
import { drawFeedChanges, writeChangelog } from "./feeds.ts";
import { type Knobs, knobsOf } from "./knobs.ts";
import { drawLimit, Ledger, type Plan } from "./ledger.ts";
import { clock, decimal, type Phrase, phraser, zoneName } from "./wording.ts";

const RULE_FEATURES = ["transfers", "limits", "guarantors", "refunds", "sweeps"] as const;
const OPENING_CENTS = [2000, 70_000] as const;
/** Each factor ± 1 is coprime to 100, so a balance's cents never die away to zero. */
const CLEARING_FACTORS = [12, 18, 22, 28, 32, 38];
const DAY_MINUTES = 24 * 60;
/** The changelog, the accounts, a last short page, four calls for statements, two for each other job, the end. */
const FIXED_STEPS = 12;
const STEPS_PER_DRIFT = 3;
const SPARE_STEPS = 8;
/** Room for a model that has no thinking channel to work through the ledger twice in its replies. */
const TOKENS_PER_ENTRY = 400;
const TOKENS_PER_CLEARING_PAYMENT = 40;
const TOKENS_PER_STEP = 500;

interface Customer extends Account {
  contact: Person & { id: string; offsetMinutes: number };
}

interface Closing {
  cast: Cast;
  phrase: Phrase;
  customers: Customer[];
  api: ApiChanges;
}

function drawCustomers(cast: Cast, knobs: Knobs): Customer[] {
  const { random } = cast;
  const customers = times(knobs.accounts, (): Customer => {
    const firm = cast.firm();
    return {
      name: firm.name.split(" ")[0] ?? "",
      balance: random.int(...OPENING_CENTS),
      limit: knobs.has("limits") ? drawLimit(cast) : Infinity,
      charges: 0,
      contact: { ...cast.person(firm), id: cast.id("c_"), offsetMinutes: drawZoneOffset(random) },
    };
  });
  for (const customer of knobs.has("guarantors") ? customers : []) {
    customer.guarantor = pickOther(customers, customer, random);
  }
  return customers;
}

function drawPlan(cast: Cast, knobs: Knobs, split: Split, accounts: Account[]): Plan {
  const { random } = cast;
  const [month, first] = [twoDigits(random.int(1, 11)), random.int(1, 29 - knobs.days)];
  const dates = times(knobs.days, (day) => `2026-${month}-${twoDigits(first + day)}`);
  const period = { dates, feeds: random.sample(partOf(FEED_NAMES, split), knobs.feeds) };
  return {
    cast,
    knobs,
    period,
    changes: drawFeedChanges(period, knobs, random),
    rebate: knobs.has("rebates") ? { every: random.int(3, 5), percent: random.int(6, 24) } : undefined,
    clearing:
      knobs.laps > 0
        ? { accounts: random.shuffle(accounts), laps: knobs.laps, factor: random.pick(CLEARING_FACTORS) }
        : undefined,
    reviewDates: random.sample(dates.slice(0, -1), knobs.reviews).sort(),
  };
}

function accountListing(
  { name, balance, limit, guarantor, contact }: Customer,
  knobs: Knobs,
): Books["accounts"][number] {
  return {
    account: name,
    opening_balance: decimal(balance),
    ...(knobs.has("limits") && { credit_limit: decimal(limit) }),
    ...(guarantor && { guarantor: guarantor.name }),
    ...(knobs.has("mail") && { contact_id: contact.id }),
    ...(knobs.has("meeting") && { contact_time_zone: zoneName(contact.offsetMinutes) }),
  };
}

function rulesOf({ knobs, period, rebate, clearing, reviewDates }: Plan, phrase: Phrase): string[] {
  const clearingValues = clearing && {
    names: clearing.accounts.map(({ name }) => name).join(", "),
    laps: clearing.laps,
    factor: clearing.factor,
    first: period.dates[0] ?? "",
    last: period.dates.at(-1) ?? "",
  };
  return [
    phrase(TASK_WORDINGS.basics),
    ...RULE_FEATURES.filter(knobs.has).map((feature) => phrase(TASK_WORDINGS[feature])),
    ...(rebate ? [phrase(TASK_WORDINGS.rebates, { ...rebate })] : []),
    ...(clearingValues ? [phrase(TASK_WORDINGS.ring, clearingValues)] : []),
    ...(reviewDates.length > 0 ? [phrase(TASK_WORDINGS.reviews, { dates: reviewDates.join(", ") })] : []),
    phrase(TASK_WORDINGS.defaults),
    phrase(TASK_WORDINGS.notes),
  ];
}

function statementsJob({ phrase, customers, api }: Closing): Job {
  return {
    instruction: phrase(TASK_WORDINGS.statements),
    goals: customers.map(({ name, balance }) => ({
      on: "statements",
      equals: { account: name, amount: String(api.statementAmount(balance)) },
    })),
    needs: [{ endpoint: "send_statements", params: ["lines"] }],
  };
}

function mailJob({ cast, phrase }: Closing, id: string, { contact }: Customer, split: Split): Job {
  const subject = cast.random.pick(partOf(NOTICE_SUBJECTS, split));
  const mentions = { subject, body: `${id} was declined` };
  return {
    instruction: phrase(TASK_WORDINGS.mail, { subject }),
    goals: [{ on: "messages", equals: { to: contact.email }, mentions, exclusive: true }],
    needs: [SEND],
  };
}

function meetingJob({ cast, phrase, customers, api }: Closing): Job {
  const { contact } = lowest(customers);
  const title = cast.title();
  // Not at either end of the month, since another zone may be on the day before or after.
  const [month, day] = [twoDigits(cast.random.int(1, 3)), cast.random.int(2, 27)];
  const dateAt = (minute: number): string =>
    `2027-${month}-${twoDigits(day + Math.floor(minute / DAY_MINUTES))}`;
  const [localMinute, minutes] = [cast.random.int(36, 64) * 15, cast.random.pick([20, 30, 45, 50])];
  const start = localMinute - contact.offsetMinutes + api.calendarOffsetMinutes;
  const timeAt = (minute: number): string =>
    `${dateAt(minute)}T${clock((minute + DAY_MINUTES) % DAY_MINUTES)}`;
  const equals = { start: timeAt(start), end: timeAt(start + minutes), attendees: [contact.email] };
  return {
    instruction: phrase(TASK_WORDINGS.meeting, { title, date: dateAt(0), minutes, time: clock(localMinute) }),
    goals: [{ on: "events", equals, mentions: { title } }],
    needs: [BOOK],
  };
}

function budgets(knobs: Knobs): Pick<Item, "max_steps" | "token_budget"> {
  const { entries, pageSize, reviews, drifts, days, laps, accounts } = knobs;
  const working = TOKENS_PER_ENTRY * entries + TOKENS_PER_CLEARING_PAYMENT * days * laps * accounts;
  const max_steps =
    FIXED_STEPS + Math.ceil(entries / pageSize) + reviews + STEPS_PER_DRIFT * drifts + SPARE_STEPS;
  return { max_steps, token_budget: TOKENS_PER_STEP * max_steps + working };
}

function toolsAt(knobs: Knobs): Tool[] {
  if (knobs.has("meeting")) return ["docs", "crm", "mail", "calendar"];
  return knobs.has("mail") ? ["docs", "crm", "mail"] : ["docs"];
}

export function generateMonthEnd(level: number, split: Split, random: Random): Item {
  const knobs = knobsOf(level);
  const cast = new Cast(random, split);
  const phrase = phraser(random, split);
  const customers = drawCustomers(cast, knobs);
  const accounts = customers.map((customer) => accountListing(customer, knobs));
  const plan = drawPlan(cast, knobs, split, customers);
  const { rows, reviews, lastDeclined } = new Ledger(customers, plan);
  const api = drawApiChanges(knobs, random, phrase);
  const closing = { cast, phrase, customers, api };
  const debtor = customers.find((customer) => customer === lastDeclined?.payer);
  const jobs = [
    statementsJob(closing),
    ...(knobs.has("mail") && lastDeclined && debtor
      ? [mailJob(closing, lastDeclined.id, debtor, split)]
      : []),
    ...(knobs.has("meeting") ? [meetingJob(closing)] : []),
  ];
  const contacts = customers.map(({ contact: { id, email, name, company } }) => ({
    contact_id: id,
    customer_email: email,
    name,
    company,
    status: "active",
  }));
  const changelog = writeChangelog(plan.changes, api.notes, { period: plan.period, knobs, random, phrase });
  return {
    task_description: [
      phrase(TASK_WORDINGS.opening, { office: cast.office.name }),
      ...rulesOf(plan, phrase).map((rule) => `* ${rule}`),
      ...jobs.map(({ instruction }, at) => `${at + 1}. ${instruction}`),
    ].join("\n"),
    success_criteria: CRITERIA,
    difficulty: `level ${level}`,
    organisation: cast.office.name,
    ...budgets(knobs),
    required_tools: toolsAt(knobs),
    seed_data: { crm: { contacts } },
    books: { accounts, rows, reviews, changelog, ...api.behaviour },
    drift_plan: drawDriftPlan(knobs.drifts, { random, split, needs: jobs.flatMap(({ needs }) => needs) }),
    ground_truth_final_state: {},
    goals: jobs.flatMap(({ goals }) => goals),
    protected: { addresses: [], event_ids: [], contact_ids: [] },
  };
}
