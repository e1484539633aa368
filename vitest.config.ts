import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/browser/**", "test/examples/**", "test/faults/**"],
    execArgv: ["--import", "./test/support/load-typescript.mjs", "--enable-source-maps"],
    server: { deps: { external: [/(?<!\.test)\.ts$/] } },
    globalSetup: "test/build.mjs",
    // Files share their imports and bundled Workers; each still starts a server of its own.
    isolate: false,
    maxWorkers: Math.min(availableParallelism(), 8),
    tags: [
      {
        name: "scale",
        description: "Needs thousands of episodes, steps or items, or many megabytes",
        timeout: 300_000,
      },
    ],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
