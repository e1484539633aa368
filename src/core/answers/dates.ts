import { ordinalsAsDigits } from "./quantities/number-words.ts";
import { inOrder, settled, type Verdict } from "./verdict.ts";

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const FILLER = /\b(?:on|in|the|of|ad|ce|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)\b/g;
const RANGE_SEPARATOR = /\s(?:and|to|until|-)\s/;
const CLOCK = /^(?:at )?(\d\d?)(?::([0-5]\d))? ?(?:([ap])\.? ?m\.?)?$/;

/** A part that is not stated is 0. */
type Day = [year: number, month: number, day: number];

function monthOf(word: string): number {
  return word.length < 3 ? 0 : MONTHS.findIndex((month) => month.startsWith(word)) + 1;
}

function namedDays(text: string): Day[] {
  const parts = text.match(/\d+|\p{L}+|[^\s,./-]/gu) ?? [];
  const month = parts.map(monthOf).find(Boolean);
  const year = parts.find((part) => /^\d{3,4}$/.test(part));
  const day = parts.find((part) => /^\d\d?$/.test(part) && Number(part) > 0);
  const known = [month, year, day].filter(Boolean).length;
  return month && known > 1 && known === parts.length ? [[Number(year ?? 0), month, Number(day ?? 0)]] : [];
}

/** 03/04/2011 has two readings. With dots, the day comes first. */
function numberedDays(text: string): Day[] {
  const [, year, , month, day = 0] = /^(\d{4})([-/.])(\d\d?)(?:\2(\d\d?))?$/.exec(text) ?? [];
  if (year) return [[Number(year), Number(month), Number(day)]];
  const [, first, separator, second, last] = /^(\d\d?)([-/.])(?:(\d\d?)\2)?(\d{4})$/.exec(text) ?? [];
  if (!last) return [];
  if (!second) return [[Number(last), Number(first), 0]];
  const dayFirst: Day = [Number(last), Number(second), Number(first)];
  return separator === "." ? [dayFirst] : [dayFirst, [Number(last), Number(first), Number(second)]];
}

/** Every day that the text may mean. */
function daysOf(text: string): Day[] {
  const plain = ordinalsAsDigits(text).replace(FILLER, " ").trim();
  const days = /\p{L}/u.test(plain) ? namedDays(plain) : numberedDays(plain);
  return days.filter(([, month, day]) => month >= 1 && month <= 12 && day <= 31);
}

function partsOf(notation: string): string[] {
  return notation
    .toLowerCase()
    .replace(/\s/g, " ")
    .replace(/^(?:between|from) /, "")
    .split(RANGE_SEPARATOR);
}

function compareDay(given: string, truth: string): Verdict {
  const [days, trueDays] = [daysOf(given), daysOf(truth)];
  const pairs = days.flatMap((day) => trueDays.map((trueDay) => [day, trueDay] as const));
  if (pairs.length === 0) return "unsure";
  if (given === truth || pairs.every(([day, trueDay]) => `${day}` === `${trueDay}`)) return "same";
  const mayAgree = pairs.some(([day, trueDay]) =>
    day.every((part, index) => !part || !trueDay[index] || part === trueDay[index]),
  );
  return mayAgree ? "unsure" : "different";
}

/** Minutes after midnight. */
function clockTime(notation: string): number | undefined {
  const [, hour, minute, half] = CLOCK.exec(notation.toLowerCase().replace(/\s/g, " ")) ?? [];
  if (!hour || !(minute || half) || Number(hour) > (half ? 12 : 23)) return undefined;
  return (half ? (Number(hour) % 12) + (half === "p" ? 12 : 0) : Number(hour)) * 60 + Number(minute ?? 0);
}

/** The same for all spellings of a date that has one reading. */
export function dateKey(notation: string): string | undefined {
  // As a truth, 12/2011 may be a fraction, 2011.5 a decimal and 2011-12 a season.
  if (!/\d/.test(notation) || /^(?:\d+[/.]\d+|\d{4}-\d+|\d-\d+)$/.test(notation)) return undefined;
  const days = partsOf(notation).map(daysOf);
  return days.every((readings) => readings.length > 0) ? days.join(" ") : undefined;
}

/** Undefined if the truth is no date, span of dates or time of day. */
export function compareDates(given: string, truth: string): Verdict | undefined {
  const [time, trueTime] = [clockTime(given), clockTime(truth)];
  if (time !== undefined && trueTime !== undefined && /m/i.test(given + truth)) {
    const isOpen = [given, truth].some((text) => /^(?:[1-9]|1[0-2]):\d\d$/.test(text));
    return isOpen && (time - trueTime) % 720 === 0 ? "unsure" : settled(time === trueTime);
  }
  if (dateKey(truth) === undefined) return undefined;
  const [parts, trueParts] = [partsOf(given), partsOf(truth)];
  return parts.length === trueParts.length ? inOrder(parts, trueParts, compareDay) : "unsure";
}
