/** In one round of replies, the limit rises by this share of the full concurrency, or by one if that is more. */
const RISE_SHARE = 0.05;

/** How many episodes are played at once. It halves at a 429, and climbs back as replies come. */
export interface Pace {
  /** The full concurrency, as it was asked for. */
  most: number;
  limit: number;
  /** How often the limit has been halved. */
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

/** Calls that were in flight together fail together, so only a call sent since the last halving causes another. */
export function slowDown(pace: Pace, fallsWhenSent: number | undefined): void {
  if (fallsWhenSent !== pace.falls) return;
  pace.limit = Math.max(1, pace.limit / 2);
  pace.falls += 1;
}
