import { bisect } from "./numbers.ts";

const TINY = 1e-300;
const PRECISION = 1e-13;
const MAX_TERMS = 10_000;

/** Stirling's series, after stepping up to where it is exact to the last bits. */
function logGamma(x: number): number {
  if (x < 12) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

/** The continued fraction of DLMF 8.17.22, by Lentz's method. */
function betaCdf(x: number, a: number, b: number): number {
  if (x > (a + 1) / (a + b + 2)) return 1 - betaCdf(1 - x, b, a);
  let [fraction, numeratorRatio, denominatorRatio] = [1, 1, 0];
  for (let term = 1; term <= MAX_TERMS; term++) {
    const m = Math.floor(term / 2);
    const numerator = term % 2 === 0 ? m * (b - m) : -(a + m) * (a + b + m);
    const coefficient = (numerator * x) / ((a + term - 1) * (a + term));
    denominatorRatio = 1 / (1 + coefficient * denominatorRatio || TINY);
    numeratorRatio = 1 + coefficient / numeratorRatio || TINY;
    fraction *= numeratorRatio * denominatorRatio;
    if (Math.abs(numeratorRatio * denominatorRatio - 1) < PRECISION) break;
  }
  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b);
  return Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta) / (a * fraction);
}

/** The value below which Beta(a, b) has this probability. */
export function betaQuantile(probability: number, a: number, b: number): number {
  return bisect((x) => betaCdf(x, a, b) < probability, 0, 1);
}
