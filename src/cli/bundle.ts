import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { BuildResult } from "esbuild";
import { BUILT_IN_BUNDLE, BUILT_IN_WORKER } from "./project.ts";
import { wasmImports } from "./wasm/esbuild.ts";

async function bundle(
  entry: string,
  { metafile = false } = {},
): Promise<BuildResult<{ write: false; metafile: boolean }>> {
  const { build } = await import("esbuild");
  return build({
    entryPoints: [entry],
    absWorkingDir: process.cwd(),
    bundle: true,
    write: false,
    metafile,
    format: "esm",
    target: "es2024",
    // Less for workerd to parse at start-up. Names stay, for the stacks in fault logs.
    minifyWhitespace: true,
    minifySyntax: true,
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*"],
    plugins: [wasmImports],
    logLevel: "silent",
  });
}

/** A Worker's entry file and all that it imports, as one module for workerd. */
export async function bundleWorker(entry: string): Promise<string> {
  return (await bundle(entry)).outputFiles.map(({ text }) => text).join("");
}

/** As `bundleWorker`. The built-in Worker is bundled with the package, which saves each command half a second. */
export function scriptOf(entry: string): Promise<string> {
  return entry === BUILT_IN_WORKER ? readFile(BUILT_IN_BUNDLE, "utf8") : bundleWorker(entry);
}

/** The files of a user's Worker, apart from packages. */
export async function ownSourcesOf(entry: string): Promise<string[]> {
  if (entry === BUILT_IN_WORKER) return [];
  const { metafile } = await bundle(entry, { metafile: true });
  return Object.keys(metafile?.inputs ?? {})
    .filter((file) => /\.[cm]?[jt]s(on)?$/.test(file) && !file.includes("node_modules"))
    .map((file) => resolve(file));
}
