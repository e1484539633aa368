import { realValue } from "./math/evaluate.ts";
import { variablesOf } from "./math/expression.ts";
import * as real from "./math/real.ts";
import { compareScalars, parseScalar, type Scalar } from "./scalars.ts";
import type { Relation, Structure } from "./structure.ts";
import { all, attempt, type Context, inAnyOrder, settled, Unsettled, type Verdict } from "./verdict.ts";

interface End {
  at: Scalar;
  isClosed: boolean;
}

type Interval = [low: End, high: End];

/** Part of the real line. */
interface Region {
  intervals: Interval[];
  variable?: string | undefined;
}

function infinite(sign: "-" | "+"): End {
  return { at: parseScalar(`${sign}∞`), isClosed: false };
}

function scalarOf(structure: Structure | undefined): Scalar {
  if (structure?.type !== "scalar") throw new Unsettled();
  return structure;
}

function variableOf(structure: Structure | undefined): string | undefined {
  const expression = structure?.type === "scalar" ? structure.expression : undefined;
  return expression?.type === "symbol" ? variablesOf(expression)[0] : undefined;
}

/** Reads intervals, unions and solved inequalities as regions. */
class Regions {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  of(structure: Structure): Region {
    if (structure.type === "relation") return this.#ofRelation(structure);
    if (structure.type === "scalar" || structure.type === "matrix") throw new Unsettled();
    if (structure.type === "set") {
      const ends = structure.items.map((item): End => ({ at: scalarOf(item), isClosed: true }));
      return { intervals: ends.map((end) => [end, end]) };
    }
    if (structure.type === "tuple") {
      const [low, high, extra] = structure.items.map(scalarOf) as [Scalar, Scalar, Scalar?];
      const { brackets } = structure;
      if (extra || brackets === "⟨⟩" || (attempt(() => this.#order(low, high)) ?? -1) >= 0)
        throw new Unsettled();
      const ends: Interval = [
        { at: low, isClosed: brackets[0] === "[" },
        { at: high, isClosed: brackets[1] === "]" },
      ];
      return { intervals: [ends] };
    }
    const parts = structure.items.map((item) => this.of(item));
    const [variable, otherVariable] = new Set(parts.flatMap((part) => part.variable ?? []));
    if (otherVariable || structure.type === "ratio") throw new Unsettled();
    const [first = [], ...others] = parts.map((part) => part.intervals);
    if (structure.type === "difference") {
      return { variable, intervals: this.#intersect(first, this.#complement(others.flat())) };
    }
    const mayBeJoint =
      structure.type === "list" && variable && !structure.separators?.some((word) => /or/i.test(word));
    const both = mayBeJoint ? others.reduce((a, b) => this.#intersect(a, b), first) : [];
    // "x > 0, x ≠ 1" are two conditions; "x < 0, x > 1" cannot be, and are two cases unless joined by "and".
    const isJoint =
      both.length > 0 || (mayBeJoint && structure.separators?.some((word) => /and/i.test(word)));
    return { variable, intervals: isJoint ? both : [first, ...others].flat() };
  }

  #ofRelation({ sides, signs }: Relation): Region {
    if (signs.join() === "∈") return { ...this.of(sides[1] as Structure), variable: variableOf(sides[0]) };
    const index = sides.length === 3 || !variableOf(sides[0]) ? 1 : 0;
    const variable = variableOf(sides[index]);
    if (!variable || sides.length > 3) throw new Unsettled();
    const bounds = signs.map((sign, signIndex): Interval[] => {
      const isLeft = signIndex < index;
      const end = {
        at: scalarOf(sides[isLeft ? signIndex : signIndex + 1]),
        isClosed: "≤≥=≠".includes(sign),
      };
      if (sign === "=" || sign === "≠") return sign === "=" ? [[end, end]] : this.#complement([[end, end]]);
      if (!"<>≤≥".includes(sign)) throw new Unsettled();
      return ["<≤".includes(sign) === isLeft ? [end, infinite("+")] : [infinite("-"), end]];
    });
    return { variable, intervals: bounds.reduce((a, b) => this.#intersect(a, b)) };
  }

  #order(a: Scalar, b: Scalar): number {
    this.#context.spend(1);
    if (a.infinity || b.infinity) return Math.sign((a.infinity ?? 0) - (b.infinity ?? 0));
    const [x, y] = [a, b].map(({ quantity }) => quantity && realValue(quantity.value, this.#context));
    if (!x || !y) throw new Unsettled();
    return real.compare(x, y);
  }

  #isEmpty([low, high]: Interval): boolean {
    const order = attempt(() => this.#order(low.at, high.at)) ?? -1;
    return order > 0 || (order === 0 && !(low.isClosed && high.isClosed));
  }

  /** The end that reaches further: down for −1, up for 1. */
  #outer(a: End, b: End, direction: number): End {
    const order = this.#order(a.at, b.at) * direction;
    return order > 0 || (order === 0 && a.isClosed) ? a : b;
  }

  #intersect(first: Interval[], second: Interval[]): Interval[] {
    const inner = (a: End, b: End, direction: number): End => (this.#outer(a, b, direction) === a ? b : a);
    const overlaps = first.flatMap((a) =>
      second.map((b): Interval => [inner(a[0], b[0], -1), inner(a[1], b[1], 1)]),
    );
    return overlaps.filter((interval) => !this.#isEmpty(interval));
  }

  #complement(intervals: Interval[]): Interval[] {
    const flipped = ({ at, isClosed }: End): End => ({ at, isClosed: !isClosed && !at.infinity });
    const outsides = intervals.map(([low, high]): Interval[] => [
      [infinite("-"), flipped(low)],
      [flipped(high), infinite("+")],
    ]);
    return outsides.reduce((a, b) => this.#intersect(a, b), [[infinite("-"), infinite("+")]]);
  }

  /** In order, with those that touch joined. */
  merged(intervals: Interval[]): Interval[] {
    const merged: Interval[] = [];
    for (const [low, high] of intervals.toSorted((a, b) => this.#order(a[0].at, b[0].at))) {
      const last = merged.at(-1);
      const gap = last ? this.#order(low.at, last[1].at) : 1;
      if (!last || gap > 0 || (gap === 0 && !low.isClosed && !last[1].isClosed)) merged.push([low, high]);
      else merged[merged.length - 1] = [this.#outer(last[0], low, -1), this.#outer(last[1], high, 1)];
    }
    return merged;
  }
}

/** Undefined unless both describe parts of the real line. */
export function compareRegions(given: Structure, truth: Structure, context: Context): Verdict | undefined {
  const regions = new Regions(context);
  const [a, b] = attempt(() => [regions.of(given), regions.of(truth)]) ?? [];
  if (!a || !b) return undefined;
  if (a.variable && b.variable && a.variable !== b.variable) return undefined;
  const tidy = ({ intervals }: Region): Interval[] => attempt(() => regions.merged(intervals)) ?? intervals;
  const compareEnds = (end: End, trueEnd: End): Verdict =>
    all([settled(end.isClosed === trueEnd.isClosed), compareScalars(end.at, trueEnd.at, context)]);
  return inAnyOrder(tidy(a), tidy(b), (x, y) => all([compareEnds(x[0], y[0]), compareEnds(x[1], y[1])]));
}
