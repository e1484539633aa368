import { Unsettled } from "../verdict.ts";
import * as real from "./real.ts";

const MAX_EXPONENT = 4096n;

export interface Complex {
  re: real.Real;
  im: real.Real;
}

export function fromReal(re: real.Real): Complex {
  return { re, im: real.ZERO };
}

export function isReal(value: Complex): boolean {
  return real.sign(value.im) === 0;
}

export function isZero(value: Complex): boolean {
  return isReal(value) && real.sign(value.re) === 0;
}

export function realOf(value: Complex): real.Real {
  if (!isReal(value)) throw new Unsettled();
  return value.re;
}

export function equal(a: Complex, b: Complex): boolean {
  return real.compare(a.re, b.re) === 0 && real.compare(a.im, b.im) === 0;
}

export function negate({ re, im }: Complex): Complex {
  return { re: real.negate(re), im: real.negate(im) };
}

export function add(a: Complex, b: Complex): Complex {
  return { re: real.add(a.re, b.re), im: real.add(a.im, b.im) };
}

export function multiply(a: Complex, b: Complex): Complex {
  return {
    re: real.subtract(real.multiply(a.re, b.re), real.multiply(a.im, b.im)),
    im: real.add(real.multiply(a.re, b.im), real.multiply(a.im, b.re)),
  };
}

export function squaredModulus({ re, im }: Complex): real.Real {
  return real.add(real.multiply(re, re), real.multiply(im, im));
}

export function divide(a: Complex, b: Complex): Complex {
  if (isReal(b)) return { re: real.divide(a.re, b.re), im: real.divide(a.im, b.re) };
  return divide(multiply(a, { re: b.re, im: real.negate(b.im) }), fromReal(squaredModulus(b)));
}

export function integerPower(base: Complex, exponent: bigint): Complex {
  if (isReal(base)) return fromReal(real.integerPower(base.re, exponent));
  if (exponent < 0n) return divide(fromReal(real.ONE), integerPower(base, -exponent));
  if (exponent > MAX_EXPONENT) throw new Unsettled();
  if (exponent === 0n) return fromReal(real.ONE);
  const half = integerPower(base, exponent / 2n);
  return exponent % 2n ? multiply(multiply(half, half), base) : multiply(half, half);
}
