import type { Decimal } from "decimal.js";
import { Unsettled } from "../verdict.ts";
import * as complex from "./complex.ts";
import { type Complex, fromReal, realOf } from "./complex.ts";
import * as real from "./real.ts";
import { Approximate, type Real } from "./real.ts";

const PI = "3.14159265358979323846264338327950288419716939937510582";
const MAX_FACTORS = 5000n;
/** Outside these powers of ten, series are slow or the result cannot be told from a neighbour's: cos 10⁻³⁰ from 1. */
const ARGUMENT_EXPONENTS = { min: -12, max: 4 };

export function pi(): Decimal {
  return new Approximate(PI);
}

function checkedArgument(value: Real): Decimal {
  const argument = real.approximate(value);
  if (argument.e < ARGUMENT_EXPONENTS.min || argument.e > ARGUMENT_EXPONENTS.max) throw new Unsettled();
  return argument;
}

/** Refuses a number with more digits than are kept: √(10⁸⁰ + 1) is not 10⁴⁰. */
function unrounded(value: Real): Decimal {
  if (real.isLarge(value)) throw new Unsettled();
  return real.approximate(value);
}

function sin(angle: Real): Real {
  return real.withoutNoise(checkedArgument(angle).sin(), new Approximate(1));
}

function cos(angle: Real): Real {
  return real.withoutNoise(checkedArgument(angle).cos(), new Approximate(1));
}

function exp({ re, im }: Complex): Complex {
  const size = real.sign(re) === 0 ? real.ONE : checkedArgument(re).exp();
  return real.sign(im) === 0
    ? fromReal(size)
    : complex.multiply(fromReal(size), { re: cos(im), im: sin(im) });
}

function ln(value: Complex): Complex {
  const argument = realOf(value);
  if (real.sign(argument) === 0) throw new Unsettled();
  const re = real.withoutNoise(unrounded(argument).abs().ln(), new Approximate(1));
  return { re, im: real.sign(argument) < 0 ? pi() : real.ZERO };
}

function squareRoot(value: Real): Complex {
  const root = unrounded(value).abs().sqrt();
  const size =
    root.sd() < Approximate.precision / 2 && real.isExact(value) ? real.parseDecimal(`${root}`) : root;
  return real.sign(value) < 0 ? { re: real.ZERO, im: size } : fromReal(size);
}

/** An odd root of a negative number is the real one. */
export function power(base: Complex, exponent: Complex): Complex {
  const ratio = complex.isReal(exponent) && real.isExact(exponent.re) ? exponent.re : undefined;
  const whole = ratio && real.integerOf(ratio);
  if (whole !== undefined) return complex.integerPower(base, whole);
  if (ratio?.denominator === 2n) return complex.integerPower(squareRoot(realOf(base)), ratio.numerator);
  if (ratio && ratio.denominator % 2n && real.sign(realOf(base)) < 0) {
    const size = power(complex.negate(base), exponent);
    return ratio.numerator % 2n ? complex.negate(size) : size;
  }
  return exp(complex.multiply(exponent, ln(base)));
}

/** How many factors n! has, or "choose k". */
export function factorCount(value: Complex): number {
  const count = real.integerOf(realOf(value));
  if (count === undefined || count < 0n || count > MAX_FACTORS) throw new Unsettled();
  return Number(count);
}

/** Multiplies by halves, since a long product takes quadratic time one factor at a time. */
function productOfRange(first: bigint, last: bigint): bigint {
  if (first === last) return first;
  const middle = (first + last) / 2n;
  return productOfRange(first, middle) * productOfRange(middle + 1n, last);
}

/** n (n − 1) … (n − count + 1). */
export function fallingProduct(from: Complex, count: number): Complex {
  const top = count > 0 ? real.integerOf(realOf(from)) : undefined;
  if (top !== undefined && top >= count && top <= MAX_FACTORS)
    return fromReal(real.fraction(productOfRange(top - BigInt(count - 1), top)));
  let product: Real = real.ONE;
  for (let step = 0; step < count; step++) {
    product = real.multiply(product, real.subtract(realOf(from), real.fraction(BigInt(step))));
  }
  return fromReal(product);
}

function onReals(compute: (value: Real) => Real): (value: Complex) => Complex {
  return (value) => fromReal(compute(realOf(value)));
}

function byMethod(method: "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh"): (value: Complex) => Complex {
  return onReals((value) => {
    const argument = checkedArgument(value);
    // The hyperbolic series are slow for large arguments, and tanh cannot be told from 1.
    if (method.endsWith("h") && argument.abs().gt(30)) throw new Unsettled();
    const result = argument[method]();
    return result.isZero() ? real.ZERO : real.inRange(result);
  });
}

function log10(value: Complex): Complex {
  return complex.divide(ln(value), ln(fromReal(real.fraction(10n))));
}

export const FUNCTIONS = {
  arcsin: byMethod("asin"),
  arccos: byMethod("acos"),
  arctan: byMethod("atan"),
  sinh: byMethod("sinh"),
  cosh: byMethod("cosh"),
  tanh: byMethod("tanh"),
  sin: onReals(sin),
  cos: onReals(cos),
  tan: onReals((angle) => real.divide(sin(angle), cos(angle))),
  cot: onReals((angle) => real.divide(cos(angle), sin(angle))),
  sec: onReals((angle) => real.divide(real.ONE, cos(angle))),
  csc: onReals((angle) => real.divide(real.ONE, sin(angle))),
  exp,
  ln,
  log: log10,
  lg: log10,
  abs: (value: Complex): Complex =>
    complex.isReal(value) ? fromReal(real.absolute(value.re)) : squareRoot(complex.squaredModulus(value)),
  floor: onReals(real.floor),
  ceil: onReals((value) => real.negate(real.floor(real.negate(value)))),
};

export type FunctionName = keyof typeof FUNCTIONS;
