import { Decimal } from "decimal.js";
import { Unsettled } from "../verdict.ts";

/** The denominator is positive. Only small fractions are reduced, as that takes long for large ones. */
export interface Fraction {
  numerator: bigint;
  denominator: bigint;
}

/** Exact, until a root or a function such as the sine makes it irrational. */
export type Real = Fraction | Decimal;

export const Approximate = Decimal.clone({ precision: 50 });
/** Approximate numbers that agree to this many digits are equal. */
const AGREEING_DIGITS = 40;
/** A term this many digits smaller than the rest of its sum could vanish in the comparison. */
const VISIBLE_DIGITS = 30;
const MAX_BITS = 65_536;
const TOO_LARGE = 1n << BigInt(MAX_BITS);
const SMALL = 1n << 128n;

export const ZERO: Fraction = { numerator: 0n, denominator: 1n };
export const ONE: Fraction = { numerator: 1n, denominator: 1n };

export function isExact(value: Real): value is Fraction {
  return "numerator" in value;
}

function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}

export function isLarge(value: Real): boolean {
  return isExact(value) && (magnitude(value.numerator) > SMALL || value.denominator > SMALL);
}

export function fraction(numerator: bigint, denominator = 1n): Fraction {
  if (denominator < 0n) return fraction(-numerator, -denominator);
  if (denominator === 0n || denominator > TOO_LARGE || magnitude(numerator) > TOO_LARGE)
    throw new Unsettled();
  let [divisor, rest] =
    denominator === 1n || denominator > SMALL ? [1n, 0n] : [denominator, magnitude(numerator) % denominator];
  while (rest) [divisor, rest] = [rest, divisor % rest];
  return { numerator: numerator / divisor, denominator: denominator / divisor };
}

/** Reads "12", "-0.5" or "1.2e-3" exactly. */
export function parseDecimal(written: string | number): Fraction {
  if (/^-?\d+$/.test(`${written}`)) return fraction(BigInt(written));
  const [digits = "", exponent = "0"] = `${written}`.toLowerCase().split("e");
  const [whole = "", decimals = ""] = digits.split(".");
  const scale = integerPower(fraction(10n), BigInt(exponent) - BigInt(decimals.length)) as Fraction;
  return fraction(BigInt(whole + decimals) * scale.numerator, scale.denominator);
}

export function approximate(value: Real): Decimal {
  return isExact(value) ? new Approximate(`${value.numerator}`).div(`${value.denominator}`) : value;
}

export function sign(value: Real): number {
  return isExact(value) ? Number(value.numerator > 0n) - Number(value.numerator < 0n) : value.comparedTo(0);
}

export function integerOf(value: Real): bigint | undefined {
  return isExact(value) && value.numerator % value.denominator === 0n
    ? value.numerator / value.denominator
    : undefined;
}

export function negate(value: Real): Real {
  return isExact(value) ? { numerator: -value.numerator, denominator: value.denominator } : value.neg();
}

export function absolute(value: Real): Real {
  return sign(value) < 0 ? negate(value) : value;
}

/** Rounding noise, as in sin π or √2·√2 − 2, is zero. */
export function withoutNoise(value: Decimal, scale: Decimal): Real {
  return value.isZero() || value.e < scale.e - AGREEING_DIGITS ? ZERO : value;
}

export function add(a: Real, b: Real): Real {
  if (sign(a) === 0 || sign(b) === 0) return sign(a) === 0 ? b : a;
  if (isExact(a) && isExact(b))
    return fraction(a.numerator * b.denominator + b.numerator * a.denominator, a.denominator * b.denominator);
  const [x, y] = [approximate(a), approximate(b)];
  if (Math.abs(x.e - y.e) > VISIBLE_DIGITS) throw new Unsettled();
  return withoutNoise(x.plus(y), x);
}

export function subtract(a: Real, b: Real): Real {
  return add(a, negate(b));
}

/** −1, 0 or 1. */
export function compare(a: Real, b: Real): number {
  if (isExact(a) && isExact(b))
    return sign({ numerator: a.numerator * b.denominator - b.numerator * a.denominator, denominator: 1n });
  const [x, y] = [approximate(a), approximate(b)];
  return sign(withoutNoise(x.minus(y), x.isZero() ? y : x));
}

export function multiply(a: Real, b: Real): Real {
  if (sign(a) === 0 || sign(b) === 0) return ZERO;
  if (isExact(a) && isExact(b)) return fraction(a.numerator * b.numerator, a.denominator * b.denominator);
  return inRange(approximate(a).times(approximate(b)));
}

export function divide(a: Real, b: Real): Real {
  if (sign(b) === 0) throw new Unsettled();
  return multiply(a, isExact(b) ? fraction(b.denominator, b.numerator) : new Approximate(1).div(b));
}

/** For a result that cannot be zero, so that an underflow is not taken for it. */
export function inRange(value: Decimal): Decimal {
  if (!value.isFinite() || value.isZero() || Math.abs(value.e) > MAX_BITS) throw new Unsettled();
  return value;
}

export function integerPower(base: Real, exponent: bigint): Real {
  if (exponent < 0n) return divide(ONE, integerPower(base, -exponent));
  if (!isExact(base)) {
    if (exponent > MAX_BITS) throw new Unsettled();
    return inRange(base.pow(Number(exponent)));
  }
  const bits = (magnitude(base.numerator) | base.denominator).toString(2).length;
  if (bits === 1) return exponent === 0n ? ONE : exponent % 2n ? base : absolute(base);
  if (BigInt(bits - 1) * exponent > MAX_BITS) throw new Unsettled();
  return fraction(base.numerator ** exponent, base.denominator ** exponent);
}

export function floor(value: Real): Fraction {
  if (isExact(value)) {
    return fraction(
      value.numerator / value.denominator - (value.numerator % value.denominator < 0n ? 1n : 0n),
    );
  }
  if (value.e > VISIBLE_DIGITS) throw new Unsettled();
  return parseDecimal(value.toSignificantDigits(AGREEING_DIGITS).floor().toFixed());
}
