// Bundles src/console into a module of strings, so that any Worker made by createGym serves it with no assets binding.
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { basename, dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const TARGET = join(ROOT, "src/generated/console.ts");
const TYPES = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

async function licenceOf(name) {
  return `/*! ${name}\n${await readFile(join(ROOT, "node_modules", name, "LICENSE"), "utf8")}*/`;
}

const { outputFiles } = await build({
  absWorkingDir: join(ROOT, "src/console"),
  entryPoints: ["main.tsx", "styles/index.css", "icon.svg"],
  entryNames: "[name]-[hash]",
  outdir: "unwritten",
  write: false,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  loader: { ".svg": "copy" },
  footer: {
    js: (await Promise.all(["preact", "uplot", "@dagrejs/dagre", "@dagrejs/graphlib"].map(licenceOf))).join(
      "\n",
    ),
  },
});

const files = outputFiles.map(({ path, text }) => [basename(path), { type: TYPES[extname(path)], text }]);
const page = (await readFile(join(ROOT, "src/console/index.html"), "utf8")).replace(
  /"\/console\/\w+(\.\w+)"/g,
  (_address, extension) => `"/console/${files.find(([name]) => name.endsWith(extension))[0]}"`,
);
const source = `// Made by scripts/build-console.mjs from src/console.
export const CONSOLE_PAGE: string = ${JSON.stringify(page)};
export const CONSOLE_FILES: ReadonlyMap<string, { type: string; text: string }> = new Map(${JSON.stringify(files)});
`;

// Renamed into place, so that a running bundler never reads half of it.
const draft = `${TARGET}.${process.pid}`;
await mkdir(dirname(TARGET), { recursive: true });
await writeFile(draft, source);
await rename(draft, TARGET);
