import fc from "fast-check";
import { expect, test } from "vitest";
import { answerKey, matchAnswer } from "../../../src/core/answers/match.ts";

const holds = (property, numRuns = 100) => fc.assert(property, { seed: 13, numRuns });
const isPaid = (reply, truth) => matchAnswer(reply, truth, { kind: "math" }).correct;
const nonZero = fc.integer({ min: -40, max: 40 }).filter(Boolean);

test("integers and fractions of any size compare exactly", () => {
  const large = fc.bigInt({ min: 2n, max: 10n ** 60n });
  holds(
    fc.property(large, large, (top, bottom) => {
      expect(isPaid(top.toLocaleString("en"), `${top}`)).toBe(true);
      expect(isPaid(`${top + 1n}`, `${top}`)).toBe(false);
      expect(isPaid(`${top * 7n}/${bottom * 7n}`, `\\frac{${top}}{${bottom}}`)).toBe(true);
      expect(isPaid(`${top * 7n + 1n}/${bottom * 7n}`, `\\frac{${top}}{${bottom}}`)).toBe(false);
    }),
  );
});

test("a product equals its expansion, and no expansion with one coefficient changed", () => {
  holds(
    fc.property(nonZero, nonZero, nonZero, nonZero, fc.nat(2), (a, b, c, d, changed) => {
      const coefficients = [a * c, a * d + b * c, b * d];
      const written = ([p, q, r]) => `${p}x² + ${q}xy + ${r}y²`;
      const truth = `(${a}x + ${b}y)(${c}x + ${d}y)`;
      expect(isPaid(written(coefficients), truth)).toBe(true);
      expect(isPaid(written(coefficients.with(changed, coefficients[changed] + 1)), truth)).toBe(false);
    }),
  );
});

test("a factor may go under a root, but a root is no neighbour of its own", () => {
  holds(
    fc.property(fc.integer({ min: 2, max: 1e6 }), fc.integer({ min: 2, max: 999 }), (factor, inner) => {
      const square = BigInt(factor) ** 2n * BigInt(inner);
      expect(isPaid(`√${square}`, `${factor}\\sqrt{${inner}}`)).toBe(true);
      expect(isPaid(`√${square + 1n}`, `${factor}\\sqrt{${inner}}`)).toBe(false);
    }),
  );
});

test("an interval equals its inequality only if both ends agree", () => {
  const ends = fc.tuple(fc.boolean(), fc.boolean());
  holds(
    fc.property(nonZero, fc.integer({ min: 1, max: 9 }), ends, ends, (low, width, closed, stated) => {
      const truth = `${closed[0] ? "[" : "("}${low}, ${low + width}${closed[1] ? "]" : ")"}`;
      const reply = `${low} ${stated[0] ? "≤" : "<"} x ${stated[1] ? "\\le" : "<"} ${low + width}`;
      expect(isPaid(reply, truth)).toBe(`${closed}` === `${stated}`);
    }),
  );
});

test("order counts in a tuple and not in a set", () => {
  holds(
    fc.property(fc.uniqueArray(nonZero, { minLength: 2, maxLength: 8 }), (values) => {
      const [forwards, backwards] = [values.join(", "), values.toReversed().join(", ")];
      expect(isPaid(`{${backwards}}`, `\\{${forwards}\\}`)).toBe(true);
      expect(isPaid(`(${backwards})`, `(${forwards})`)).toBe(false);
      expect(isPaid(`{${values.slice(1).join(", ")}}`, `\\{${forwards}\\}`)).toBe(false);
    }),
  );
});

test("a prefix is worth its power of ten", () => {
  const prefix = fc.constantFrom(...Object.entries({ n: -9, µ: -6, m: -3, "": 0, k: 3, M: 6, G: 9 }));
  const unit = fc.constantFrom("m", "g", "s", "J", "W", "Pa", "mol", "Hz", "L", "V");
  holds(
    fc.property(nonZero, prefix, prefix, unit, (value, [from, power], [to, otherPower], symbol) => {
      const truth = `${value} ${from}${symbol}`;
      expect(isPaid(`${value}e${power - otherPower} ${to}${symbol}`, truth)).toBe(true);
      expect(isPaid(`${value} ${to}${symbol}`, truth)).toBe(from === to);
    }),
  );
});

