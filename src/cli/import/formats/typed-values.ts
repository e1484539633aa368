/** A date as ISO 8601, with its time only if it has one. */
export function dateText(date: Date): string {
  return date.toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, "");
}

/** The shortest number that a 32-bit float stands for: 0.1, not 0.10000000149011612. */
export function shortestFloat32(value: number): number {
  for (let digits = 1; digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}
