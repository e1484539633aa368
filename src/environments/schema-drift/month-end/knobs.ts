/** The level from which each rule, job and kind of change is in play. */
const FIRST_LEVELS = {
  transfers: 2,
  currencies: 2,
  limits: 3,
  mail: 3,
  zones: 4,
  refunds: 4,
  meeting: 4,
  sweeps: 5,
  taxes: 5,
  swaps: 5,
  guarantors: 6,
  rebates: 7,
};

// `amendments` are notes that postpone or withdraw another, and `laps` the rounds of the nightly clearing.
// Limits: 11 accounts and 4 feeds (the test split's names), 28 days, and fewer reviews than days.
// biome-ignore format: a table
const SIZES = [
  { entries:   5, accounts:  2, days:  2, feeds: 1, feedChanges:  1, amendments: 0, apiChanges: 0, reviews: 0, drifts: 0, laps:   0, pageSize:  20 },
  { entries:  12, accounts:  3, days:  3, feeds: 2, feedChanges:  2, amendments: 0, apiChanges: 1, reviews: 0, drifts: 1, laps:   0, pageSize:  10 },
  { entries:  28, accounts:  4, days:  4, feeds: 2, feedChanges:  3, amendments: 1, apiChanges: 2, reviews: 0, drifts: 1, laps:   0, pageSize:  20 },
  { entries:  60, accounts:  5, days:  5, feeds: 3, feedChanges:  6, amendments: 1, apiChanges: 3, reviews: 1, drifts: 2, laps:   0, pageSize:  40 },
  { entries: 120, accounts:  6, days:  7, feeds: 3, feedChanges: 11, amendments: 2, apiChanges: 4, reviews: 2, drifts: 2, laps:   0, pageSize:  50 },
  { entries: 200, accounts:  7, days:  9, feeds: 3, feedChanges: 16, amendments: 3, apiChanges: 5, reviews: 3, drifts: 2, laps:   0, pageSize:  60 },
  { entries: 300, accounts:  8, days: 12, feeds: 4, feedChanges: 24, amendments: 4, apiChanges: 5, reviews: 3, drifts: 3, laps:   4, pageSize:  80 },
  { entries: 420, accounts:  9, days: 15, feeds: 4, feedChanges: 32, amendments: 6, apiChanges: 6, reviews: 4, drifts: 3, laps:  16, pageSize: 100 },
  { entries: 560, accounts: 10, days: 18, feeds: 4, feedChanges: 42, amendments: 8, apiChanges: 7, reviews: 5, drifts: 3, laps:  64, pageSize: 110 },
  { entries: 720, accounts: 11, days: 20, feeds: 4, feedChanges: 54, amendments: 10, apiChanges: 7, reviews: 6, drifts: 3, laps: 256, pageSize: 130 },
] as const;

export type Feature = keyof typeof FIRST_LEVELS;

export interface Knobs extends Record<keyof (typeof SIZES)[number], number> {
  has(feature: Feature): boolean;
}

export function knobsOf(level: number): Knobs {
  return { ...(SIZES[level - 1] ?? SIZES[0]), has: (feature) => level >= FIRST_LEVELS[feature] };
}
