import type { Split } from "../../../core/environment.ts";
import { fill, twoDigits } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";

export type Phrase = (phrasings: readonly string[], values?: Record<string, string | number>) => string;

/** Picks one of the split's own phrasings and fills it. Of each list, `validation` and `test` own the last two. */
export function phraser(random: Random, split: Split): Phrase {
  return (phrasings, values = {}) => {
    const own = {
      train: phrasings.slice(0, -2),
      validation: phrasings.slice(-2, -1),
      test: phrasings.slice(-1),
    };
    return fill(random.pick(own[split]), values);
  };
}

/** Hundredths, such as cents, as a decimal. */
export function decimal(hundredths: number): string {
  return (hundredths / 100).toFixed(2);
}

export function clock(minutes: number): string {
  return `${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}`;
}

export function zoneName(offsetMinutes: number): string {
  return `UTC${offsetMinutes < 0 ? "-" : "+"}${clock(Math.abs(offsetMinutes))}`;
}
