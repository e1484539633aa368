// A feed is a source of ledger entries. This draws the changes to how feeds write them, and the changelog.
import { CURRENCIES, NOTE_WORDINGS } from "../../../../data/schema-drift/month-end.ts";
import { times } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import type { Feature, Knobs } from "./knobs.ts";
import { decimal, type Phrase, zoneName } from "./wording.ts";

/** In minutes. None moves a stamp of the working day to another date. */
const OFFSETS = [-360, -300, -240, -210, -180, -120, -60, 60, 120, 180, 210, 240, 270, 330, 345, 390];

/** How a feed writes its entries on one day. */
export interface Convention {
  /** `rate` is the cents that one unit of the currency is worth. */
  unit: { name: string; rate: number };
  taxPercent: number;
  offsetMinutes: number;
  payeeFirst: boolean;
}

type Aspect = keyof Convention;

export interface FeedChange {
  feed: string;
  day: number;
  aspect: Aspect;
  /** Only the field that `aspect` names takes effect. */
  to: Convention;
}

export interface Period {
  dates: string[];
  feeds: string[];
}

const DOLLARS = { name: "dollars", rate: 100 };
const CENTS = { name: "cents", rate: 100 };
const PLAIN: Convention = { unit: DOLLARS, taxPercent: 0, offsetMinutes: 0, payeeFirst: false };
const ASPECT_FEATURES: [Aspect, Feature][] = [
  ["offsetMinutes", "zones"],
  ["taxPercent", "taxes"],
  ["payeeFirst", "swaps"],
];

/** `changes` are in order of day. */
export function conventionOf(changes: readonly FeedChange[], feed: string, day: number): Convention {
  const made = changes.filter((change) => change.feed === feed && change.day <= day);
  return { ...PLAIN, ...Object.fromEntries(made.map(({ aspect, to }) => [aspect, to[aspect]])) };
}

/** A convention that differs from this one in every aspect. */
function drawSuccessor(
  { unit, taxPercent, offsetMinutes, payeeFirst }: Convention,
  knobs: Knobs,
  random: Random,
): Convention {
  const rate = random.chance(0.4) ? random.int(61, 97) : random.int(103, 189);
  const foreign = knobs.has("currencies") && random.chance(0.7);
  return {
    unit: foreign ? { name: random.pick(CURRENCIES), rate } : unit === CENTS ? DOLLARS : CENTS,
    taxPercent:
      taxPercent > 0 && random.chance(0.25)
        ? 0
        : random.pick(times(21, (at) => at + 3).filter((percent) => percent !== taxPercent)),
    offsetMinutes: random.pick(OFFSETS.filter((offset) => offset !== offsetMinutes)),
    payeeFirst: !payeeFirst,
  };
}

/** The aspects take turns, and no feed changes one aspect twice in a day. */
export function drawFeedChanges({ dates, feeds }: Period, knobs: Knobs, random: Random): FeedChange[] {
  const aspects: Aspect[] = [
    "unit",
    ...ASPECT_FEATURES.filter(([, feature]) => knobs.has(feature)).map(([aspect]) => aspect),
  ];
  // With many changes, some are in force from the first day.
  const firstDay = knobs.has("zones") ? 0 : 1;
  const slots = feeds.flatMap((feed) =>
    times(dates.length - firstDay, (at) => ({ feed, day: at + firstDay })),
  );
  const planned = aspects.flatMap((aspect, turn) =>
    random
      .sample(slots, Math.ceil((knobs.feedChanges - turn) / aspects.length))
      .map((slot) => ({ ...slot, aspect })),
  );
  const changes: FeedChange[] = [];
  for (const slot of random.shuffle(planned).sort((a, b) => a.day - b.day)) {
    changes.push({ ...slot, to: drawSuccessor(conventionOf(changes, slot.feed, slot.day), knobs, random) });
  }
  return changes;
}

function describe({ feed, aspect, to }: FeedChange, date: string, phrase: Phrase): string {
  const { unit, taxPercent, offsetMinutes, payeeFirst } = to;
  const units = unit === CENTS ? "cents" : unit === DOLLARS ? "dollars" : "currency";
  const kinds = {
    unit: units,
    taxPercent: taxPercent > 0 ? "tax" : "noTax",
    offsetMinutes: "zone",
    payeeFirst: payeeFirst ? "payeeFirst" : "payerFirst",
  } as const;
  return phrase(NOTE_WORDINGS[kinds[aspect]], {
    feed,
    date,
    currency: unit.name,
    rate: decimal(unit.rate),
    percent: taxPercent,
    zone: zoneName(offsetMinutes),
  });
}

interface Announcement {
  change: FeedChange;
  /** The day that the note gives. */
  day: number;
  fate?: "postponed" | "withdrawn";
}

/** Some changes are announced for too early a day, and some that are announced never happen. */
function drawAnnouncements(
  changes: FeedChange[],
  period: Period,
  knobs: Knobs,
  random: Random,
): Announcement[] {
  const postponements = times(knobs.amendments, () => random.chance(0.5)).filter(Boolean).length;
  const late = random.sample(
    changes.filter(({ day }) => day > 0),
    postponements,
  );
  const real = changes.map(
    (change): Announcement =>
      late.includes(change)
        ? { change, day: random.int(Math.max(0, change.day - 4), change.day - 1), fate: "postponed" }
        : { change, day: change.day },
  );
  const unreal = times(knobs.amendments - late.length, (): Announcement => {
    const [feed, day] = [random.pick(period.feeds), random.int(0, period.dates.length - 1)];
    const to = drawSuccessor(conventionOf(changes, feed, day), knobs, random);
    return { change: { feed, day, aspect: random.pick(changes).aspect, to }, day, fate: "withdrawn" };
  });
  return random.shuffle([...real, ...unreal]).sort((a, b) => a.day - b.day);
}

/** Numbered notes. An amendment comes somewhere after the note that it amends. */
export function writeChangelog(
  changes: FeedChange[],
  apiNotes: string[],
  { period, knobs, random, phrase }: { period: Period; knobs: Knobs; random: Random; phrase: Phrase },
): string[] {
  const dateOf = (day: number): string => period.dates[day] ?? "";
  const announcements = drawAnnouncements(changes, period, knobs, random);
  const notes: (Announcement | { amends: Announcement } | string)[] = [...announcements];
  for (const amends of announcements.filter(({ fate }) => fate)) {
    notes.splice(random.int(notes.indexOf(amends) + 1, notes.length), 0, { amends });
  }
  for (const text of apiNotes) notes.splice(random.int(0, notes.length), 0, text);
  const textOf = (note: (typeof notes)[number]): string => {
    if (typeof note === "string") return note;
    if ("change" in note) return describe(note.change, dateOf(note.day), phrase);
    const { fate = "withdrawn", change } = note.amends;
    return phrase(NOTE_WORDINGS[fate], {
      note: `N${notes.indexOf(note.amends) + 1}`,
      date: dateOf(change.day),
    });
  };
  return notes.map((note, at) => `N${at + 1}: ${textOf(note)}`);
}
