import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { wasmAsJavaScript } from "./src/cli/wasm/source.ts";

export default defineConfig({
  plugins: [
    { name: "wasm", enforce: "pre", load: (id) => (id.endsWith(".wasm") ? wasmAsJavaScript(id) : null) },
  ],
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/browser/**", "test/examples/**", "test/faults/**"],
    execArgv: ["--import", "./test/support/load-typescript.mjs", "--enable-source-maps"],
    server: { deps: { external: [/(?<!\.test)\.ts$/] } },
    globalSetup: "test/build.mjs",
    // Files share their imports and bundled Workers; each still starts a server of its own.
    isolate: false,
    maxWorkers: Math.min(availableParallelism(), 8),
    testTimeout: 400_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
