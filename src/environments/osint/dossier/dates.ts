import { times } from "../../../core/generating.ts";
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

/** Distinct days after 1 January. */
export function drawDays(count: number, random: Random): Set<number> {
  const everyDay = times(LAST_DAY, (index) => index + 1);
  return new Set(random.sample(everyDay, count));
}

/** Whether standing orders and itineraries run on this day. */
export function isScheduled(day: number, interval: number): boolean {
  return interval > 0 && day % interval === 0;
}

export function spellSchedule(interval: number): string {
  const dates = [1, 2, 3].map((round) => dateOf(round * interval)).join(", ");
  return `every ${interval === 1 ? "day" : `${interval} days`}: on ${dates} and so on (February has 28 days).`;
}
