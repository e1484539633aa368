import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

// These need Linux, bubblewrap and /usr/bin/python3, which .ci/examples installs.
export default defineConfig({
  ...base,
  test: { ...base.test, include: ["test/examples/*.test.ts"], exclude: [] },
});
