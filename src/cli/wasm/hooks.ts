import type { LoadHook, ResolveHook } from "node:module";
import { fileURLToPath } from "node:url";
import { wasmAsJavaScript } from "./source.ts";

export const resolve: ResolveHook = (specifier, context, next) =>
  next(specifier.replace(/\.wasm\?module$/, ".wasm"), context);

export const load: LoadHook = async (url, context, next) => {
  if (!url.startsWith("file:") || !new URL(url).pathname.endsWith(".wasm")) return next(url, context);
  return { format: "module", source: await wasmAsJavaScript(fileURLToPath(url)), shortCircuit: true };
};
