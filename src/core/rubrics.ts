import { sum } from "./numbers.ts";

const WEIGHT_TOLERANCE = 1e-6;

export interface RubricResult {
  /** From 0 to 1. */
  value: number;
  /** Every named rubric and gate inside, before weights and gates are applied. */
  breakdown: Record<string, number>;
}

/** How a rubric's value came about: the criteria's weighted values added up, or 0 behind a shut gate. */
export interface RubricReport {
  value: number;
  /** `weight` is a criterion's share of the whole. */
  criteria: { name: string; value: number; weight: number; detail?: string }[];
  gates: { name: string; open: boolean; detail?: string }[];
}

/** Explains a value in a few words, such as "2 of 3 goals". */
type Detail<Subject> = (subject: Subject) => string;

export interface Rubric<Subject> {
  /** The keys of its breakdown. */
  readonly names: readonly string[];
  evaluate(subject: Subject): RubricResult;
  parts?(subject: Subject): Omit<RubricReport, "value">;
}

/** A rubric written without `parts` is reported as one criterion. */
export function reportOf<Subject>(whole: Rubric<Subject>, subject: Subject): RubricReport {
  const { value } = whole.evaluate(subject);
  const parts = whole.parts?.(subject) ?? {
    criteria: [{ name: whole.names.join(", "), value, weight: 1 }],
    gates: [],
  };
  return { value, ...parts };
}

function distinct(names: string[]): string[] {
  const repeated = names.find((name, at) => names.indexOf(name) !== at);
  if (repeated !== undefined) throw new Error(`Two rubrics or gates are named "${repeated}"`);
  return names;
}

/** One named measure, from 0 to 1. Any other value throws: a trainer would learn from it. */
export function rubric<Subject>(
  name: string,
  measure: (subject: Subject) => number,
  detail?: Detail<Subject>,
): Rubric<Subject> {
  return {
    names: [name],
    evaluate(subject: Subject): RubricResult {
      const value = measure(subject);
      if (!(value >= 0 && value <= 1)) {
        throw new RangeError(`The rubric "${name}" gave ${value}, which is not from 0 to 1`);
      }
      return { value, breakdown: { [name]: value } };
    },
    parts: (subject) => ({
      criteria: [{ name, value: measure(subject), weight: 1, ...(detail && { detail: detail(subject) }) }],
      gates: [],
    }),
  };
}

/** Weights are not negative and total 1. */
export function weightedSum<Subject>(
  parts: readonly (readonly [weight: number, rubric: Rubric<Subject>])[],
): Rubric<Subject> {
  const weights = parts.map(([weight]) => weight);
  const total = sum(weights);
  if (weights.some((weight) => weight < 0) || !(Math.abs(total - 1) <= WEIGHT_TOLERANCE)) {
    throw new RangeError(`Weights must not be negative and must total 1; these are [${weights.join(", ")}]`);
  }
  return {
    names: distinct(parts.flatMap(([, part]) => part.names)),
    evaluate(subject: Subject): RubricResult {
      const results = parts.map(([weight, part]) => ({ weight, ...part.evaluate(subject) }));
      return {
        // Dividing by the total makes full marks exactly 1, whatever the weights' rounding.
        value: sum(results.map(({ weight, value }) => weight * value)) / total,
        breakdown: Object.fromEntries(results.flatMap(({ breakdown }) => Object.entries(breakdown))),
      };
    },
    parts(subject) {
      const reports = parts.map(([share, part]) => ({ share, ...reportOf(part, subject) }));
      return {
        criteria: reports.flatMap(({ share, criteria }) =>
          criteria.map((criterion) => ({ ...criterion, weight: share * criterion.weight })),
        ),
        gates: reports.flatMap(({ gates }) => gates),
      };
    },
  };
}

/** The inner rubric's value while the gate is open, else 0. The breakdown shows the gate as 1 or 0. */
export function gate<Subject>(
  name: string,
  isOpen: (subject: Subject) => boolean,
  inner: Rubric<Subject>,
  detail?: Detail<Subject>,
): Rubric<Subject> {
  return {
    names: distinct([...inner.names, name]),
    evaluate(subject: Subject): RubricResult {
      const { value, breakdown } = inner.evaluate(subject);
      const open = isOpen(subject) ? 1 : 0;
      return { value: open * value, breakdown: { ...breakdown, [name]: open } };
    },
    parts(subject) {
      const { criteria, gates } = reportOf(inner, subject);
      const own = { name, open: isOpen(subject), ...(detail && { detail: detail(subject) }) };
      return { criteria, gates: [...gates, own] };
    },
  };
}
