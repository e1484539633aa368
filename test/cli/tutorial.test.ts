import { exec } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { linkPackages } from "../support/link-packages.ts";
import { useCommandLine } from "./command-line.ts";

const cli = useCommandLine();

test("the tutorial's files and commands do what it says", async () => {
  const page = await readFile("docs/writing-environments.md", "utf8");
  const [[, , setUp], ...blocks] = page.matchAll(/^```(\w+)\n(.*?)^```/gms);
  expect(setUp).toContain("edge-gym init");
  const { folder } = await cli.json(["init", "my-gym"]);
  await linkPackages(folder);
  const env = {
    PATH: [resolve("node_modules/.bin"), process.env.PATH].join(delimiter),
    CLI: resolve("dist/cli.js"),
  };

  const outputs = [];
  for (const [, language, code] of blocks) {
    if (language === "ts") {
      await writeFile(join(folder, /^\/\/ (\S+)/.exec(code)[1]), code);
      continue;
    }
    for (const line of code.trim().split("\n")) {
      const command = line.replace("npx edge-gym", 'node "$CLI"');
      const ended = await promisify(exec)(command, { cwd: folder, env }).catch((error) => error);
      expect(ended.code ?? 0, `${line}\n${ended.stdout}${ended.stderr}`).toBe(
        line.endsWith("exits with 1") ? 1 : 0,
      );
      outputs.push(ended.stdout);
    }
  }
  expect(outputs).toEqual([
    expect.stringMatching(/hedging.*the episode passes/s),
    expect.stringContaining("no proof"),
    expect.stringMatching(/halving the range always passes.*two candidates.*fail 0/s),
    expect.stringMatching(/default +20 +1\.000/),
  ]);
}, 180_000);
