import { execFileSync } from "node:child_process";

/** The Worker embeds the built console, and the command line's tests run dist/. */
export function setup() {
  execFileSync(process.execPath, ["scripts/build-console.mjs"]);
  execFileSync(process.execPath, ["scripts/build.mjs", "--quick"]);
}
