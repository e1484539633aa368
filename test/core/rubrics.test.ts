import { describe, expect, it } from "vitest";
import { gate, rubric, weightedSum } from "../../src/core/rubrics.ts";

const fixed = (name: string, value: number) => rubric<unknown>(name, () => value);

describe("rubric", () => {
  it("measures its subject under its name", () => {
    const brevity = rubric("brevity", (text: string) => 1 / text.length);
    expect(brevity.evaluate("four")).toEqual({ value: 0.25, breakdown: { brevity: 0.25 } });
  });

  it.each([-0.1, 5.94, Number.NaN])("throws on the value %d", (value) => {
    expect(() => fixed("speed", value).evaluate(null)).toThrow(`"speed" gave ${value}`);
  });
});

describe("weightedSum", () => {
  it("weighs its parts, nests, and lists each unweighted", () => {
    const inner = weightedSum([
      [0.5, fixed("a", 1)],
      [0.5, fixed("b", 0)],
    ]);
    const outer = weightedSum([
      [0.25, inner],
      [0.75, fixed("c", 1)],
    ]);
    expect(outer.evaluate(null)).toEqual({ value: 0.875, breakdown: { a: 1, b: 0, c: 1 } });
  });

  it("gives exactly 1 for full marks, though the weights round", () => {
    const tenths = weightedSum(Array.from({ length: 10 }, (_, at) => [0.1, fixed(`r${at}`, 1)] as const));
    expect(tenths.evaluate(null).value).toBe(1);
  });

  it.each([[[]], [[0.5, 0.4]], [[0.5, 0.50001]], [[1.5, -0.5]], [[Number.NaN, 1]]])(
    "refuses the weights %j",
    (weights) => {
      const parts = weights.map((weight, at) => [weight, fixed(`r${at}`, 1)] as const);
      expect(() => weightedSum(parts)).toThrow("must total 1");
    },
  );

  it("refuses two parts of one name, which would hide one in the breakdown", () => {
    expect(() =>
      weightedSum([
        [0.5, fixed("a", 1)],
        [0.5, fixed("a", 0)],
      ]),
    ).toThrow('named "a"');
    expect(() => gate("a", () => true, fixed("a", 1))).toThrow('named "a"');
  });

  it("keeps __proto__ a plain name", () => {
    const { breakdown } = gate("open", () => true, weightedSum([[1, fixed("__proto__", 1)]])).evaluate(null);
    expect(Object.keys(breakdown)).toEqual(["__proto__", "open"]);
  });
});

describe("gate", () => {
  it("passes the value on while open, and keeps the breakdown when shut", () => {
    const safe = gate("safe", (harm: number) => harm === 0, fixed("quality", 0.8));
    expect(safe.evaluate(0)).toEqual({ value: 0.8, breakdown: { quality: 0.8, safe: 1 } });
    expect(safe.evaluate(1)).toEqual({ value: 0, breakdown: { quality: 0.8, safe: 0 } });
  });
});
