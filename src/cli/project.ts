import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod";
import { messageOf } from "./terminal.ts";

const WRANGLER_FILE = "wrangler.toml";

const GymProject = z.object({
  main: z.string(),
  durable_objects: z.object({
    bindings: z
      .array(z.object({ class_name: z.string() }))
      .refine((bindings) => bindings.some(({ class_name }) => class_name === "EpisodeHost")),
  }),
});

interface Manifest {
  name: string;
  version: string;
  engines: Record<string, string>;
  files: string[];
  devDependencies: Record<string, string>;
}

/** The folder of Edge Gym's own package.json, in a checkout or in node_modules. */
export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve("edge-gym/package.json"));
export const MANIFEST: Manifest = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"));
export const VERSION = MANIFEST.version;
export const BUILT_IN_WORKER = join(PACKAGE_ROOT, "dist", "worker.js");
export const BUILT_IN_BUNDLE = join(PACKAGE_ROOT, "dist", "worker.bundle.js");

/** The `main` of the current folder's wrangler.toml, unless that Worker is no gym. */
function projectEntry(): string | undefined {
  if (!existsSync(WRANGLER_FILE)) return undefined;
  try {
    const text = new TextDecoder().decode(readFileSync(WRANGLER_FILE));
    return GymProject.safeParse(parse(text)).data?.main;
  } catch (error) {
    throw new Error(`${WRANGLER_FILE} cannot be read: ${messageOf(error)}`);
  }
}

/** The Worker to run: the one that `--worker` names, else this folder's project, else the built-in one. */
export function workerEntry(named?: string): string {
  const entry = resolve(named ?? projectEntry() ?? BUILT_IN_WORKER);
  if (!existsSync(entry)) throw new Error(`The Worker's file ${entry} does not exist`);
  return entry;
}
