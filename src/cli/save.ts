import { createWriteStream } from "node:fs";
import { lstat, rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";

/** A write that fails leaves an earlier file as it was. Links and devices are written through, not replaced. */
export async function save(parts: AsyncIterable<string> | string[], file: string): Promise<void> {
  const existing = await lstat(file).catch(() => undefined);
  if (existing && !existing.isFile()) return pipeline(parts, createWriteStream(file));
  const partial = `${file}.${process.pid}.partial`;
  try {
    await pipeline(parts, createWriteStream(partial));
    await rename(partial, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new Error(`${file} cannot be written, because its folder does not exist`);
  } finally {
    await rm(partial, { force: true });
  }
}
