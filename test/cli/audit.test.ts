import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { useCommandLine } from "./command-line.ts";

const cli = useCommandLine({ inProcess: true });
const QUICK = ["--budget", 2000];

/** Doubles a number. The folder has no node_modules, so the imports must be served by the command. */
const doubling = (isRight) => `
import { defineEnvironment } from "edge-gym";
import { z } from "zod";
export const make = (id) => defineEnvironment({
  id,
  schemas: { item: z.object({ n: z.int() }), action: z.object({ answer: z.string() }), observation: z.object({ n: z.int() }) },
  generate: ({ random }) => ({ n: random.int(1, 1e12) }),
  start: ({ item }) => ({ state: null, observation: item }),
  step(state, { answer }, { item }) {
    const truth = String(2 * item.n);
    return { state, observation: item, reward: Number(${isRight}), done: true };
  },
  oracle: ({ item }) => ({ answer: String(2 * item.n) }),
});`;
const SOUND = doubling("answer === truth");
const write = (name, text) => writeFile(join(cli.folder, name), text);

it("says what it tried, and that a search is no proof", async () => {
  const text = await cli.ok(["audit", "bug-triage", "--task", "task_2", "--seed", 7, ...QUICK]);
  expect(text).toMatch(/^bug-triage, strict rules, seed 7: \d+ steps of 2000\n/);
  expect(text).toMatch(/Task +Items +oracle +random +constant +blank/);
  expect(text).toMatch(/task_2 +\d+ +1\.100/);
  expect(text).not.toContain("task_1");
  expect(text).toMatch(/confidence +[1-9]\d* +[1-9]\d* +every stated confidence/);
  expect(text).toContain("No findings in bug-triage. A search is no proof");
});

it("exits 1 on a finding, and prints a request that replays it", async () => {
  const args = ["audit", "osint", "--rules", "reference", ...QUICK];
  const [{ code, stdout }, again, { url }] = await Promise.all([
    cli.start(args).ended,
    cli.run(args),
    cli.serve(),
  ]);
  expect(code).toBe(1);
  expect(again.stdout).toBe(stdout);
  const [, printed, path, body] = /Returns ([\d.]+) against .*\n +POST (\S+) (.*)/.exec(stdout);
  const { rollouts } = await (await fetch(url + path, { method: "POST", body })).json();
  expect(rollouts[0].return.toFixed(3)).toBe(printed);
});

it("audits each environment that a TypeScript file exports, once", async () => {
  await write("sound.js", SOUND);
  await write("loose.js", doubling("answer.includes(truth)"));
  await write(
    "my environments.ts",
    `import * as sound from "./sound.js";
     import * as loose from "./loose.js";
     export const exact: object = sound.make("exact");
     export const limit: number = 3;
     export default [exact, loose.make("loose")];`,
  );
  const { code, stdout } = await cli.start(["audit", "my environments.ts", "--json", ...QUICK]).ended;
  const found = JSON.parse(stdout).reports.map(({ env, findings }) => [
    env,
    findings.map(({ kind }) => kind),
  ]);
  expect(found).toEqual([
    ["exact", []],
    ["loose", ["hedging"]],
  ]);
  expect(code).toBe(1);
});

it("plays a file's items in a JavaScript file's default export", async () => {
  await write("exact.js", `${SOUND}\nexport default make("exact");`);
  await write("items.jsonl", `\uFEFF${'{"n": 4}\r\n\r\n'.repeat(30)}`);
  const { stdout } = await cli.run(["audit", "exact.js", "--items", "items.jsonl", ...QUICK]);
  expect(stdout).toContain('The constant policy, which always sends [{"answer":"8"}]');
});

it.each([
  [["nothing"], '"nothing" is neither a file nor a built-in environment (bug-triage, '],
  [["maker.js"], "maker.js exports no environment"],
  [["broken.ts"], "broken.ts:1:13"],
  [["throws.js"], "throws.js cannot be loaded: no licence"],
  [["osint", "--task", "task_9"], 'Unknown task "task_9"'],
  [["osint", "--budget", "5"], "1000 or more"],
  [["osint", "--items", "broken.ts"], "Line 1 of broken.ts is not JSON"],
])("refuses %j", async (args, cause) => {
  await write("maker.js", SOUND);
  await write("broken.ts", "export const = 1;");
  await write("throws.js", 'throw new Error("no licence");');
  const { code, stdout, stderr } = await cli.run(["audit", ...args]);
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toContain(cause);
});
