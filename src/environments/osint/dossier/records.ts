// Turns true events into what an archive holds: records that are misdated, wrong, contradicted or withdrawn.

import { SOURCES } from "../../../../data/osint/wording.ts";
import { fill, interleave } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import { dateOf, LAST_DAY } from "./dates.ts";
import type { ArchiveKnobs } from "./schema.ts";

/** Times the chance of a correction, the chance that an event also gets a false record, which is withdrawn. */
const INVENTED_SHARE = 0.3;
const FAULTS = ["date", "date", "detail", "detail", "withdrawal"] as const;
const WITHDRAWN = "withdrawn";
const REINSTATED = "reinstated";

export interface Event {
  day: number;
  /** The slot of the phrasing that a record may get wrong: a town, an employer or an amount. */
  detail: string;
  parties: Record<string, string>;
}

export interface Subject {
  phrasings: string[];
  /** What a notice calls the detail. */
  field: string;
  wrongDetail(detail: string): string;
  /** When two records are about the same event, in words that complete "If two records …". */
  clash: string;
}

interface Report extends Event {
  /** 0 is the most trusted source. */
  trust: number;
  notices: string[];
}

function reportsOf(event: Event, subject: Subject, knobs: ArchiveKnobs, random: Random): Report[] {
  const anyTrust = (least = 0): number => random.int(least, SOURCES.length - 1);
  const anyDay = (): number => random.int(1, LAST_DAY);
  const garbled = (): Event => ({ ...event, detail: subject.wrongDetail(event.detail) });
  const overruled = (...earlier: string[]): string[] => (random.chance(knobs.reversals) ? earlier : []);
  const redate = (day: number): string => `the date should read ${dateOf(day)}`;
  const reword = (detail: string): string => `the ${subject.field} should read ${detail}`;

  /** A report that says `claim` once its notices are applied. */
  function misreport(claim: Event, trust: number): Report {
    const report = { ...claim, trust, notices: [] };
    if (!random.chance(knobs.corrections)) return report;
    const wrong = (): string => subject.wrongDetail(claim.detail);
    switch (random.pick(FAULTS)) {
      case "date":
        return { ...report, day: anyDay(), notices: [...overruled(redate(anyDay())), redate(claim.day)] };
      case "detail":
        return { ...report, detail: wrong(), notices: [...overruled(reword(wrong())), reword(claim.detail)] };
      case "withdrawal":
        return { ...report, notices: knobs.reversals > 0 ? [WITHDRAWN, REINSTATED] : [] };
    }
  }

  const isContested = random.chance(knobs.conflicts);
  const trust = isContested ? random.int(0, SOURCES.length - 2) : anyTrust();
  const reports = [misreport(event, trust)];
  if (isContested) reports.push(misreport(garbled(), anyTrust(trust + 1)));
  if (random.chance(knobs.corrections * INVENTED_SHARE)) {
    const day = random.chance(knobs.conflicts) ? event.day : anyDay();
    const notices = [...overruled(WITHDRAWN, REINSTATED), WITHDRAWN];
    reports.push({ ...garbled(), day, trust: anyTrust(), notices });
  }
  return reports;
}

function noticeLines(reports: Report[], random: Random): string[] {
  const byReport = reports.map(({ notices }, index) => notices.map((notice) => `R${index + 1}: ${notice}.`));
  return interleave(byReport, random);
}

export function writeRecords(
  events: Event[],
  subject: Subject,
  knobs: ArchiveKnobs,
  random: Random,
): { rules: string[]; Records: string[]; Notices: string[] } {
  const sources = random.shuffle(SOURCES);
  const drawn = random.shuffle(events.flatMap((event) => reportsOf(event, subject, knobs, random)));
  const reports = knobs.shuffled ? drawn : drawn.toSorted((a, b) => a.day - b.day);
  const Records = reports.map(({ day, trust, detail, parties }, index) => {
    const source = knobs.conflicts > 0 ? `, ${sources[trust]}` : "";
    const claim = fill(random.pick(subject.phrasings), { ...parties, detail });
    return `R${index + 1}, ${dateOf(day)}${source}: ${claim}.`;
  });
  const Notices = noticeLines(reports, random);
  const rules = [
    knobs.shuffled && "The records are not in date order.",
    Notices.length > 0 &&
      "Apply the notices first, from top to bottom: a later one overrules an earlier one. A record that ends up withdrawn counts for nothing.",
    knobs.conflicts > 0 &&
      `If two records that are not withdrawn ${subject.clash}, only the one from the more trusted source is true. Any other record that is not withdrawn is true. Most trusted first: ${sources.join(", ")}.`,
  ];
  return { rules: rules.filter((rule) => rule !== false), Records, Notices };
}
