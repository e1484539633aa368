import { exec, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { GymClient } from "../../src/client/index.ts";
import { until, useCommandLine } from "../cli/command-line.ts";
import { linkPackages } from "../support/link-packages.ts";

const cli = useCommandLine();

/** (module (func (export "add") (param i32 i32) (result i32) (i32.add (local.get 0) (local.get 1)))) */
const ADD = Buffer.from(
  "0061736d0100000001070160027f7f017f030201000707010361646400000a09010700200020016a0b",
  "hex",
);

const FILES = {
  "src/add.wasm": ADD,
  "src/environment.ts": `import packaged from "@sqlite.org/sqlite-wasm/sqlite3.wasm";
import { defineEnvironment, z } from "edge-gym";
import own from "./add.wasm";
import marked from "./add.wasm?module";

export const guessTheNumber = defineEnvironment({
  id: "sum",
  maxSteps: 1,
  schemas: { action: z.object({ sum: z.int() }), observation: z.object({}) },
  start: () => ({ state: {}, observation: {} }),
  step(state, { sum }) {
    const add = new WebAssembly.Instance(own).exports.add as (a: number, b: number) => number;
    if (![own, marked, packaged].every((one) => one instanceof WebAssembly.Module)) throw new Error("No module");
    return { state, observation: {}, reward: Number(sum === add(4000, 321)), done: true };
  },
});
`,
  "test/environment.test.ts": `import assert from "node:assert/strict";
import { test } from "node:test";
import { startEpisode } from "edge-gym/testing";
import { guessTheNumber } from "../src/environment.ts";

test("Wasm adds", () => assert.equal(startEpisode(guessTheNumber).step({ sum: 4321 }).reward, 1));
`,
};

const env = {
  PATH: [resolve("node_modules/.bin"), process.env.PATH].join(delimiter),
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  WRANGLER_SEND_METRICS: "false",
};

async function rewardAt(url) {
  const gym = new GymClient({ url });
  return (await gym.step("sum", (await gym.reset("sum")).episode_id, { sum: 4321 })).reward;
}

async function wranglerDev() {
  const flags = ["--ip", "127.0.0.1", "--port", "0", "--inspector-port", "0"];
  const child = spawn("wrangler", ["dev", ...flags], { cwd: cli.folder, env: { ...env, HOME: cli.folder } });
  const ended = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => {
      output += text;
    });
  const [, url] = await until(() => /Ready on (http:\S+)/.exec(output) ?? (child.exitCode !== null && []));
  if (!url) throw new Error(output);
  return { url, stop: () => child.kill() && ended };
}

test("a project's .wasm imports are modules in its tests, the audit, serve and wrangler", async () => {
  await cli.ok(["init", "."]);
  await linkPackages(cli.folder);
  for (const [path, content] of Object.entries(FILES)) await writeFile(join(cli.folder, path), content);

  const tested = await promisify(exec)("npm test", { cwd: cli.folder, env }).catch((error) => error);
  expect(tested.stdout).toMatch(/pass 1\n.*fail 0/);
  const { reports } = await cli.json(["audit", "src/environment.ts", "--budget", 1000]);
  expect(reports).toMatchObject([{ findings: [] }]);
  expect(await rewardAt((await cli.serve()).url)).toBe(1);
  const wrangler = await wranglerDev();
  expect(await rewardAt(wrangler.url).finally(wrangler.stop)).toBe(1);
});

test.each([["audit"], ["serve", "--port", 0, "--worker"]])(
  "%s names a file that is no Wasm",
  async (...command) => {
    await writeFile(join(cli.folder, "pointer.wasm"), "version 1 of a Git LFS pointer");
    await writeFile(join(cli.folder, "entry.js"), 'export { default } from "./pointer.wasm";');
    const { code, stderr } = await cli.run([...command, "entry.js"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("pointer.wasm is not valid WebAssembly")]);
  },
);
