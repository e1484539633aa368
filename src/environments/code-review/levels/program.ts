// A generated program as data. machine.ts runs it, and javascript.ts prints it.
import type { Unit } from "../../../../data/code-review/businesses.ts";
import type { LoopNames } from "../../../../data/code-review/vocabulary.ts";

/** A routine's own parameter. Any other list name is a property of the job. */
export const PARAMETER = "row";

/** The loops' counter and backlog are counted modulo this. */
export const COUNTER_MODULUS = 97;

/** A fixed index, the one that the job's cursor holds, or the loops' counter modulo the width. */
export type Column = number | "cursor" | "counter";

export type Condition = { kind: "switch"; name: string } | { kind: "counter"; below: number };

export interface Cell {
  list: string;
  column: Column;
}

export interface Input {
  /** Such as `morning.cream`. */
  path: string;
  unit: Unit;
  mayBeNegative: boolean;
}

export type Statement =
  | { kind: "scale"; cell: Cell; power: number }
  | { kind: "swap"; first: Cell; second: Cell }
  | { kind: "move"; list: string; from: number; to: number }
  | { kind: "reverse" | "rotate_left" | "rotate_right"; list: string }
  | { kind: "alias" | "copy" | "reversed_copy"; target: string; source: string }
  | { kind: "trade"; first: string; second: string }
  | { kind: "flip"; name: string }
  | { kind: "advance"; by: number }
  | { kind: "remember"; key: string; cell: Cell }
  | { kind: "forget"; key: string }
  | { kind: "check"; cell: Cell }
  | { kind: "turn" }
  | { kind: "convert"; cell: Cell }
  | { kind: "branch"; condition: Condition; whenOn: Statement; whenOff: Statement }
  | { kind: "call"; routine: Routine; list: string; periods?: number };

export interface Routine {
  name: string;
  module: string;
  body: Statement[];
  /** Whether the body runs once for each of the periods that a call asks for. */
  isLoop?: boolean;
}

/**
 * The first values of what loops carry from one period to the next. A `turn` statement mixes the counter, the
 * backlog and the cursor. The mix can be undone and changes even zeros, so they never settle into a short cycle.
 */
export interface LoopState {
  names: LoopNames;
  counter: number;
  /** A count for each column. */
  backlog: number[];
  /** The powers of ten that conversions take in turn. They add up to 0, so that values stay far from overflow. */
  powers: number[];
}

/** The object that every function is handed, as the entry point builds it. */
export interface Job {
  /** The list made from each record of the input. No two of these names ever share an array. */
  records: Map<string, Input[]>;
  /** Each view's name, and the record that it starts as an alias of. */
  views: Map<string, string>;
  switches: Map<string, boolean>;
  /** The cursor's name, if there is one. */
  cursor: string | undefined;
  cacheKeys: string[];
  /** Only in a program with loops. */
  loopState: LoopState | undefined;
  width: number;
}

/** One operand of a field: a cell, or a cached value if there is one, converted and perhaps checked. */
export interface Term {
  cell: Cell;
  cacheKey: string | undefined;
  power: number;
  isChecked: boolean;
}

export type Formula = "value" | "sum" | "difference" | "mean";

/** The right-hand side of a line under review. */
export type Expression =
  { kind: Formula; terms: Term[] } | { kind: "snapshot"; list: string; isCopied: boolean };

/** What the specification asks of a field. */
export type Requirement = { kind: Formula; inputs: Input[]; unit: Unit } | { kind: "snapshot"; list: string };

export type FaultKind = "aliasing" | "order" | "state" | "units" | "missing_check";

export interface Field {
  name: string;
  requirement: Requirement;
  written: Expression;
  fault?: { kind: FaultKind; mended: Expression };
}

export function listNames({ records, views }: Job): string[] {
  return [...records.keys(), ...views.keys()];
}
