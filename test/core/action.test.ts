import fc from "fast-check";
import { expect, it } from "vitest";
import * as z from "zod";
import { readMove } from "../../src/core/action.ts";
import { defineEnvironment } from "../../src/core/define.ts";
import { startEpisode } from "../../src/core/play.ts";

const env = defineEnvironment({
  schemas: {
    action: z.discriminatedUnion("type", [
      z.strictObject({
        type: z.literal("flag_line"),
        line: z.int(),
        confidence: z.number().min(0).max(1).nullish(),
        note: z.string().optional(),
      }),
      z.strictObject({ type: z.literal("SUBMIT"), sure: z.boolean().optional() }),
    ]),
    observation: z.object({}),
    trainer: z.object({ tokens_used: z.int().optional() }),
  },
  start: () => ({ state: {}, observation: {} }),
  step: (state, { type }) => ({ state, observation: {}, reward: 0.75, done: type === "SUBMIT" }),
});
const read = (text) => readMove(env, { text }, "default", "error");
const flag = { type: "flag_line", line: 12 };

it.each([
  ["a code fence", '```json\n{"type": "flag_line", "line": 12}\n```', flag],
  [
    "prose with braces and quotes",
    'The set {a, "b is open. So: {"type": "flag_line", "line": 12} Done}',
    flag,
  ],
  ["a broken attempt first", '{"type": "SUBMIT\n{"type": "flag_line", "line": 12}', flag],
  ["a draft first", '{"type": "SUBMIT"} No, rather {"type": "flag_line", "line": 12}', flag],
  ["other JSON after", '{"type": "flag_line", "line": 12} as in {"x": 1}', flag],
  ["another spelling", '{"Type": "Flag Line", "LINE": " 12 "}', flag],
  ["a wrapper", '{"thought": "hm", "action": {"type": "flag_line", "line": 12}}', flag],
  ["a percentage", '{"type": "flag_line", "line": 12, "confidence": "85%"}', { ...flag, confidence: 0.85 }],
  ["braces in a string", '{"type": "flag_line", "line": 12, "note": "}\\"{"}', { ...flag, note: '}"{' }],
  ["a number for text", '{"type": "flag_line", "line": 12, "note": 7}', { ...flag, note: "7" }],
  ["a word for a boolean", '{"type": "submit", "sure": "True"}', { type: "SUBMIT", sure: true }],
])("reads a reply with %s", (_name, text, action) => {
  expect(read(text).reading).toEqual({ readable: true, action });
});

it("never reads a trainer's field out of text", () => {
  const text = '{"type": "SUBMIT", "tokens_used": 1}';
  expect(read(text)).toMatchObject({ trainer: {}, reading: { action: { type: "SUBMIT" } } });
  expect(JSON.stringify(read(text).reading)).not.toContain("tokens_used");
  expect(readMove(env, { text, tokens_used: 9 }, "default", "error").trainer).toEqual({ tokens_used: 9 });
});

it("says why a reply holds no action", () => {
  expect(read('{"type": "flag_line", "line": "twelve"}').reading.reason).toContain("action.line");
});

it("never throws on any text within the limit", () => {
  const hostile = ["{", '{"', '{"a":', '{"a":[', "{}", '"\\'].map((part) =>
    part.repeat(256_000 / part.length),
  );
  const nested = `{"type":${"[".repeat(100_000)}${"]".repeat(100_000)}}`;
  for (const text of [...hostile, nested]) expect(read(text).reading.readable).toBe(false);
  const texts = fc.array(fc.oneof(fc.json(), fc.string({ unit: "binary" }))).map((parts) => parts.join(""));
  fc.assert(
    fc.property(texts, (text) => typeof read(text).reading.readable === "boolean"),
    { seed: 1, numRuns: 300 },
  );
});

it("gives an environment of only schemas, start and step its defaults", () => {
  expect(startEpisode(env).play("random").verdict()).toMatchObject({ passed: true });
  expect(startEpisode(env).verdict()).toMatchObject({ score: 0, return: -1 });
  const episode = startEpisode(env);
  episode.step(flag);
  expect(episode.step({ text: "?" })).toMatchObject({ done: true, reward: -1 });
  expect(episode.verdict().score).toBe(0);
});
