import { times } from "../../../core/generating.ts";
import type { Cast } from "../cast.ts";
import type { Books } from "../schema.ts";
import {
  type Account,
  type Clearing,
  charge,
  funds,
  lowest,
  type Payments,
  percentOf,
  type Rebate,
  refund,
  runClearing,
  sweep,
  transfer,
} from "./accounts.ts";
import { type Convention, conventionOf, type FeedChange, type Period } from "./feeds.ts";
import type { Knobs } from "./knobs.ts";
import { clock, decimal } from "./wording.ts";

const FIRST_MINUTE = 7 * 60;
const WORKING_MINUTES = 10 * 60;
const WEIGHTS = { topup: 19, charge: 43, transfer: 21, sweep: 11, refund: 6 };
const PAYMENT_CENTS = [900, 42_000] as const;
const TOPUP_CENTS = [9000, 66_000] as const;
const ADJUSTMENT_CENTS = [2000, 60_000] as const;

type EntryType = keyof typeof WEIGHTS;
type Cells = [account: string, other: string, amount: string];

export interface Plan {
  cast: Cast;
  knobs: Knobs;
  period: Period;
  changes: FeedChange[];
  rebate: Rebate | undefined;
  clearing: Clearing | undefined;
  reviewDates: readonly string[];
}

export function drawLimit({ random }: Cast): number {
  return random.int(2, 30) * 1000;
}

/** Draws a month's entries and applies each to the accounts, which end at their closing balances. */
export class Ledger {
  readonly rows: string[] = [];
  readonly reviews: Books["reviews"] = [];
  lastDeclined: { id: string; payer: Account } | undefined;
  readonly #accounts: Account[];
  readonly #plan: Plan;
  readonly #refundable: { id: string; account: Account; payments: Payments }[] = [];

  constructor(accounts: Account[], plan: Plan) {
    this.#accounts = accounts;
    this.#plan = plan;
    for (const [day, date] of plan.period.dates.entries()) {
      this.#writeDay(day, date);
      if (plan.clearing) runClearing(plan.clearing);
      if (plan.reviewDates.includes(date)) this.#review(date);
    }
  }

  #writeDay(day: number, date: string): void {
    const { cast, knobs, period, changes } = this.#plan;
    const { random } = cast;
    const count = Math.round((knobs.entries - this.rows.length) / (knobs.days - day));
    const minutes = random
      .sample(
        times(WORKING_MINUTES, (at) => FIRST_MINUTE + at),
        count,
      )
      .sort((a, b) => a - b);
    const feeds = period.feeds.map((feed) => ({ feed, convention: conventionOf(changes, feed, day) }));
    const entries = minutes.map((minute, at) => {
      const { feed, convention } = random.pick(feeds);
      const id = cast.id("E");
      // The mail is about a declined entry, so the last day makes one if the month has had none.
      const mustDecline =
        knobs.has("mail") && !this.lastDeclined && day === knobs.days - 1 && at >= count / 2;
      const type = mustDecline ? "charge" : this.#drawType();
      const cells = this.#enter(type, id, convention, mustDecline);
      const time = `${date} ${clock(minute + convention.offsetMinutes)}`;
      return { key: time + id, row: [id, time, feed, type, ...cells].join(",") };
    });
    // Listed by the stamp as written, which is not the true order once feeds keep different zones.
    this.rows.push(...entries.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ row }) => row));
  }

  #drawType(): EntryType {
    const { cast, knobs } = this.#plan;
    const types: EntryType[] = ["topup", "charge"];
    if (knobs.has("transfers")) types.push("transfer");
    if (knobs.has("sweeps")) types.push("sweep");
    if (knobs.has("refunds") && this.#refundable.length > 0) types.push("refund");
    return cast.random.weighted(types, (type) => WEIGHTS[type]);
  }

  /** An amount as the feed writes it, and what that is worth. */
  #drawAmount(
    [min, max]: readonly [number, number],
    { unit }: Convention,
  ): { written: string; cents: number } {
    const hundredths = Math.ceil((this.#plan.cast.random.int(min, max) * 100) / unit.rate);
    const written = unit.name === "cents" ? String(hundredths) : decimal(hundredths);
    return { written, cents: percentOf(hundredths, unit.rate) };
  }

  #enter(type: EntryType, id: string, convention: Convention, mustDecline: boolean): Cells {
    const { random } = this.#plan.cast;
    const [account, other] = random.sample(this.#accounts, 2) as [Account, Account];
    switch (type) {
      case "topup": {
        const { written, cents } = this.#drawAmount(TOPUP_CENTS, convention);
        account.balance += cents;
        return [account.name, "", written];
      }
      case "charge": {
        const extra = mustDecline ? funds(account) + funds(account.guarantor) : 0;
        const { written, cents } = this.#drawAmount(
          [PAYMENT_CENTS[0] + extra, PAYMENT_CENTS[1] + extra],
          convention,
        );
        const payments = charge(account, cents + percentOf(cents, convention.taxPercent), this.#plan.rebate);
        if (payments.length === 0) this.lastDeclined = { id, payer: account };
        this.#refundable.push({ id, account, payments });
        return [account.name, "", written];
      }
      case "transfer": {
        const { written, cents } = this.#drawAmount(PAYMENT_CENTS, convention);
        if (!transfer(account, other, cents)) this.lastDeclined = { id, payer: account };
        return convention.payeeFirst
          ? [other.name, account.name, written]
          : [account.name, other.name, written];
      }
      case "sweep": {
        const percent = random.int(11, 69);
        sweep(account, other, percent);
        return [account.name, other.name, `${percent}%`];
      }
      case "refund": {
        const refunded = random.pick(this.#refundable);
        this.#refundable.splice(this.#refundable.indexOf(refunded), 1);
        refund(refunded.payments);
        return [refunded.account.name, refunded.id, ""];
      }
    }
  }

  /** Every account has a review on file, so fetching one does not tell whether it is the right one. */
  #review(date: string): void {
    const { cast } = this.#plan;
    const reviewed = lowest(this.#accounts);
    for (const account of this.#accounts) {
      const [adjustment, limit] = [cast.random.int(...ADJUSTMENT_CENTS), drawLimit(cast)];
      this.reviews.push({
        account: account.name,
        date,
        adjustment: decimal(adjustment),
        credit_limit: decimal(limit),
      });
      if (account !== reviewed) continue;
      account.balance += adjustment;
      account.limit = limit;
    }
  }
}
