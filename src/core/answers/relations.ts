import { standsIn } from "./echo.ts";
import { compareUpToFactor, isWithin, precisionOf } from "./math/equivalence.ts";
import { realValue } from "./math/evaluate.ts";
import { binary, type Expression, unary } from "./math/expression.ts";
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
  return isName || standsIn(question, side.text) ? squeezed(side.text).replace(/[_{}]/g, "") : undefined;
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

/** Undefined for a true relation, and for a chain whose links disagree, since "11 = 12" names two answers. */
export function statementOf(structure: Structure, context: Context): Statement | undefined {
  if (structure.type !== "relation") return { values: [structure] };
  const { sides, signs } = structure;
  const isMember = signs.join() === "∈";
  if (!isMember && signs.some((sign) => sign !== "=" && sign !== "≈")) return undefined;
  const name = nameOf(sides[0] as Structure, context.question);
  const steps = name === undefined ? sides : sides.slice(1);
  const last = steps.at(-1) as Structure;
  if (steps.length === 1) return { name, values: [last] };
  if (last.type !== "scalar") return undefined;
  const earlier = steps.slice(0, -1);
  // The links are checked against each other, where a formula from the question is no fault.
  const links = context.withoutItem();
  const previous = earlier.at(-1) as Structure;
  const isEqual = (a: Structure, b: Scalar): boolean =>
    a.type === "scalar" && compareScalars(a, b, links) === "same";
  const isFormula = (step: Structure): boolean =>
    (name !== undefined || sides.length > 2) &&
    step.type === "scalar" &&
    !step.quantity &&
    last.quantity !== undefined &&
    !/\d\s\p{L}|\bor\b/u.test(step.text);
  if (earlier.every((step) => isFormula(step) || isEqual(step, last))) return { name, values: [last] };
  if (previous.type !== "scalar" || !isRounding(last, previous, links)) return undefined;
  const isExactChain = earlier.every((step) => isFormula(step) || isEqual(step, previous));
  const isWhole = /^[-\d.]+$/.test(previous.text) && signs.at(-1) === "=";
  return isExactChain && !isWhole ? { name, values: [previous, last] } : undefined;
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
  const isEcho = standsIn(context.question, textOf(given)) && !standsIn(context.question, textOf(truth));
  return isUnsolved || isEcho ? "different" : "same";
}
