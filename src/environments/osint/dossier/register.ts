// A company's share register. A sale may depend on the holdings of its day, so the order of all of them matters.
import { pickOther } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import type { Archive, Group, Person } from "./archive.ts";
import { drawDays, isScheduled, LAST_DAY } from "./dates.ts";
import { afterOrders, drawOrders, type Order, orderRules, spellOrder } from "./orders.ts";
import { type Event, writeRecords } from "./records.ts";
import type { ArchiveKnobs, CaseFile } from "./schema.ts";
import { identifyingJob } from "./timeline.ts";

const OPENING = { least: 200, most: 900 };

const FRACTIONS = [
  { words: "half", numerator: 1, denominator: 2 },
  { words: "a third", numerator: 1, denominator: 3 },
  { words: "two thirds", numerator: 2, denominator: 3 },
  { words: "a quarter", numerator: 1, denominator: 4 },
  { words: "three quarters", numerator: 3, denominator: 4 },
  { words: "two fifths", numerator: 2, denominator: 5 },
];

interface Sale extends Event {
  /** Each member's shares after it. */
  holdings: number[];
}

export interface Register extends Group {
  orders: Order[];
  sales: Sale[];
  /** For each day, each member's shares at its close. */
  closes: number[][];
}

function drawAmount(held: number, knobs: ArchiveKnobs, random: Random): { detail: string; shares: number } {
  if (random.chance(knobs.fractions)) {
    const { words, numerator, denominator } = random.pick(FRACTIONS);
    return { detail: `${words} of their holding`, shares: Math.floor((held * numerator) / denominator) };
  }
  const shares = random.int(Math.ceil(held / 5), Math.ceil(held * 0.8));
  return { detail: shares === 1 ? "1 share" : `${shares} shares`, shares };
}

function drawSale(day: number, before: number[], names: string[], knobs: ArchiveKnobs, random: Random): Sale {
  const everyone = [...before.keys()];
  const ranked = random.chance(knobs.by_rank) && random.pick(["seller", "buyer"]);
  const smallest = before.indexOf(Math.min(...before));
  const seller =
    ranked === "seller"
      ? before.indexOf(Math.max(...before))
      : random.pick(everyone.filter((index) => (ranked === "buyer" ? index !== smallest : before[index])));
  const buyer = ranked === "buyer" ? smallest : pickOther(everyone, seller, random);
  const { detail, shares } = drawAmount(before[seller] as number, knobs, random);
  const parties = {
    seller: ranked === "seller" ? "the largest holder" : (names[seller] as string),
    buyer: ranked === "buyer" ? "the smallest holder" : (names[buyer] as string),
  };
  const holdings = before.map(
    (held, index) => held + shares * (Number(index === buyer) - Number(index === seller)),
  );
  return { day, detail, parties, holdings };
}

export function registerOf(archive: Archive, person: Person): Register {
  const group = archive.groupOf("shares", person);
  const random = archive.stream("shares", group.label);
  const names = group.members.map(({ name }) => name);
  const { events, interval } = archive.spec;
  let holdings = names.map(() => random.int(OPENING.least, OPENING.most));
  const orders = interval > 0 ? drawOrders(names.length, random) : [];
  const saleDays = drawDays(events, random);
  const sales: Sale[] = [];
  const closes = [holdings];
  for (let day = 1; day <= LAST_DAY; day++) {
    if (isScheduled(day, interval)) holdings = afterOrders(holdings, orders);
    if (saleDays.has(day)) {
      const sale = drawSale(day, holdings, names, archive.spec, random);
      sales.push(sale);
      holdings = sale.holdings;
    }
    closes.push(holdings);
  }
  return { ...group, orders, sales, closes };
}

export function registerFile(archive: Archive, person: Person): CaseFile {
  const { spec } = archive;
  const { label, members, orders, sales, closes } = registerOf(archive, person);
  const random = archive.stream("register file", label);
  function wrongDetail(right: string): string {
    const { detail } = drawAmount(random.int(OPENING.least, OPENING.most), spec, random);
    return detail === right ? wrongDetail(right) : detail;
  }
  function identify(member: Person): string {
    if (!spec.names_only) return member.id;
    const { employer, date } = identifyingJob(archive, member);
    return `employed by ${employer} on ${date}`;
  }
  const subject = {
    phrasings: archive.wording.sale,
    field: "amount",
    wrongDetail,
    clash: "have the same date",
  };
  const { rules, ...records } = writeRecords(sales, subject, spec, random);
  const Rules = [
    "A sale takes effect on its date. A tie goes to whoever is listed first under People.",
    spec.fractions > 0 && "A fraction is of the seller's shares just before the sale, rounded down.",
    spec.by_rank > 0 &&
      "The largest or smallest holder is judged among all the people, just before the sale.",
    spec.names_only && "The register has no ids: search for a name to tell its bearers apart.",
    ...(spec.interval > 0 ? orderRules(spec.interval) : []),
    ...rules,
  ].filter((rule) => rule !== false);
  const People = members.map(
    (member, index) => `${member.name} (${identify(member)}): ${closes[0]?.[index]} shares on 1 January`,
  );
  const names = members.map(({ name }) => name);
  const standing = { "Standing orders": orders.map((order) => spellOrder(order, names)) };
  return {
    title: `Share register of company ${label}`,
    sections: { Rules, People, ...standing, ...records },
  };
}
