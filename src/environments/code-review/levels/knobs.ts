/**
 * What a level is made of. The vocabulary has names for the maxima given here, and for 144 functions: the routines,
 * one for every 12 lead calls and one for every 5 fields.
 */
export interface Knobs {
  /** Records in the input (up to 4). Each becomes a list. */
  records: number;
  /** Amounts in each record (3 to 8). */
  width: number;
  /** Further lists (up to 3), which hold an alias or a copy of another. */
  views: number;
  /** Switches that routines flip and branch on (up to 3). With any, there is also a cursor and a cache. */
  switches: number;
  /** Layers of routines (up to 5). Each calls the layers below it. */
  layers: number;
  /** Routines in each layer, and statements in each routine beside its calls. */
  routines: number;
  statements: number;
  /** Calls before the first field of the report, and before each field. */
  leadCalls: number;
  fieldCalls: number;
  /** Checks for a negative value on the way. With any, half of the inputs may be negative. */
  checks: number;
  /** Fields of the report (up to 48): the lines under review. */
  fields: number;
  /** The share of fields that combine two inputs. */
  pairs: number;
  minFaults: number;
  maxFaults: number;
}

// biome-ignore format: a table
const KNOBS: Record<keyof Knobs, readonly number[]> = {
  // level      1    2    3    4    5    6    7    8    9   10
  records:    [ 1,   1,   2,   2,   2,   3,   3,   3,   4,   4],
  width:      [ 3,   4,   4,   5,   5,   5,   6,   7,   7,   8],
  views:      [ 0,   0,   1,   2,   2,   2,   2,   2,   2,   2],
  switches:   [ 0,   0,   0,   1,   1,   2,   2,   3,   3,   3],
  layers:     [ 1,   1,   2,   2,   3,   3,   3,   4,   4,   5],
  routines:   [ 3,   5,   5,   7,   7,   9,  11,  11,  12,  12],
  statements: [ 1,   2,   2,   3,   3,   3,   3,   3,   3,   3],
  leadCalls:  [ 0,   2,   5,  10,  20,  34,  66,  90, 160, 220],
  fieldCalls: [ 1,   1,   1,   1,   1,   2,   2,   2,   2,   2],
  checks:     [ 0,   1,   2,   3,   3,   4,   5,   5,   6,   6],
  fields:     [ 5,   6,   8,  11,  14,  16,  19,  22,  25,  28],
  pairs:      [ 0,   0, 0.2, 0.3, 0.4, 0.5, 0.5, 0.6, 0.6, 0.7],
  minFaults:  [ 1,   1,   1,   2,   2,   2,   3,   3,   4,   4],
  maxFaults:  [ 2,   2,   3,   4,   6,   7,   8,   9,  11,  12],
};

export function knobsOf(level: number): Knobs {
  const entries = Object.entries(KNOBS).map(([name, byLevel]) => [name, byLevel[level - 1]]);
  return Object.fromEntries(entries);
}
