export function clamp(value: number, min: number, max: number): number {
  return Math.min(max, Math.max(min, value));
}

/** Rounds the double's exact value, ties to even, as Python's `round` does. */
export function round(value: number, decimals = 0): number {
  const scaled = value * 10 ** decimals;
  const nearest = Math.round(scaled);
  // Away from halfway the product's own rounding cannot matter, which spares the slow way through text.
  if (Math.abs(scaled - nearest) < 0.49 && Math.abs(scaled) < 1e13) return nearest / 10 ** decimals + 0;
  // A double lies exactly halfway between two decimals only if this product is an odd integer.
  const isTie = Math.abs(value * 2 ** (decimals + 1)) % 2 === 1;
  if (!isTie) return Number(value.toFixed(decimals)) + 0;
  const below = Math.floor(scaled);
  return (below % 2 === 0 ? below : below + 1) / 10 ** decimals;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** 0 for no values. */
export function mean(values: readonly number[]): number {
  return values.length === 0 ? 0 : sum(values) / values.length;
}

export function populationDeviation(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

const MIN_DEVIATION = 1e-8;

/** Each return's distance from the group's mean, in population deviations. */
export function advantages(returns: readonly number[]): number[] {
  // Measured from the first return, so that equal returns give exactly 0 and not rounding noise / 1e-8.
  const offsets = returns.map((value) => value - (returns[0] ?? 0));
  const centre = mean(offsets);
  const deviation = Math.max(populationDeviation(offsets), MIN_DEVIATION);
  return offsets.map((offset) => (offset - centre) / deviation);
}

const BISECTIONS = 40;

/** Where a test that holds at `from` stops holding, on the way to `to`. */
export function bisect(holds: (x: number) => boolean, from: number, to: number): number {
  let [inside, outside] = [from, to];
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = (inside + outside) / 2;
    if (holds(middle)) inside = middle;
    else outside = middle;
  }
  return (inside + outside) / 2;
}
