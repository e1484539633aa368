import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

// These mount a small disk, so they need Linux and root.
export default defineConfig({
  test: { ...base.test, include: ["test/faults/*.test.ts"], exclude: [], testTimeout: 300_000 },
});
