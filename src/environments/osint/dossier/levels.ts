import type { ArchiveKnobs } from "./schema.ts";

export interface Knobs extends ArchiveKnobs {
  /** Links from the first person to the last; at most 14. */
  links: number;
  /** How many kinds of file the trail uses, taken from share registers, forums and travel logs in that order. */
  kinds: number;
  /** A lead may ask for the largest, the second largest and so on, down to this rank. */
  ranks: number;
  /** Leads that the question does not need. */
  spare_leads: number;
  /** Steps beyond those that play without a slip needs. */
  spare_steps: number;
  /** The share of questions that end in a count, an intersection or no answer. */
  endings: number;
}

// biome-ignore format: a table
const TABLE = {
  // level           1     2     3     4     5     6     7     8     9    10
  links:       [     1,    2,    3,    4,    6,    7,    8,    9,   10,   12],
  kinds:       [     1,    2,    3,    3,    3,    3,    3,    3,    3,    3],
  ranks:       [     1,    1,    1,    2,    3,    3,    3,    4,    4,    4],
  spare_leads: [     0,    0,    0,    1,    1,    2,    2,    3,    3,    4],
  spare_steps: [     6,    5,    5,    4,    4,    3,    3,    3,    3,    3],
  endings:     [     0,    0,  0.4,  0.6,  0.7,  0.7,  0.7,  0.7,  0.7,  0.7],
  people:      [     4,    4,    5,    6,    6,    7,    7,    8,    8,    8],
  events:      [     3,    6,   10,   18,   28,   32,   36,   40,   44,   48],
  namesakes:   [     1,    2,    2,    3,    3,    4,    4,    4,    5,    5],
  accounts:    [     4,    4,    4,    5,    6,    7,    7,    8,    8,    9],
  watched:     [     1,    1,    2,    2,    3,    2,    3,    3,    4,    4],
  corrections: [     0,    0, 0.15,  0.2, 0.25, 0.25,  0.3,  0.3,  0.3,  0.3],
  conflicts:   [     0,    0,    0,  0.1, 0.15, 0.15,  0.2,  0.2,  0.2,  0.2],
  reversals:   [     0,    0,    0,    0,  0.2,  0.2,  0.3,  0.3,  0.4,  0.4],
  fractions:   [     0,  0.2,  0.3,  0.5,  0.6,  0.6,  0.7,  0.7,  0.8,  0.8],
  by_rank:     [     0,    0,    0,    0, 0.15,  0.2,  0.3,  0.3,  0.4,  0.4],
  shuffled:    [ false,false, true, true, true, true, true, true, true, true],
  names_only:  [ false,false,false, true, true, true, true, true, true, true],
} satisfies { [Knob in keyof Knobs]: Knobs[Knob][] };

export function knobsOf(level: number): Knobs {
  const column = Object.entries(TABLE).map(([knob, values]) => [knob, values[level - 1]]);
  return Object.fromEntries(column);
}
