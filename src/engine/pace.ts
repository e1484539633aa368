/** In one round of replies, the limit rises by this share of the most, or by one. */
const RISE_SHARE = 0.05;

/** How many episodes are played at once. It halves at a 429, and climbs back as replies come. */
export interface Pace {
  most: number;
  limit: number;
  falls: number;
}

export function fullPace(most: number): Pace {
  return { most, limit: most, falls: 0 };
}

export function openLanes({ limit }: Pace): number {
  return Math.floor(limit);
}

export function speedUp(pace: Pace): void {
  pace.limit = Math.min(pace.most, pace.limit + Math.max(1, pace.most * RISE_SHARE) / pace.limit);
}

/** The calls that were in flight together fail together, so only one sent since the last fall causes another. */
export function slowDown(pace: Pace, fallsWhenSent: number | undefined): void {
  if (fallsWhenSent !== pace.falls) return;
  pace.limit = Math.max(1, pace.limit / 2);
  pace.falls += 1;
}
