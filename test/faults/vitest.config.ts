import { defineConfig } from "vitest/config";

// These mount a small disk, so they need Linux and root.
export default defineConfig({ test: { include: ["test/faults/*.test.ts"], testTimeout: 120_000 } });
