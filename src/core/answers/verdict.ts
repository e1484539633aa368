/** `different` is settled. `unsure` is not: it counts as wrong, but a judge might find the answer right. */
export type Verdict = "same" | "different" | "unsure";

export interface MatchOptions {
  /**
   * `output` compares a program's output exactly. `math` reads a doubtful truth, such as `xy` or `007`, as
   * mathematics. By default the truth's form decides.
   */
  kind?: "output" | "math" | undefined;
  /** How far a right number may be from the truth, in the truth's unit. */
  tolerance?: number | undefined;
  /** The unit of a truth that is a bare number, such as `kJ/mol` or `10^6 m`. */
  unit?: string | undefined;
  /** Tells what was asked for, and exposes a reply that only repeats the problem. */
  question?: string | undefined;
}

/** Thrown for what cannot be read, or not within the limits. It is no `Error`, as a stack trace costs more than a match. */
export class Unsettled {}

/** The result, or undefined if it is unsettled. */
export function attempt<Result>(compute: () => Result): Result | undefined {
  try {
    return compute();
  } catch (thrown) {
    if (thrown instanceof Unsettled) return undefined;
    throw thrown;
  }
}

/** A step is about one operation on small fractions. */
const MAX_STEPS = 60_000;
/** A long question asks at its end. */
const MAX_QUESTION_CHARS = 2000;

/** One match: its options, and the work that it may still do. */
export class Context {
  readonly options: MatchOptions;
  readonly question: string;
  readonly #budget: { steps: number };

  constructor(options: MatchOptions, budget = { steps: MAX_STEPS }) {
    this.#budget = budget;
    this.options = options;
    this.question = options.question?.slice(-MAX_QUESTION_CHARS) ?? "";
  }

  /** Other options, on the same budget. */
  with(changes: MatchOptions): Context {
    return new Context({ ...this.options, ...changes }, this.#budget);
  }

  /** For comparing a reply's parts with each other, where the item's details play no part. */
  withoutItem(): Context {
    return new Context({ kind: this.options.kind }, this.#budget);
  }

  get isSpent(): boolean {
    return this.#budget.steps < 0;
  }

  spend(steps: number): void {
    this.#budget.steps -= steps;
    if (this.isSpent) throw new Unsettled();
  }
}

export function settled(isSame: boolean): Verdict {
  return isSame ? "same" : "different";
}

export function sameOrUnsure(isSame: boolean): Verdict {
  return isSame ? "same" : "unsure";
}

export function all(verdicts: readonly Verdict[]): Verdict {
  return verdicts.includes("different") ? "different" : sameOrUnsure(!verdicts.includes("unsure"));
}

export function any(verdicts: readonly Verdict[]): Verdict {
  if (verdicts.includes("same")) return "same";
  return verdicts.includes("unsure") ? "unsure" : "different";
}

type Comparison<Item> = (given: Item, truth: Item) => Verdict;

export function inOrder<Item>(
  given: readonly Item[],
  truth: readonly Item[],
  compare: Comparison<Item>,
): Verdict {
  if (given.length !== truth.length) return "different";
  return all(given.map((item, index) => compare(item, truth[index] as Item)));
}

/** Each given item uses up one true item. */
export function inAnyOrder<Item>(
  given: readonly Item[],
  truth: readonly Item[],
  compare: Comparison<Item>,
): Verdict {
  if (given.length !== truth.length) return "different";
  const unused = [...truth];
  for (const item of given) {
    const verdicts: Verdict[] = [];
    for (const other of unused) {
      verdicts.push(compare(item, other));
      if (verdicts.at(-1) === "same") break;
    }
    if (verdicts.at(-1) !== "same") return any(verdicts);
    unused.splice(verdicts.length - 1, 1);
  }
  return "same";
}
