import { defineConfig } from "vitest/config";

// These mount a small disk, so they need Linux and root.
export default defineConfig({
  test: {
    include: ["test/faults/*.test.ts"],
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
