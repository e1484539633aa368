import type { Random } from "./random.ts";

/** A fractional count is rounded down. */
export function times<T>(count: number, make: (index: number) => T): T[] {
  // Several times faster than Array.from, and generators call this in their inner loops.
  const made: T[] = [];
  for (let index = 0; index + 1 <= count; index++) made.push(make(index));
  return made;
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function twoDigits(value: number): string {
  return String(value).padStart(2, "0");
}

/** Puts the values into a template's `{slots}`. */
export function fill(template: string, values: Record<string, string | number>): string {
  return template.replace(/\{(\w+)\}/g, (_, slot: string) => String(values[slot] ?? ""));
}

export function pickOther<T>(choices: readonly T[], excluded: T, random: Random): T {
  return random.pick(choices.filter((choice) => choice !== excluded));
}

/** Mixes the lists at random, and keeps the order within each. */
export function interleave<T>(lists: readonly (readonly T[])[], random: Random): T[] {
  const turns: Iterator<T>[] = [];
  for (const list of lists) {
    const remaining = list.values();
    for (const _ of list) turns.push(remaining);
  }
  return random.shuffle(turns).map((remaining) => remaining.next().value);
}

/** One level's knobs, from a table with a row for each knob and a column for each level. */
export function knobsFrom<Knobs>(
  table: { [Knob in keyof Knobs]: readonly Knobs[Knob][] },
  level: number,
): Knobs {
  const rows = Object.entries<readonly unknown[]>(table);
  return Object.fromEntries(rows.map(([knob, values]) => [knob, values[level - 1]])) as Knobs;
}