test("a date matches however it is spelled, and the next day does not", () => {
  const spellings = (date) => [
    date.toISOString().slice(0, 10),
    ...["en-US", "en-GB"].flatMap((locale) =>
      ["full", "medium"].map((dateStyle) => date.toLocaleDateString(locale, { dateStyle, timeZone: "UTC" })),
    ),
  ];
  holds(
    fc.property(fc.integer({ min: -200_000, max: 30_000 }), fc.nat(4), fc.nat(4), (day, first, second) => {
      const [today, tomorrow] = [day, day + 1].map((count) => spellings(new Date(count * 86_400_000)));
      expect(matchAnswer(today[first], today[second]).correct).toBe(true);
      expect(matchAnswer(tomorrow[first], today[second]).verdict).toBe("different");
    }),
  );
});

test("two candidates are wrong, whichever is the truth and however they are joined", () => {
  const joints = fc.constantFrom(
    " or ",
    ", ",
    " and ",
    "; ",
    " ",
    "\n",
    " = ",
    " \\text{ or } ",
    " to ",
    "-",
    " | ",
  );
  const wrappers = fc.constantFrom(
    (n) => n,
    (n) => `\\boxed{${n}}`,
    (n) => `$${n}$`,
    (n) => `**${n}**`,
    (n) => `x = ${n}`,
  );
  holds(
    fc.property(fc.integer({ min: 3, max: 99 }), joints, wrappers, (value, joint, wrap) => {
      const reply = wrap(value) + joint + wrap(value + 1);
      expect([isPaid(reply, `${value}`), isPaid(reply, `${value + 1}`)], reply).toEqual([false, false]);
    }),
    600,
  );
});

const SCRAPS = [
  ..."0 1 9 .5 e e9 x y i π ∞ + - ± * / ^ _ ! ( ) [ ] { } | , ; : = < ≈ ∪ ∈ % $ ° & √ ⌊ ⌋ m kg K or March one sin ln arcsin tanh".split(
    " ",
  ),
  ...[
    "\\frac",
    "\\boxed{",
    "\\text{",
    "\\binom",
    "\\overline{3}",
    "\\begin{pmatrix}",
    "\\end{pmatrix}",
    "\\\\",
    "\\",
    " ",
    "**",
  ],
];
const TRUTHS = ["7351", "x+7351", "(1, 7351]", "7351 kg", "x < 7351", "4 May 7351", "{1, 7351}"];

test("no jumble throws, or is paid for a truth whose number it lacks", () => {
  const jumble = fc.array(fc.constantFrom(...SCRAPS), { maxLength: 8 }).map((parts) => parts.join(""));
  holds(
    fc.property(jumble, jumble, fc.constantFrom(...TRUTHS), (reply, other, truth) => {
      expect(isPaid(reply, truth)).toBe(false);
      matchAnswer(reply, other, { question: other, tolerance: 0.1 });
      matchAnswer(reply, "1", { unit: other });
      answerKey(reply);
    }),
    800,
  );
});

test("towers, factorials, nesting and repetition all come to an end", () => {
  const repeated = SCRAPS.flatMap((scrap) =>
    [scrap, `9${scrap}`].map((part) => `${part.repeat(2400 / part.length)}9`),
  );
  const nested = ["(", "{", "\\sqrt{", "\\boxed{", "sin("].map(
    (open) => open.repeat(200) + 9 + (open.endsWith("(") ? ")" : "}").repeat(200),
  );
  const huge = [
    "9^9^9^9",
    "999999999!",
    "((9!)!)!",
    "1e999999999",
    "\\binom{10^{99}}{10^{9}}",
    "x^{9^{99}}",
    "(1+i)^{10^9}",
  ];
  for (const reply of [...repeated, ...nested, ...huge, "9".repeat(1e6)]) {
    for (const truth of TRUTHS.slice(0, 3)) expect(isPaid(reply, truth)).toBe(false);
  }
});
