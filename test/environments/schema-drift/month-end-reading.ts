import { NOTE_WORDINGS } from "../../../data/schema-drift/month-end.ts";

type Values = Record<string, string>;

const patterns = new Map<string, RegExp>();

function patternOf(phrasing: string) {
  const source = phrasing.replace(/[.*+?()]/g, "\\$&").replace(/\{(\w+)\}/g, "(?<$1>[^\\n]+?)");
  const pattern = patterns.get(phrasing) ?? new RegExp(source);
  patterns.set(phrasing, pattern);
  return pattern;
}

/** The values in a sentence, if the text holds it in any phrasing. This stands in for knowing English. */
export function read(phrasings: readonly string[], text: string): Values | undefined {
  const match = phrasings.map((phrasing) => patternOf(phrasing).exec(text)).find(Boolean);
  return match ? { ...match.groups } : undefined;
}

export interface Note {
  id: string;
  kind: string;
  values: Values;
}

/** The notes that hold, with their true dates, earliest first. */
export function readChangelog(lines: string[], unread: string[]): Note[] {
  const notes = lines
    .map((line) => {
      const [, id = "", text = ""] = /^(N\d+): (.*)$/.exec(line) ?? [];
      const readings = Object.entries(NOTE_WORDINGS).flatMap(([kind, phrasings]) => {
        const values = read(phrasings, text);
        return values ? [{ id, kind, values }] : [];
      });
      if (readings.length !== 1) throw new Error(`${readings.length} readings of: ${line}`);
      return readings[0] as Note;
    })
    .filter(({ kind }) => !unread.includes(kind));
  return notes
    .flatMap((note) => {
      const amendment = notes.find(({ values }) => values.note === note.id);
      if (amendment?.kind === "withdrawn") return [];
      return [amendment ? { ...note, values: { ...note.values, date: amendment.values.date ?? "" } } : note];
    })
    .sort((a, b) => (a.values.date ?? "").localeCompare(b.values.date ?? ""));
}

export const centsOf = (dollars: unknown) => Math.round(Number(dollars) * 100);

/** Of "09:30" or "UTC-03:30". */
export function minutesOf(text = "00:00") {
  const [, sign, hours, minutes] = /(-?)(\d\d):(\d\d)$/.exec(text) ?? [];
  return (sign ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

/** The ledger's rows in true order, in cents, with the payer first. */
export function readEntries(rows: string[], notes: Note[]) {
  return rows
    .map((row) => {
      const [id = "", time = "", feed, type, first = "", second = "", amount = ""] = row.split(",");
      const date = time.slice(0, 10);
      const latest = (...kinds: string[]) =>
        notes.findLast(
          ({ kind, values }) => kinds.includes(kind) && values.feed === feed && (values.date ?? "") <= date,
        );
      const unit = latest("cents", "dollars", "currency");
      const net =
        unit?.kind === "cents"
          ? Number(amount)
          : Math.floor((centsOf(amount) * centsOf(unit?.values.rate ?? 1)) / 100);
      const tax = type === "charge" ? Number(latest("tax", "noTax")?.values.percent ?? 0) : 0;
      const swapped = type === "transfer" && latest("payeeFirst", "payerFirst")?.kind === "payeeFirst";
      return {
        id,
        date,
        type,
        at: Date.parse(date) / 60_000 + minutesOf(time) - minutesOf(latest("zone")?.values.zone),
        account: swapped ? second : first,
        other: swapped ? first : second,
        cents: Math.floor((net * (100 + tax)) / 100),
        percent: Number.parseInt(amount, 10),
      };
    })
    .sort((a, b) => a.at - b.at);
}
