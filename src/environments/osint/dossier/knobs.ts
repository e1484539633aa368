import { knobsFrom } from "../../../core/generating.ts";
import type { ArchiveKnobs } from "./schema.ts";

export interface Knobs extends ArchiveKnobs {
  /** Links from the first person to the last; at most 14. */
  links: number;
  /** How many kinds of file the trail uses, taken from share registers, forums and travel logs in that order. */
  kinds: number;
  /** A lead asks for a rank from `top_rank` to `last_rank`. Who is first can often be told from one late record. */
  top_rank: number;
  last_rank: number;
  /** Leads that the question does not need. */
  spare_leads: number;
  /** Steps beyond those that perfect play needs. */
  spare_steps: number;
  /** The share of questions that end in a count, an intersection or no answer. */
  endings: number;
}

// biome-ignore format: a table
const TABLE = {
  // level           1     2     3     4     5     6     7     8     9    10
  links:       [     1,    2,    3,    6,    9,    9,    9,    9,    9,    9],
  kinds:       [     1,    2,    3,    3,    3,    3,    3,    3,    3,    3],
  top_rank:    [     1,    1,    1,    1,    1,    2,    2,    3,    3,    3],
  last_rank:   [     1,    1,    2,    3,    4,    5,    6,    8,    8,    8],
  spare_leads: [     0,    0,    0,    1,    2,    2,    3,    3,    4,    4],
  spare_steps: [     6,    5,    5,    4,    3,    3,    3,    3,    3,    3],
  endings:     [     0,    0,  0.4,  0.6,  0.7,  0.7,  0.7,  0.7,  0.7,  0.7],
  people:      [     4,    4,    5,    6,    8,    8,   10,   12,   14,   15],
  events:      [     3,    8,   16,   24,   48,   36,   32,   28,   28,   28],
  interval:    [     0,    0,    0,    0,    0,   14,    7,    5,    3,    2],
  towns:       [     4,    4,    4,    4,    4,    5,    5,    5,    5,    5],
  namesakes:   [     1,    2,    2,    3,    4,    5,    5,    5,    5,    5],
  accounts:    [     4,    4,    5,    8,   12,   16,   20,   30,   42,   60],
  bookings:    [     1,    1,    3,    3,    3,    3,    5,    5,    7,    7],
  corrections: [     0,    0, 0.15,  0.2,  0.3,  0.3,  0.3,  0.3,  0.3,  0.3],
  conflicts:   [     0,    0,    0, 0.15,  0.2,  0.2,  0.2,  0.2,  0.2,  0.2],
  reversals:   [     0,    0,    0,  0.2,  0.4,  0.4,  0.4,  0.4,  0.4,  0.4],
  fractions:   [     0,  0.2,  0.4,  0.6,  0.8,  0.8,  0.8,  0.8,  0.8,  0.8],
  by_rank:     [     0,    0,    0,  0.2,  0.4,  0.4,  0.4,  0.4,  0.4,  0.4],
  shuffled:    [ false,false, true, true, true, true, true, true, true, true],
  names_only:  [ false,false,false, true, true, true, true, true, true, true],
} satisfies { [Knob in keyof Knobs]: Knobs[Knob][] };

export function knobsOf(level: number): Knobs {
  return knobsFrom<Knobs>(TABLE, level);
}
