import type { Plugin } from "esbuild";
import { wasmAsJavaScript } from "./source.ts";

export const wasmImports: Plugin = {
  name: "wasm-imports",
  setup({ onResolve, onLoad, resolve }) {
    // A package's `exports` know the file only without the query.
    onResolve({ filter: /\.wasm\?module$/ }, ({ path, kind, resolveDir }) =>
      resolve(path.replace(/\?module$/, ""), { kind, resolveDir }),
    );
    onLoad({ filter: /\.wasm$/ }, async ({ path }) => ({ contents: await wasmAsJavaScript(path) }));
  },
};
