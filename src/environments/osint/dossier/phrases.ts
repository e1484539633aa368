import type { Random } from "../../../core/random.ts";

const MONTHS = { January: 31, February: 28, March: 31, April: 30, May: 31, June: 30 };

/** Days are counted from 0, which is 1 January. */
export const LAST_DAY = 180;

export function dateOf(day: number): string {
  let left = day;
  for (const [month, length] of Object.entries(MONTHS)) {
    if (left < length) return `${left + 1} ${month}`;
    left -= length;
  }
  throw new RangeError(`Day ${day} is after the archive's last`);
}

export function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (_, slot: string) => values[slot] ?? "");
}

export function pickOther<T>(choices: readonly T[], not: T, random: Random): T {
  return random.pick(choices.filter((choice) => choice !== not));
}
