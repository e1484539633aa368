import { knobsFrom } from "../../../core/generating.ts";

/**
 * What a level is made of. The vocabulary has names for the maxima given here, and for 144 functions: the routines,
 * the loops, one for every 12 lead calls and one for every 5 fields.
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
  /** Layers of routines (up to 4). Each calls the layers below it. */
  layers: number;
  /** Routines in each layer, and statements in each routine beside its calls. */
  routines: number;
  statements: number;
  /** Loops over periods, which need a switch. With any, the top level calls only these. */
  loops: number;
  /** Calls of a routine, and conversions, in each period. Units drift apart as the square root of the conversions run. */
  loopCalls: number;
  conversions: number;
  /** Statements that the loops run in all. It sets their periods, and adds nothing to the prompt. */
  steps: number;
  /** Calls before the first field of the report. One more comes before each field. */
  leadCalls: number;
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
  // level       1      2      3      4      5      6      7      8      9     10
  records:     [ 1,     1,     2,     2,     2,     3,     3,     4,     4,     4],
  width:       [ 3,     4,     4,     5,     5,     6,     7,     7,     8,     8],
  views:       [ 0,     0,     1,     2,     2,     2,     2,     2,     2,     2],
  switches:    [ 0,     0,     0,     1,     1,     2,     2,     3,     3,     3],
  layers:      [ 1,     1,     2,     3,     2,     3,     3,     4,     4,     4],
  routines:    [ 3,     5,     6,     7,     5,     6,     7,     7,     8,     8],
  statements:  [ 1,     2,     3,     3,     3,     3,     3,     3,     3,     3],
  loops:       [ 0,     0,     0,     0,     2,     3,     3,     4,     4,     4],
  loopCalls:   [ 0,     0,     0,     0,     1,     1,     1,     1,     1,     2],
  conversions: [ 0,     0,     0,     0,     3,     2,     2,     2,     1,     1],
  steps:       [ 0,     0,     0,     0,   750,  2100,  4000,  7200, 12500, 22000],
  leadCalls:   [ 0,     2,     6,    20,     4,     6,     8,     8,    10,    10],
  checks:      [ 0,     1,     2,     3,     3,     4,     5,     5,     6,     6],
  fields:      [ 5,     6,     8,    12,    14,    16,    18,    20,    22,    24],
  pairs:       [ 0,     0,   0.2,   0.3,   0.4,   0.5,   0.5,   0.6,   0.6,   0.7],
  minFaults:   [ 1,     1,     1,     2,     2,     2,     3,     3,     4,     4],
  maxFaults:   [ 2,     2,     3,     5,     6,     7,     8,     9,    10,    11],
};

export function knobsOf(level: number): Knobs {
  return knobsFrom<Knobs>(KNOBS, level);
}
