import { describe, expect, it } from "vitest";
import { matchupsOf, pairedFigures } from "../../src/core/pairing.ts";
import { Random } from "../../src/core/random.ts";
import { signFlipTest } from "../../src/core/sign-flip.ts";
import cases from "../fixtures/comparisons.json";

const episodesOf = (rows) =>
  rows.flatMap((tries, item) => tries.map((score) => [0, `${item}`, "task", score]));
const compare = (a, b) => pairedFigures(matchupsOf(episodesOf(a), episodesOf(b)));

describe("a paired comparison", () => {
  it.each(cases)("agrees with scipy's $method on $name", (known) => {
    const { p_value, difference, ci95, wins, losses, ties } = compare(known.a, known.b);
    // Graded differences are rounded to a thousandth of their sum's deviation, and sampling has its own error.
    const sampled = known.method.startsWith("sampled");
    const tolerance =
      sampled || known.name.includes("graded") ? 0.001 + 0.02 * known.p_value : 1e-5 * known.p_value;
    expect(Math.abs(p_value - known.p_value)).toBeLessThan(tolerance);
    expect(difference).toBeCloseTo(known.difference, 8);
    expect(ci95).toEqual(known.ci95.map((end) => expect.closeTo(end, 6)));
    expect([wins, losses, ties]).toEqual(known.counts);
  });

  it("finds 18 wins and no loss in 100 significant, however often each item is repeated", () => {
    const { a, b } = cases[0];
    const once = compare(a, b);
    expect(once.p_value).toBeLessThan(1e-5);
    expect(once.ci95[0]).toBeGreaterThan(0);
    const repeated = (rows) => rows.map(([score]) => Array(8).fill(score));
    expect(compare(repeated(a), repeated(b))).toEqual(once);
  });

  it("takes an item that was played under two tasks for one pair", () => {
    const run = (score) => ["x", "y"].map((task) => [0, "item", task, score]);
    expect(pairedFigures(matchupsOf(run(0), run(1)))).toMatchObject({ pairs: 1, wins: 1, p_value: 1 });
  });

  it("has a p-value of 1 for equal runs, and none without pairs", () => {
    expect(compare([[1], [0.5]], [[1], [0.5]])).toMatchObject({ difference: 0, p_value: 1, ties: 2 });
    expect(compare([[1]], [])).toMatchObject({ pairs: 0, difference: null, ci95: null, p_value: null });
  });

  it("meets the normal limit for 10,000 graded pairs", () => {
    const random = new Random("large");
    const sizes = Array.from({ length: 5000 }, () => random.int(1, 1e6) / 2e6);
    const shift = (1.96 * Math.sqrt(10_000 / 12)) / 10_000;
    const differences = sizes.flatMap((size) => [shift + size, shift - size]);
    expect(signFlipTest(differences)).toBeCloseTo(0.05, 2);
  });
});

describe("two equal policies", () => {
  const TRIALS = 1000;
  /** Two standard errors of the simulation: an exact test of graded scores errs in just 5% of trials. */
  const NOISE = 2 * Math.sqrt((0.05 * 0.95) / TRIALS);
  const SCORES = {
    binary: (draw, ease) => Number(draw() < ease),
    "rare passes": (draw) => Number(draw() < 0.1),
    graded: (draw, ease) => ease * draw() ** 2,
  };
  const designs = [
    [8, 1, 1],
    [30, 1, 1],
    [100, 1, 1],
    [20, 4, 4],
    [12, 1, 8],
  ].flatMap((design) => Object.keys(SCORES).map((kind) => [kind, ...design]));

  it.each(designs)(
    "differ at most one time in 20: %s, %i items, %i and %i tries",
    { tags: "scale" },
    (kind, items, ...tries) => {
      const random = new Random("equal", kind, items, ...tries);
      const draw = () => random.int(0, 1e6) / 1e6;
      let [significant, missed] = [0, 0];
      for (let trial = 0; trial < TRIALS; trial++) {
        const eases = Array.from({ length: items }, draw);
        const [a, b] = tries.map((length) =>
          eases.map((ease) => Array.from({ length }, () => SCORES[kind](draw, ease))),
        );
        const { p_value, ci95 } = compare(a, b);
        significant += Number(p_value <= 0.05);
        missed += Number(ci95[0] > 0 || ci95[1] < 0);
      }
      expect(significant / TRIALS).toBeLessThanOrEqual(0.05 + NOISE);
      expect(missed / TRIALS).toBeLessThanOrEqual(0.05);
    },
  );
});
