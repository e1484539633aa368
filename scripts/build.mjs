// Builds dist/: the library, the client and the command line, which share their chunks, and the types.
import { execFileSync } from "node:child_process";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const DIST = join(ROOT, "dist");
const CHUNKS = join(DIST, "chunks");
const LAZY_ENVIRONMENTS = "lazy-environments.cjs";
const ENTRIES = {
  index: "src/index.ts",
  environments: "src/environments/index.ts",
  testing: "src/testing/index.ts",
  client: "src/client/index.ts",
  "client-node": "src/client/node.ts",
  selfplay: "src/selfplay/index.ts",
  worker: "src/worker.ts",
  cli: "src/cli/main.ts",
  bundle: "src/cli/bundle.ts",
  wasm: "src/cli/wasm/register.ts",
  "wasm-hooks": "src/cli/wasm/hooks.ts",
  "platform-workerd": "src/platform/workerd.ts",
  "platform-elsewhere": "src/platform/elsewhere.ts",
};

/** package.json's `imports` then picks the real module in workerd, and a stand-in elsewhere. */
const platformByCondition = {
  name: "platform-by-condition",
  setup({ onResolve }) {
    onResolve({ filter: /^cloudflare:workers$/ }, ({ path, importer }) => ({
      path: importer === join(ROOT, ENTRIES["platform-workerd"]) ? path : "#platform",
      external: true,
    }));
  },
};

/** Leaves these imports out of a bundle, and points them at their files in dist/. */
function leftAt(filter, replacement) {
  return {
    name: "left-in-dist",
    setup({ onResolve }) {
      onResolve({ filter }, ({ path }) => ({ path: path.replace(filter, replacement), external: true }));
    },
  };
}

/** Renamed into place, so that a command that starts meanwhile never reads half a file. */
async function place({ path, text }) {
  if ((await readFile(path, "utf8").catch(() => undefined)) === text) return;
  const draft = `${path}.${process.pid}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  await rename(draft, path);
}

const { values: flags } = parseArgs({ options: { quick: { type: "boolean" } } });

// As entries, the environments get a chunk each, so that a Worker can leave one out or load it late.
const environments = (await readdir(join(ROOT, "src/environments"), { withFileTypes: true }))
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => [`chunks/${name}`, `src/environments/${name}/index.ts`]);

const modules = await build({
  absWorkingDir: ROOT,
  entryPoints: { ...ENTRIES, ...Object.fromEntries(environments) },
  outdir: DIST,
  chunkNames: "chunks/[hash]",
  write: false,
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "neutral",
  format: "esm",
  target: "es2023",
  plugins: [platformByCondition, leftAt(/^\.\/environments\/lazy\.ts$/, `./${LAZY_ENVIRONMENTS}`)],
});
// Only in CommonJS does a `require` reach the Worker's bundler as it was written.
const lazyList = await build({
  absWorkingDir: ROOT,
  entryPoints: ["src/environments/lazy.ts"],
  outfile: join(DIST, LAZY_ENVIRONMENTS),
  write: false,
  bundle: true,
  format: "cjs",
  plugins: [leftAt(/^\.\/([\w-]+)\/index\.ts$/, "./chunks/$1.js")],
});
const outputFiles = [...modules.outputFiles, ...lazyList.outputFiles];
const isChunk = ({ path }) => dirname(path) === CHUNKS;
await Promise.all(outputFiles.filter(isChunk).map(place));
await Promise.all(outputFiles.filter((file) => !isChunk(file)).map(place));

const { bundleWorker } = await import("../dist/bundle.js");
const bundled = { path: join(DIST, "worker.bundle.js"), text: await bundleWorker(join(DIST, "worker.js")) };
await place(bundled);

// A quick build, for tests and for work on the code, leaves old files be and writes no types.
if (!flags.quick) {
  const current = new Set([CHUNKS, bundled.path, ...outputFiles.map(({ path }) => path)]);
  for (const name of await readdir(DIST, { recursive: true })) {
    if (!current.has(join(DIST, name))) await rm(join(DIST, name), { recursive: true, force: true });
  }
  const compiler = join(ROOT, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [compiler, "-p", join(ROOT, "scripts/tsconfig.types.json")], {
    stdio: "inherit",
  });
}
