// The files of a recorded release. Brotli's long window finds the pages that SQLite's logs repeat; 0.1.0 has gzip.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brotliCompressSync, brotliDecompressSync, constants, gunzipSync } from "node:zlib";

export const RELEASES = "test/fixtures/releases";
export const VERSION = JSON.parse(readFileSync("package.json", "utf8")).version;
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 } };

export function pack(folder, entry) {
  const anonymous = ["--owner=0", "--group=0", "--numeric-owner"];
  return execFileSync("tar", ["-cf", "-", ...anonymous, "-C", folder, entry], { maxBuffer: Infinity });
}

/** Replaces this version's folder. Text files stay plain, so that a diff shows them. */
export function writeRelease(files) {
  const folder = join(RELEASES, VERSION);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) {
    if (name.endsWith(".txt")) writeFileSync(join(folder, name), content);
    else writeFileSync(join(folder, `${name}.br`), brotliCompressSync(content, BROTLI));
  }
}

export function readRecorded(version, name) {
  const path = join(RELEASES, version, name);
  if (existsSync(`${path}.br`)) return brotliDecompressSync(readFileSync(`${path}.br`));
  if (existsSync(`${path}.gz`)) return gunzipSync(readFileSync(`${path}.gz`));
  return readFileSync(path);
}

/** Unpacks an archive into a new temporary folder. */
export function extract(version, name) {
  const folder = mkdtempSync(join(tmpdir(), "edge-gym-release-"));
  execFileSync("tar", ["-xf", "-", "-C", folder], { input: readRecorded(version, name) });
  return folder;
}
