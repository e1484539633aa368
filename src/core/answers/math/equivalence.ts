import { Random } from "../../random.ts";
import { attempt, type Context, sameOrUnsure, settled, type Verdict } from "../verdict.ts";
import * as complex from "./complex.ts";
import { evaluate } from "./evaluate.ts";
import { type Expression, nodesOf, variablesOf } from "./expression.ts";
import * as real from "./real.ts";

/** A decimal this long is what a calculator prints for a decimal that does not terminate. */
const CALCULATOR_DIGITS = 12;
const MIN_AGREEING_POINTS = 3;

/**
 * The sample points. A value is a fraction over `denominator`, of a size up to `max`.
 * Whole numbers for n! and (−1)ⁿ, small ones for arcsin x, large ones for |x − 100|. The bits of `negative` say which
 * variables are below zero: of the first eight, any two have opposite signs somewhere, as |a + c| needs.
 */
const SAMPLES = [
  { max: 4, denominator: 64, negative: 0 },
  { max: 1, denominator: 64, negative: 0 },
  { max: 1, denominator: 256, negative: 0b01010101 },
  { max: 1, denominator: 256, negative: 0b10101010 },
  { max: 8, denominator: 64, negative: 0b11111111 },
  { max: 20, denominator: 16, negative: 0b00110011 },
  { max: 20, denominator: 16, negative: 0b11001100 },
  { max: 8, denominator: 64, negative: 0b11110000 },
  { max: 12, denominator: 1, negative: 0 },
  { max: 25, denominator: 1, negative: 0, isEven: true },
  { max: 40, denominator: 1, negative: 0 },
  { max: 9000, denominator: 4, negative: 0 },
  { max: 9000, denominator: 4, negative: 0b11111111 },
];

type Point = Map<string, real.Real>;

function pointsFor(variables: readonly string[]): Point[] {
  const random = new Random("sample points");
  return SAMPLES.map(({ max, denominator, negative, isEven }) => {
    const values = variables.map((name, index): [string, real.Real] => {
      const numerator =
        2 * random.int(Math.floor((max * denominator) / 8), Math.floor((max * denominator) / 2) - 1) +
        (isEven ? 0 : 1);
      const isNegative = (negative >> (index % 8)) & 1;
      return [name, real.fraction(BigInt(isNegative ? -numerator : numerator), BigInt(denominator))];
    });
    return new Map(values);
  });
}

/** Whether `agree` holds at every sample point where both expressions have a value. */
function atSamplePoints(
  given: Expression,
  truth: Expression,
  context: Context,
  agree: (given: complex.Complex, truth: complex.Complex) => boolean,
): Verdict {
  let agreeing = 0;
  for (const point of pointsFor(variablesOf(given, truth))) {
    const [a, b] = [evaluate(given, context, point), evaluate(truth, context, point)];
    const isAgreed = a && b && attempt(() => agree(a.value, b.value));
    if (!a || !b || isAgreed === undefined) continue;
    // √(ab) and √a √b differ only where both letters are negative, and pass for equal.
    const negatives = [...point.values()].filter((value) => real.sign(value) < 0).length;
    const isOffDomain =
      negatives > 1 ? a.becameComplex || b.becameComplex : a.becameComplex && b.becameComplex;
    if (isAgreed) agreeing++;
    else if (!isOffDomain) return "different";
  }
  return sameOrUnsure(agreeing >= MIN_AGREEING_POINTS && !context.isSpent);
}

/** The size of a plain decimal's last digit, and how many of its digits count. */
export function precisionOf(expression: Expression): { step: real.Real; digits: number } | undefined {
  if (expression.type === "unary" && expression.name === "-") return precisionOf(expression.of);
  if (expression.type !== "number" || /e/i.test(expression.digits)) return undefined;
  const step = real.parseDecimal(`1e-${expression.digits.split(".")[1]?.length ?? 0}`);
  return { step, digits: expression.digits.replace(/^[0.]+|\./g, "").length };
}

export function isWithin(a: real.Real, b: real.Real, distance: real.Real): boolean {
  return real.compare(a, real.subtract(b, distance)) >= 0 && real.compare(a, real.add(b, distance)) <= 0;
}

function isTerminatingDecimal(value: real.Real): boolean {
  const scaled = real.isExact(value)
    ? real.integerOf({ numerator: value.numerator * 10n ** 60n, denominator: value.denominator })
    : value.toSignificantDigits(40).sd() < 30 || undefined;
  return scaled !== undefined;
}

/** 0.0833333333333333 for 1/12, but not 0.9999999999999 for 1. */
function isCalculatorValue(written: Expression, value: real.Real, exact: real.Real): boolean {
  const precision = precisionOf(written);
  if (!precision || precision.digits < CALCULATOR_DIGITS || isTerminatingDecimal(exact)) return false;
  if (real.compare(precision.step, real.parseDecimal("1e-6")) > 0) return false;
  const floatError = real.multiply(real.absolute(exact), real.parseDecimal("4e-16"));
  return isWithin(value, exact, precision.step) || isWithin(value, exact, floatError);
}

/** Powers and factorials of whole numbers from 2 up: one that has no value is larger than any that has. */
function onlyGrows(expression: Expression): boolean {
  return nodesOf(expression).every((node) => {
    if (node.type === "number") return /^(?:[2-9]|[1-9]\d+)$/.test(node.digits);
    return node.type === "unary" ? node.name === "!" : node.type === "binary" && node.operator === "^";
  });
}

function compareConstants(given: Expression, truth: Expression, context: Context): Verdict {
  const [b, a] = [evaluate(truth, context)?.value, evaluate(given, context)?.value];
  if (!a || !b)
    return b && !real.isLarge(b.re) && real.isExact(b.re) && onlyGrows(given) ? "different" : "unsure";
  if (complex.equal(a, b)) return "same";
  const tolerance = real.parseDecimal(context.options.tolerance ?? 0);
  if (real.sign(tolerance) > 0 && isWithin(a.re, b.re, tolerance) && isWithin(a.im, b.im, tolerance))
    return "same";
  if (!complex.isReal(a) || !complex.isReal(b)) return "different";
  return settled(isCalculatorValue(given, a.re, b.re) || isCalculatorValue(truth, b.re, a.re));
}

export function compareExpressions(given: Expression, truth: Expression, context: Context): Verdict {
  if (JSON.stringify(given) === JSON.stringify(truth)) return "same";
  if (variablesOf(given, truth).length === 0) return compareConstants(given, truth, context);
  return atSamplePoints(given, truth, context, complex.equal);
}

/** Whether one is a constant multiple of the other, as the sides of equivalent equations are. */
export function compareUpToFactor(
  given: Expression,
  truth: Expression,
  context: Context,
  factor: "positive" | "any",
): Verdict {
  if (variablesOf(truth).length === 0) return "unsure";
  let first: complex.Complex | undefined;
  return atSamplePoints(given, truth, context, (a, b) => {
    if (complex.isZero(a) || complex.isZero(b)) return complex.isZero(a) && complex.isZero(b);
    const ratio = complex.divide(a, b);
    first ??= ratio;
    return (
      complex.equal(ratio, first) && (factor === "any" || (complex.isReal(ratio) && real.sign(ratio.re) > 0))
    );
  });
}
