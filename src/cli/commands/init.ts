import { exec } from "node:child_process";
import { cp, lstat, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { promisify } from "node:util";
import type { Command } from "commander";
import { MANIFEST, PACKAGE_ROOT, VERSION } from "../project.ts";
import { print, printJson } from "../terminal.ts";

const TEMPLATE = join(PACKAGE_ROOT, "template");
const TARBALL = `vendor/edge-gym-${VERSION}.tgz`;
const TOOLS = ["@cloudflare/workers-types", "@types/node", "tsx", "typescript", "wrangler"];
const IGNORED = ["node_modules/", ".wrangler/", ".edge-gym/", ".dev.vars"];
/** A Worker's name is a DNS label. */
const MAX_NAME_CHARS = 63;

/** A name that both npm and Cloudflare take. */
export function nameOf(folder: string): string {
  const plain = basename(folder).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain.match(/[a-z0-9]+/g) ?? [];
  const name = words.join("-").slice(0, MAX_NAME_CHARS).replace(/-$/, "");
  // Under this package's own name, the project's imports of it would be ambiguous.
  return name === "" || name === MANIFEST.name ? "my-gym" : name;
}

function manifestOf(name: string): object {
  return {
    name,
    private: true,
    type: "module",
    engines: MANIFEST.engines,
    scripts: {
      start: "edge-gym serve",
      test: "tsc && tsx --import edge-gym/wasm --test test/*.test.ts",
      audit: "edge-gym audit src/environment.ts",
      deploy: "wrangler deploy",
    },
    dependencies: { [MANIFEST.name]: `file:${TARBALL}` },
    devDependencies: Object.fromEntries(TOOLS.map((tool) => [tool, MANIFEST.devDependencies[tool]])),
  };
}

async function textsOf(name: string): Promise<Map<string, string>> {
  const settings = await readFile(join(PACKAGE_ROOT, "wrangler.toml"), "utf8");
  const texts = new Map([
    ["package.json", `${JSON.stringify(manifestOf(name), null, 2)}\n`],
    ["wrangler.toml", settings.replace(/^name = .*/m, `name = "${name}"`)],
    [".gitignore", `${IGNORED.join("\n")}\n`],
  ]);
  for (const path of await readdir(TEMPLATE, { recursive: true })) {
    const file = join(TEMPLATE, path);
    if ((await lstat(file)).isFile()) texts.set(path, await readFile(file, "utf8"));
  }
  return texts;
}

/** Packs a copy with no scripts: npm 10 runs `prepare` whatever it is told, and that needs the sources. */
async function packThisCopy(): Promise<Buffer> {
  const copy = await mkdtemp(join(tmpdir(), "edge-gym-"));
  try {
    for (const path of [...MANIFEST.files, "LICENSE"]) {
      await cp(join(PACKAGE_ROOT, path), join(copy, path), { recursive: true });
    }
    await writeFile(join(copy, "package.json"), JSON.stringify({ ...MANIFEST, scripts: {} }, null, 2));
    // The flags outrank settings that an npm which started this command has passed down.
    await promisify(exec)("npm pack . --pack-destination . --no-dry-run --loglevel error", { cwd: copy });
    return await readFile(join(copy, basename(TARBALL)));
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}

async function isTaken(path: string): Promise<boolean> {
  try {
    return Boolean(await lstat(path));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return false;
    throw code === "ENOTDIR" ? new Error(`${dirname(path)} is not a folder; nothing was written`) : error;
  }
}

async function init(dir: string, { json }: { json?: boolean }): Promise<void> {
  const folder = resolve(dir);
  const name = nameOf(folder);
  const texts = await textsOf(name);
  const files = [...texts.keys(), TARBALL].sort();
  const taken: string[] = [];
  for (const path of files) if (await isTaken(join(folder, path))) taken.push(path);
  if (taken.length > 0) throw new Error(`${folder} already has ${taken.join(", ")}; nothing was written`);

  for (const [path, content] of [...texts, [TARBALL, await packThisCopy()] as const]) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content, { flag: "wx" });
  }
  if (json) return printJson({ folder, name, files });
  print(`Made ${name} in ${relative(".", folder) || "this folder"}. Its environment is src/environment.ts. There, run:

  npm install
  npm test         the types, the contract and your own tests
  npm run audit    search the reward for holes
  npm start        serve it, with the console`);
}

export function registerInit(program: Command): void {
  program
    .command("init")
    .description("make a deployable project with one environment; no file is overwritten")
    .argument("<dir>", "the project's folder")
    .option("--json", "print JSON")
    .action(init);
}
