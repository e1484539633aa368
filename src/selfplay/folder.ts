import { closeSync, existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { parseJson } from "../core/json.ts";
import { lockFile } from "../node/file-lock.ts";

export function roundFolder(round: number): string {
  return `round_${String(round).padStart(3, "0")}`;
}

/** The folder of a run's artifacts, which this process alone may write. Names are relative to it. */
export class RunFolder {
  readonly #root: string;
  readonly #lock: number;

  private constructor(root: string, lock: number) {
    this.#root = root;
    this.#lock = lock;
  }

  static async open(path: string): Promise<RunFolder> {
    const root = resolve(path);
    await mkdir(root, { recursive: true });
    const lock = lockFile(join(root, ".lock"));
    if (lock === undefined) throw new Error(`Another self-play run is using ${root}`);
    return new RunFolder(root, lock);
  }

  close(): void {
    closeSync(this.#lock);
  }

  path(name: string): string {
    return join(this.#root, name);
  }

  has(name: string): boolean {
    return existsSync(this.path(name));
  }

  /** Renamed into place, so an interruption never leaves half a file. */
  async writeText(name: string, text: string): Promise<string> {
    const path = this.path(name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.partial`, text, { flush: true });
    await rename(`${path}.partial`, path);
    return name;
  }

  write(name: string, value: unknown): Promise<string> {
    return this.writeText(name, `${JSON.stringify(value, null, 2)}\n`);
  }

  /** The file's own value, if it fits the schema. Undefined if there is no such file. */
  async read<T>(name: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const path = this.path(name);
    const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) =>
      error.code === "ENOENT" ? undefined : Promise.reject(error),
    );
    if (bytes === undefined) return undefined;
    const value = parseJson(new TextDecoder().decode(bytes), path);
    const parsed = schema.safeParse(value);
    if (!parsed.success) throw new Error(`${path} cannot be used:\n${z.prettifyError(parsed.error)}`);
    return value as T;
  }

  remove(name: string): Promise<void> {
    return rm(this.path(name), { force: true });
  }
}
