import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plugin } from "esbuild";
import type { Environment } from "../../core/environment.ts";
import { isObject, type JsonObject, parseJson } from "../../core/json.ts";
import type { ScriptedAnswers } from "../../core/outside/script.ts";
import { messageOf } from "../terminal.ts";
import { wasmImports } from "../wasm/esbuild.ts";

/** The file shares this command's copies, so it needs nothing installed beside it. */
const ownLibraries: Plugin = {
  name: "own-libraries",
  setup({ onResolve }) {
    onResolve({ filter: /^(edge-gym|zod)(\/|$)/ }, ({ path, kind }) =>
      kind === "require-call" ? undefined : { path: import.meta.resolve(path), external: true },
    );
  },
};

/** A bare definition, before `defineEnvironment`, lacks some of these. */
const FILLED_IN = ["id", "version", "tasks", "schemas", "step", "maxSteps", "forfeit", "render", "policies"];

function isEnvironment(value: unknown): value is Environment {
  return isObject(value) && FILLED_IN.every((field) => field in value);
}

async function exportsOf(file: string): Promise<JsonObject> {
  const folder = await mkdtemp(join(tmpdir(), "edge-gym-audit-"));
  const outfile = join(folder, "environment.mjs");
  try {
    const { build } = await import("esbuild");
    await build({
      entryPoints: [resolve(file)],
      outfile,
      bundle: true,
      format: "esm",
      platform: "node",
      plugins: [ownLibraries, wasmImports],
      logLevel: "silent",
    });
    return await import(pathToFileURL(outfile).href);
  } catch (error) {
    throw new Error(`${file} cannot be loaded: ${messageOf(error)}`);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A built-in environment by its id, or those that a file exports, alone or in a list. */
export async function environmentsIn(target: string): Promise<Environment[]> {
  // Imported here, so that other commands need not load every environment.
  const { builtInEnvironments } = await import("../../environments/index.ts");
  const builtIn = builtInEnvironments.filter(({ id }) => id === target);
  if (builtIn.length > 0) return builtIn;
  if (!existsSync(target)) {
    const ids = builtInEnvironments.map(({ id }) => id).join(", ");
    throw new Error(`"${target}" is neither a file nor a built-in environment (${ids})`);
  }
  const environments = [
    ...new Set(
      Object.values(await exportsOf(target))
        .flat()
        .filter(isEnvironment),
    ),
  ];
  if (environments.length === 0) {
    throw new Error(`${target} exports no environment; export what defineEnvironment returns`);
  }
  return environments;
}

/** What a module exports as `answers` or by default. A JSON file counts as the latter. */
export async function answersIn(file: string): Promise<ScriptedAnswers> {
  const exported = await exportsOf(file);
  const answers = exported.answers ?? exported.default;
  if (!isObject(answers))
    throw new Error(`${file} exports no object of answers, as \`answers\` or by default`);
  return answers as ScriptedAnswers;
}

/** The items of a bank's file: JSON Lines, as `bank import --out` writes them. */
export async function itemsIn(file: string): Promise<unknown[]> {
  const lines = new TextDecoder().decode(await readFile(file)).split(/\r\n?|\n/);
  const items = lines.flatMap((line, at) =>
    line.trim() ? [parseJson(line, `Line ${at + 1} of ${file}`)] : [],
  );
  if (items.length === 0) throw new Error(`${file} holds no items`);
  return items;
}
