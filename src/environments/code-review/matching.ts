import { sum } from "../../core/numbers.ts";
import { type Fault, type Flag, type IssueType, SEVERITIES } from "./schema.ts";

const SEVERITY_STEP = 0.34;
const EXACT_LINES = 2;
const NEAR_LINES = 5;

/** What a review's flags come to against the faults. */
export interface Matching {
  hits: { flag: Flag; fault: Fault }[];
  false_flags: number;
  near_misses: number;
}

export interface Figures {
  precision: number;
  recall: number;
  f1: number;
  /** The hits' severity accuracies, added up. */
  severity_credit: number;
}

/** An unlabelled fault is listed as a bug, though a flag of any type matches it. */
export function typeOf(fault: Fault): IssueType {
  return fault.issue_type ?? "bug";
}

export function typesOf(faults: readonly Fault[]): IssueType[] {
  return [...new Set(faults.map(typeOf))].sort();
}

function family(type: IssueType): IssueType {
  return type === "logic" ? "bug" : type;
}

/** In lines; infinite for another file or an incompatible type. */
export function distance(flag: Flag, fault: Fault): number {
  const isCompatible = family(fault.issue_type ?? flag.issue_type) === family(flag.issue_type);
  return isCompatible && flag.filename === fault.filename
    ? Math.abs(flag.line_number - fault.line_number)
    : Infinity;
}

export function isExact(flag: Flag, fault: Fault): boolean {
  return distance(flag, fault) <= EXACT_LINES;
}

export function isNear(flag: Flag, fault: Fault): boolean {
  return !isExact(flag, fault) && distance(flag, fault) <= NEAR_LINES;
}

export function severityAccuracy(flag: Flag, fault: Fault): number {
  const ranks = SEVERITIES.indexOf(flag.severity) - SEVERITIES.indexOf(fault.severity ?? flag.severity);
  return Math.max(0, 1 - SEVERITY_STEP * Math.abs(ranks));
}

/** Each flag in turn takes the first exact fault that is left. `near_misses` are among `false_flags`. */
export function matchInOrder(flags: readonly Flag[], faults: readonly Fault[]): Matching {
  const left = [...faults];
  const matching: Matching = { hits: [], false_flags: 0, near_misses: 0 };
  for (const flag of flags) {
    const fault = left.find((candidate) => isExact(flag, candidate));
    if (fault) {
      matching.hits.push({ flag, fault });
      left.splice(left.indexOf(fault), 1);
    } else {
      matching.false_flags++;
      if (left.some((candidate) => isNear(flag, candidate))) matching.near_misses++;
    }
  }
  return matching;
}

/** The closest pairs are made first, so the order of flagging does not matter. */
export function matchClosest(flags: readonly Flag[], faults: readonly Fault[], tolerance: number): Matching {
  const left = new Set(flags.toSorted((a, b) => a.line_number - b.line_number));
  const unfound = new Set(faults.toSorted((a, b) => a.line_number - b.line_number));
  const hits: Matching["hits"] = [];
  for (let gap = 0; gap <= tolerance; gap++) {
    for (const fault of unfound) {
      const flag = [...left].find((candidate) => distance(candidate, fault) === gap);
      if (!flag) continue;
      hits.push({ flag, fault });
      left.delete(flag);
      unfound.delete(fault);
    }
  }
  return { hits, false_flags: left.size, near_misses: 0 };
}

export function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

export function figuresOf({ hits, false_flags }: Matching, faults: number): Figures {
  const precision = ratio(hits.length, hits.length + false_flags);
  const recall = ratio(hits.length, faults);
  return {
    precision,
    recall,
    f1: ratio(2 * precision * recall, precision + recall),
    severity_credit: sum(hits.map(({ flag, fault }) => severityAccuracy(flag, fault))),
  };
}
