import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { bundleWorker } from "../../src/cli/bundle.ts";

/** The Worker at `entry`, held to production's limits. */
export async function bundleLimited(entry) {
  const { metafile } = await build({ entryPoints: [entry], format: "esm", metafile: true, write: false });
  const classes = Object.values(metafile.outputs)[0].exports.filter((name) => /^[A-Z][a-z]/.test(name));
  const source = [
    `import * as worker from ${JSON.stringify(resolve(entry))};`,
    `import { limitedClass, limitedHandler } from ${JSON.stringify(resolve("test/support/limits.ts"))};`,
    ...classes.map((name) => `export const ${name} = limitedClass(worker.${name});`),
    "export default limitedHandler(worker.default);",
  ];
  const folder = await mkdtemp(join(tmpdir(), "edge-gym-entry-"));
  await writeFile(join(folder, "entry.js"), source.join("\n"));
  return bundleWorker(join(folder, "entry.js")).finally(() => rm(folder, { recursive: true }));
}
