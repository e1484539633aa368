// A corrected wrong result is no break. Both sides of a comparison with release 0.1.0 pass through here, since the
// list of runs keeps each summary as it was stored.

const nulls = (names) => Object.fromEntries(names.map((name) => [name, null]));

/** Release 0.1.0 gave a number for a calibration figure over no samples. */
function withoutEmptyFigures(value) {
  if (value.count === 0 && "mean_confidence" in value)
    return { ...value, ...nulls(["accuracy", "mean_confidence"]) };
  if (!("hallucination_rate" in value)) return value;
  return {
    ...value,
    ...(value.accuracy === 1 && nulls(["overconfidence_rate", "hallucination_rate"])),
    ...(value.accuracy === 0 && nulls(["underconfidence_rate"])),
  };
}

/** Release 0.1.0's intervals were too narrow for few episodes, down to no width at all. */
function withoutIntervals({ ci95: _score, return_ci95: _return, ...rest }) {
  return rest;
}

export function corrected(reply) {
  return JSON.parse(JSON.stringify(reply), (_key, value) =>
    value && typeof value === "object"
      ? withoutEmptyFigures("ci95" in value ? withoutIntervals(value) : value)
      : value,
  );
}
