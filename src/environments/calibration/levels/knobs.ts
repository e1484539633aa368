import type { Difficulty } from "../schema.ts";

/** A program runs `statements` statements in a loop of `rounds` rounds, modulo a number of `digits` digits. */
export interface ProgramKnobs {
  variables: number;
  statements: number;
  rounds: number;
  digits: number;
  /** How many of the kinds of statement, from the simplest on, are drawn from. */
  kinds: number;
}

/** Each depot makes `transfers` transfers a day, of different kinds. Stocks start with `digits` digits. */
export interface LedgerKnobs {
  depots: number;
  transfers: number;
  days: number;
  digits: number;
}

/** Each of `houses` residents speaks about `named` others, or one fewer. */
export interface PuzzleKnobs {
  houses: number;
  named: number;
}

/** A `share` of programs and ledgers start from a value drawn by lot, one of `starts`. */
export interface ChanceKnobs {
  share: number;
  starts: number;
  /** The range of the chance that the likeliest answer is right. */
  minPercent: number;
  maxPercent: number;
}

export interface Knobs {
  difficulty: Difficulty;
  program: ProgramKnobs;
  ledger: LedgerKnobs;
  puzzle: PuzzleKnobs;
  chance: ChanceKnobs;
}

type Row = [
  difficulty: Difficulty,
  program: [variables: number, statements: number, rounds: number, digits: number, kinds: number],
  ledger: [depots: number, transfers: number, days: number, digits: number],
  puzzle: [houses: number, named: number],
  chance: [share: number, starts: number, minPercent: number, maxPercent: number],
];

// biome-ignore format: a table
const LEVELS: readonly Row[] = [
  ["easy",   [3,  2,   2, 2, 1], [3, 1,  1, 2], [  3, 2], [0.1,  3, 85, 95]],
  ["easy",   [3,  3,   4, 2, 2], [4, 2,  1, 3], [  5, 2], [0.2,  3, 70, 90]],
  ["easy",   [3,  4,   8, 2, 4], [4, 4,  2, 3], [  9, 3], [0.35, 3, 55, 90]],
  ["medium", [4,  5,  16, 3, 5], [5, 4,  4, 3], [ 16, 4], [0.35, 3, 55, 90]],
  ["medium", [4,  6,  36, 3, 6], [6, 4,  9, 4], [ 28, 5], [0.35, 3, 55, 90]],
  ["medium", [4,  7,  60, 3, 7], [6, 5, 14, 4], [ 44, 5], [0.35, 4, 55, 90]],
  ["hard",   [5,  8, 100, 3, 8], [7, 5, 23, 4], [ 68, 6], [0.35, 4, 55, 90]],
  ["hard",   [5,  9, 160, 3, 8], [7, 6, 35, 4], [100, 6], [0.35, 4, 55, 90]],
  ["hard",   [6, 10, 240, 4, 8], [8, 6, 52, 4], [144, 7], [0.35, 5, 55, 90]],
  ["hard",   [6, 12, 340, 4, 8], [8, 6, 90, 4], [200, 8], [0.35, 5, 55, 90]],
];

export function knobsOf(level: number): Knobs {
  const [difficulty, program, ledger, [houses, named], chance] = LEVELS[level - 1] as Row;
  const [share, starts, minPercent, maxPercent] = chance;
  const [variables, statements, rounds, digits, kinds] = program;
  const [depots, transfers, days, stockDigits] = ledger;
  return {
    difficulty,
    program: { variables, statements, rounds, digits, kinds },
    ledger: { depots, transfers, days, digits: stockDigits },
    puzzle: { houses, named },
    chance: { share, starts, minPercent, maxPercent },
  };
}
