import { defineConfig } from "vitest/config";
import { wasmAsJavaScript } from "../../src/cli/wasm/source.ts";
import base from "../../vitest.config.ts";

// These need Linux, bubblewrap and /usr/bin/python3, which .ci/examples installs.
export default defineConfig({
  plugins: [
    { name: "wasm", enforce: "pre", load: (id) => (id.endsWith(".wasm") ? wasmAsJavaScript(id) : null) },
  ],
  test: {
    ...base.test,
    include: ["test/examples/*.test.ts"],
    exclude: [],
    // Or Node would be left to import those of packages.
    server: { deps: { inline: [/\.wasm$/] } },
  },
});
