import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { boundedParse } from "../../src/core/bounded-parse.ts";
import { canonicalJson, countJsonValues, digest, utf8Length } from "../../src/core/json.ts";

const many = (value, length = 150_000) => JSON.parse(JSON.stringify(Array(length).fill(value)));
const keyed = (value) => Object.fromEntries(many(value).map((part, index) => [`k${index}`, part]));
const Row = z.object({ a: z.string(), b: z.string() });
const Tree = z.lazy(() => z.union([z.int(), z.array(Tree)]));
const issuesIn = (issues) => issues.reduce((sum, { errors = [] }) => sum + 1 + issuesIn(errors.flat()), 0);

test.each([
  ["a list of objects", z.array(Row), () => many({})],
  ["a list with a maximum", z.array(Row).max(3), () => many({})],
  ["texts that are too short", z.array(z.string().min(1)), () => many("")],
  ["a record", z.record(z.string(), Row), () => keyed({})],
  ["a record's keys", z.record(z.string().max(1), z.int()), () => keyed(1)],
  ["a catchall", z.object({}).catchall(z.string().min(1)), () => keyed("")],
  ["a tuple's rest", z.tuple([z.string()], z.string().min(1)), () => many("")],
  [
    "short lists in lists",
    z.array(z.array(z.array(z.array(Row)))),
    () => many(many(many(many({}, 18), 18), 18), 18),
  ],
  ["a recursive union", Tree, () => many(many(many(many("x", 18), 18), 18), 18)],
  ["a list behind a pipe", z.preprocess((value) => value, z.array(Row).optional()), () => many({})],
  [
    "a refinement that reports each element",
    z.array(z.int()).superRefine((list, context) => list.forEach(() => void context.addIssue("bad"))),
    () => many(1),
  ],
])("%s earns few issues", (_name, schema, value) => {
  const { error } = boundedParse(z.object({ field: schema }), { field: value() });
  expect(error.issues[0].path[0]).toBe("field");
  expect(issuesIn(error.issues)).toBeLessThan(2000);
});

test("a refinement never sees a value of the wrong type, even when that issue is dropped", () => {
  const schema = z
    .object({ list: z.array(z.string().min(1)) })
    .refine(({ list }) => list.every((s) => s.trim()));
  expect(boundedParse(schema, { list: [...many("", 300), null] }).success).toBe(false);
});

test("what passes, and what it parses to, is as in zod", () => {
  const Cell = z.union([z.array(z.int()), z.array(z.string().trim()), z.record(z.string(), z.boolean())]);
  const schema = z.array(z.object({ cell: Cell, loose: z.array(z.int()).catch([]), n: z.int().default(1) }));
  const list = (element) => fc.array(element, { minLength: 30, maxLength: 60 });
  const cell = fc.oneof(
    { weight: 30, arbitrary: list(fc.string()) },
    { weight: 1, arbitrary: list(fc.jsonValue({ maxDepth: 1 })) },
  );
  const rows = fc.array(fc.record({ cell, loose: cell }), { minLength: 10, maxLength: 20 });
  const verdicts = new Set();
  fc.assert(
    fc.property(rows, (value) => {
      const [bounded, plain] = [boundedParse(schema, value), schema.safeParse(value)];
      verdicts.add(plain.success);
      expect([bounded.success, bounded.data]).toEqual([plain.success, plain.data]);
    }),
    { seed: 1, numRuns: 30 },
  );
  expect(verdicts.size).toBe(2);
});

test("marks within text are not counted as values", () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: fc.constantFrom(...'\\",:[{a') }), { minLength: 1 }), (texts) => {
      expect(countJsonValues(JSON.stringify(texts))).toBe(texts.length + 1);
    }),
    { seed: 1 },
  );
});

test("a list's digest, made piece by piece, is that of its whole text", () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.jsonValue(), { nil: undefined })), (list) => {
      expect(digest(list)).toBe(createHash("sha256").update(canonicalJson(list)).digest("hex").slice(0, 32));
    }),
    { seed: 1 },
  );
});

test("a text's size is that of its UTF-8, lone surrogates included", () => {
  const unit = fc.constantFrom("a", "\x7f", "\x80", "\u07ff", "\u0800", "\ud83d", "\ude00", "\uffff");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => utf8Length(text) === Buffer.byteLength(text)),
    { seed: 1 },
  );
});
