import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/browser/**", "test/faults/**"],
    globalSetup: "test/build.ts",
    // Files share their imports and bundled Workers; each still starts a server of its own.
    isolate: false,
    maxWorkers: Math.min(availableParallelism(), 8),
    testTimeout: 240_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
