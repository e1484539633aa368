import { questionContains } from "./echo.ts";
import { compareUpToFactor, isWithin, precisionOf } from "./math/equivalence.ts";
import { realValue } from "./math/evaluate.ts";
import { binary, type Expression, unary, variablesOf } from "./math/expression.ts";
import * as real from "./math/real.ts";
import { squeezed } from "./notation.ts";
import { compareScalars, type Scalar } from "./scalars.ts";
import type { Relation, Structure } from "./structure.ts";
import { type Context, inOrder, type Verdict } from "./verdict.ts";
import { HEDGE } from "./words.ts";

/** A value with what was said around it: "x = 1/11 ≈ 0.091". */
export interface Statement {
  name?: string | undefined;
  /** The last exact value, and its rounding if one follows. */
  values: Structure[];
}

const FLIPPED: Record<string, string> = { ">": "<", "≥": "≤" };

/** "x", "f(2)", "|AB|", "area" or "(p, q)", but no formula such as "2x + z" unless the question asks for it. */
function nameOf(side: Structure, question: string): string | undefined {
  if (side.type === "tuple" || side.type === "ratio") {
    const names = side.items.map((item) => nameOf(item, question));
    return names.includes(undefined) ? undefined : names.join();
  }
  if (side.type !== "scalar" || side.quantity || HEDGE.test(side.text.replace(/\b[A-Z]{2}\b/g, "")))
    return undefined;
  const outside = side.text.replace(/_\s?\{[^{}]*\}|(?<=\p{L}(?:\^\{-1\})?)\([^()]*\)|\^\{-1\}/gu, "");
  const isName = /\p{L}/u.test(outside) && !/^\d|[-+*^√!]|\b(?:sin|cos|tan|log|ln)\b|\{\d/.test(outside);
  return isName || questionContains(question, side.text)
    ? squeezed(side.text).replace(/[_{}]/g, "")
    : undefined;
}

/** Whether `rounded` is `exact` to the digits that it shows. */
export function isRounding(rounded: Scalar, exact: Scalar, context: Context): boolean {
  const precision = rounded.quantity && precisionOf(rounded.quantity.value);
  const [near, value] = [rounded, exact].map(
    ({ quantity }) => quantity && realValue(quantity.value, context),
  );
  if (!precision || !near || !value) return false;
  const isShare = rounded.text.includes("%") && !exact.text.includes("%");
  const scaled = isShare ? real.multiply(value, real.fraction(100n)) : value;
  return isWithin(near, scaled, real.multiply(precision.step, real.parseDecimal("0.99")));
}

/** The values that a chain of "=" and "≈" arrives at. Undefined if its links disagree: "11 = 12" names two answers. */
function valuesOf(steps: Scalar[], lastSign: string | undefined, context: Context): Scalar[] | undefined {
  const [previous, last] = steps.slice(-2) as [Scalar, Scalar];
  const leadsTo = (value: Scalar): boolean =>
    steps.slice(0, -1).every((step) => compareScalars(step, value, context) === "same");
  if (leadsTo(last)) return [last];
  // 1/3 = 0.33 is loose writing, whereas 12.4 = 12 is false.
  const isFalse = lastSign === "=" && /^[-\d.]+$/.test(previous.text);
  return !isFalse && isRounding(last, previous, context) && leadsTo(previous) ? [previous, last] : undefined;
}

/** Undefined for an equation or an inequality that does more than name a value. */
export function statementOf(structure: Structure, context: Context): Statement | undefined {
  if (structure.type !== "relation") return { values: [structure] };
  const { sides, signs } = structure;
  if (signs.join() !== "∈" && signs.some((sign) => sign !== "=" && sign !== "≈")) return undefined;
  const name = nameOf(sides[0] as Structure, context.question);
  const steps = name === undefined ? sides : sides.slice(1);
  if (steps.length === 1) return { name, values: steps };
  if (!steps.every((step) => step.type === "scalar")) return undefined;
  // In "A = πr² = 9π" the formula cannot be checked, and is passed over.
  const isFormula = ({ quantity, expression }: Scalar): boolean =>
    name !== undefined && !quantity && expression !== undefined && !variablesOf(expression).includes(name);
  const checked = steps.at(-1)?.quantity ? steps.filter((step) => !isFormula(step)) : steps;
  const values = checked.length === 1 ? checked : valuesOf(checked, signs.at(-1), context.withoutItem());
  return values && { name, values };
}

interface Link {
  sign: string;
  /** The left side less the right. */
  difference: Expression;
}

/** Each link of a chain, turned so that it reads "<" and not ">". */
function linksOf({ sides, signs }: Relation): Link[] | undefined {
  const terms = sides.flatMap((side) => (side.type === "scalar" && side.expression ? [side.expression] : []));
  if (terms.length < sides.length) return undefined;
  const links = signs.map((sign, index): Link => {
    const [left, right] = terms.slice(index, index + 2) as [Expression, Expression];
    const difference = binary(left, "+", unary("-", right));
    return { sign: FLIPPED[sign] ?? sign, difference: sign in FLIPPED ? unary("-", difference) : difference };
  });
  return signs.every((sign) => sign in FLIPPED) ? links.reverse() : links;
}

function textOf({ sides, signs }: Relation): string {
  return sides
    .map((side, index) => (side.type === "scalar" ? side.text : "?") + (signs[index] ?? ""))
    .join("");
}

/** Equations and inequalities are the same if one is the other rearranged and scaled. */
export function compareRelations(given: Relation, truth: Relation, context: Context): Verdict {
  const [links, trueLinks] = [linksOf(given), linksOf(truth)];
  if (!links || !trueLinks || links.length !== trueLinks.length) return "unsure";
  const verdict = inOrder(links, trueLinks, (link, trueLink) => {
    if (link.sign !== trueLink.sign) return "different";
    return compareUpToFactor(
      link.difference,
      trueLink.difference,
      context,
      "<≤".includes(link.sign) ? "positive" : "any",
    );
  });
  if (verdict !== "same") return verdict;
  // "2x = 10" is the problem, of which "x = 5" is the solution.
  const isSolved = ({ sides }: Relation): boolean =>
    sides.every((side) => side.type === "scalar" && (side.quantity || side.expression?.type === "symbol"));
  const isUnsolved =
    isSolved(truth) &&
    !isSolved(given) &&
    (truth.signs[0] === "=" || /[<>≤≥]|\\[lg]e/.test(context.question));
  const isEcho =
    questionContains(context.question, textOf(given)) && !questionContains(context.question, textOf(truth));
  return isUnsolved || isEcho ? "different" : "same";
}
