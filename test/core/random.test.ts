import { expect, it } from "vitest";
import { shuffledAt } from "../../src/core/permutation.ts";
import { Random } from "../../src/core/random.ts";

it("gives the same numbers in every release, or stored seeds would mean other items", () => {
  const random = new Random("env", 1);
  expect([random.int(0, 1e6), random.float(), random.shuffle([1, 2, 3, 4])]).toMatchInlineSnapshot(`
    [
      420862,
      0.7576259784645041,
      [
        2,
        4,
        3,
        1,
      ],
    ]
  `);
});

it("gives unrelated first draws for neighbouring seeds", () => {
  const draws = Array.from({ length: 4001 }, (_, seed) => new Random(seed).float() - 0.5);
  const correlation = draws.slice(1).reduce((sum, draw, at) => sum + draw * draws[at], 0) / (4000 / 12);
  expect(Math.abs(correlation)).toBeLessThan(0.05);
});

it("branches alike however much was drawn", () => {
  const used = new Random(1);
  used.float();
  expect(used.branch("a").float()).toBe(new Random(1).branch("a").float());
  expect(used.branch("a").float()).not.toBe(used.branch("b").float());
});

it.each([1, 2, 5, 16, 17, 1000])("shuffles %i places without a list", (size) => {
  const order = Array.from({ length: size }, (_, place) => shuffledAt("secret", size, place));
  expect(order.toSorted((a, b) => a - b)).toEqual([...Array(size).keys()]);
  if (size > 5) expect(order).not.toEqual(order.map((_, place) => shuffledAt("other", size, place)));
});
