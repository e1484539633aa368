import { mkdir, readdir, symlink } from "node:fs/promises";
import { join, resolve } from "node:path";

/** Stands in for `npm install`, which .ci/package runs. */
export async function linkPackages(project) {
  await mkdir(join(project, "node_modules"));
  await symlink(resolve("."), join(project, "node_modules/edge-gym"), "junction");
  for (const name of (await readdir("node_modules")).filter((name) => name.startsWith("@")))
    await symlink(resolve("node_modules", name), join(project, "node_modules", name), "junction");
}
