import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { canonicalJson, digest } from "../../src/core/json.ts";

const long = (pattern) => pattern.repeat(70_000);

it.each([
  ["pairs that a piece could cut", [`a${long("😀")}`, long("😀")]],
  ["escapes and lone surrogates", { z: long('"\\\n'), 2: [long("\ud800"), "short"], a: undefined }],
  ["what stands in for one", { note: "<a long text>", text: long("x") }],
  ["one text", long("я")],
])("the digest of long texts is that of their whole JSON: %s", (_name, value) => {
  const whole = createHash("sha256").update(canonicalJson(value)).digest("hex");
  expect(digest(value)).toBe(whole.slice(0, 32));
});
