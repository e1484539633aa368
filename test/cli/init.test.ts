import { execFileSync } from "node:child_process";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { nameOf } from "../../src/cli/commands/init.ts";
import { useCommandLine } from "./command-line.ts";

const cli = useCommandLine();
const read = (path) => readFile(join(cli.folder, path), "utf8");

test("the project depends on a tarball of this very copy, which can make projects too", async () => {
  const { folder, files } = await cli.json(["init", "new/Our $Gym"], { env: { npm_config_dry_run: "true" } });
  const { name, dependencies } = JSON.parse(await read("new/Our $Gym/package.json"));
  expect([name, parse(await read("new/Our $Gym/wrangler.toml")).name]).toEqual(["our-gym", "our-gym"]);
  const [, tarball] = dependencies["edge-gym"].split("file:");
  expect(files).toEqual(expect.arrayContaining([tarball, ".gitignore", "src/environment.ts"]));
  const packed = (path) =>
    execFileSync("tar", ["-xzOf", tarball, `package/${path}`], { cwd: folder, encoding: "utf8" });
  for (const path of ["dist/testing.js", "template/src/environment.ts", "wrangler.toml", "LICENSE"])
    expect(packed(path)).toBe(await readFile(path, "utf8"));
});

test.each([
  ['deep/Café "Gym" $(2)', "cafe-gym-2"],
  ["環境", "my-gym"],
  ["edge-gym", "my-gym"],
  [`${"a".repeat(62)} b`, "a".repeat(62)],
])("the folder %s gets the name %s", (folder, name) => expect(nameOf(folder)).toBe(name));

test.each([
  [["package.json", "src/worker.ts"], "already has package.json, src/worker.ts"],
  [["test"], "test is not a folder"],
])("nothing is written where %s is in the way", async (paths, message) => {
  await mkdir(join(cli.folder, "src"));
  for (const path of paths) await writeFile(join(cli.folder, path), "mine");
  const { code, stderr } = await cli.run(["init", "."]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect((await readdir(cli.folder, { recursive: true })).sort()).toEqual([...paths, "src"].sort());
  for (const path of paths) expect(await read(path)).toBe("mine");
});
