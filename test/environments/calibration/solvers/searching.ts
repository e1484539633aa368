export const upTo = (last, first = 1) => Array.from({ length: last - first + 1 }, (_, at) => first + at);

/** The one candidate that fits. A question with none, or with two, is a faulty one. */
export function only(candidates, fits) {
  const found = [...new Set(candidates.filter(fits))];
  if (found.length !== 1) throw new Error(`${found.length} answers fit`);
  return found[0];
}

/** The x at which a rising function reaches the target, by bisection. */
export function reaching(target, rising) {
  let [low, high] = [-1000, 1e7];
  for (let round = 0; round < 80; round++) {
    const middle = (low + high) / 2;
    if (rising(middle) < target) low = middle;
    else high = middle;
  }
  return low;
}

export const repeated = (times, amount) => upTo(times).reduce((total) => total + amount, 0);
export const pairsOf = (values) =>
  values.flatMap((one, at) => values.slice(at + 1).map((other) => [one, other]));
export const groupsIn = (text, pattern) => [...text.matchAll(pattern)].map((found) => found.slice(1));

export function orderings(values) {
  if (values.length === 0) return [[]];
  return values.flatMap((first) =>
    orderings(values.filter((other) => other !== first)).map((rest) => [first, ...rest]),
  );
}

export function subsets(values) {
  return values.reduce((all, value) => all.flatMap((some) => [some, [...some, value]]), [[]]);
}
