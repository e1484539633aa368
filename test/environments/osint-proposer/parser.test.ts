import fc from "fast-check";
import { expect, test } from "vitest";
import { Blobs } from "../../../src/environments/osint-proposer/blobs.ts";
import { casesOf, inline } from "../osint/playing.ts";
import { begin } from "./proposing.ts";

const full = JSON.parse(casesOf("generator")[2].completion);
const json = fc.jsonValue({ maxDepth: 3 });
const marks = fc.constantFrom(
  "{",
  "}",
  "[",
  "]",
  '"',
  "\\",
  ":",
  ",",
  " ",
  "\n",
  "1",
  "01",
  "null",
  '"answer":',
  '{"a":',
  "{}",
);
const scraps = fc
  .array(fc.oneof(marks, marks, fc.json({ maxDepth: 2 })), { maxLength: 12 })
  .map((parts) => parts.join(""));
const figures = fc.dictionary(
  fc.constantFrom(...Object.keys(full.orchestrator)),
  fc.oneof(json, fc.constantFrom("inf", "1e999", "-0")),
);
const damaged = fc
  .tuple(
    fc.dictionary(fc.constantFrom(...Object.keys(full)), fc.oneof(json, fc.array(json)), { maxKeys: 2 }),
    figures,
  )
  .map(([fields, orchestrator]) => JSON.stringify({ ...full, orchestrator, ...fields }));
const chat = fc.array(fc.record({ content: fc.oneof(json, damaged) }));

function expectInRange(text, pipeline) {
  for (const rules of ["strict", "reference"]) {
    for (const task_id of ["propose", "answer"]) {
      const { reward } = begin({ item: inline, rules, task_id, pipeline }).step({ text });
      expect(reward).toBeGreaterThanOrEqual(-1.8);
      expect(reward).toBeLessThanOrEqual(task_id === "propose" ? 1.2 : 1.44);
    }
  }
}

test("any text or JSON earns a reward in range", () => {
  const completions = fc.oneof(fc.string({ unit: "binary" }), fc.json(), scraps, damaged, chat);
  fc.assert(fc.property(completions, fc.constantFrom("swarm_v2", "legacy"), expectInRange), {
    seed: 1,
    numRuns: 120,
  });
});

test.each(["{", '{"a":', '{"a":[', '{"', "{}", ". ", "answer "])(
  "256 KB of %j earns a reward in range",
  (unit) => {
    expectInRange(unit.repeat(Math.floor(262_144 / unit.length)));
  },
);

test("the scanner finds what JSON.parse finds when tried on every span", () => {
  function slowly(text) {
    return text.split("").flatMap((mark, start) => {
      for (let end = text.indexOf("}", start); mark === "{" && end >= 0; end = text.indexOf("}", end + 1)) {
        try {
          return [JSON.parse(text.slice(start, end + 1))];
        } catch {}
      }
      return [];
    });
  }
  const agrees = (text) => {
    const found = slowly(text);
    expect(new Blobs(text).first()).toEqual(found[0]);
    expect(new Blobs(text).firstWith("a")).toEqual(found.find((blob) => Object.hasOwn(blob, "a")));
  };
  fc.assert(fc.property(scraps, agrees), { seed: 2, numRuns: 800 });
});

test("chat messages have the limit of plain text", () => {
  expect(() => begin({}).step({ text: [{ content: "x".repeat(1_100_000) }] })).toThrow(/1 MB/);
});
