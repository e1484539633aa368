// For `node --import`. Vitest turns every use of an import into a call of a getter, which makes the
// generators and solvers several times slower, so Node itself loads all but the test files.
import { readFile } from "node:fs/promises";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";
import { transform } from "esbuild";

if (isMainThread) register(import.meta.url);

const PLATFORM = new URL("../../src/platform/elsewhere.ts", import.meta.url).href;

export const resolve = (specifier, context, next) =>
  next(specifier === "cloudflare:workers" ? PLATFORM : specifier, context);

export async function load(url, context, next) {
  if (!url.endsWith(".ts")) return next(url, context);
  const options = {
    loader: "ts",
    target: `node${process.versions.node}`,
    sourcefile: url,
    sourcemap: "inline",
  };
  const { code } = await transform(await readFile(new URL(url), "utf8"), options);
  return { format: "module", source: code, shortCircuit: true };
}
