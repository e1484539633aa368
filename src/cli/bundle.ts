import { build } from "esbuild";
import { wasmImports } from "./wasm/esbuild.ts";

/** A Worker's entry file and all that it imports, as one module for workerd. */
export async function bundleWorker(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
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
  return outputFiles.map(({ text }) => text).join("");
}
