import { readdirSync, readFileSync, readlinkSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

// Cloudflare forgets an object that stores nothing. workerd keeps its file, so these are removed here.

const OBJECT_FILE = /^[0-9a-f]{64}\.sqlite$/;
/** SQLite's first page. Any table takes a second one. */
const EMPTY_BYTES = 4096;
/** A little over the 10 idle seconds after which workerd closes an object's file. */
const SWEEP_GAP_MS = 12_000;
/** With many files, sweeps take at most this share of the time. */
const SWEEP_SHARE = 0.01;

function sizeOf(file: string): number | undefined {
  return statSync(file, { throwIfNoEntry: false })?.size;
}

function isEmpty(file: string): boolean {
  return (sizeOf(file) ?? Infinity) <= EMPTY_BYTES && !sizeOf(`${file}-wal`) && !sizeOf(`${file}-journal`);
}

function emptyFilesIn(stateDir: string): string[] {
  return readdirSync(stateDir, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name: folder }) =>
      readdirSync(join(stateDir, folder))
        .filter((name) => OBJECT_FILE.test(name))
        .map((name) => join(stateDir, folder, name)),
    )
    .filter(isEmpty);
}

function remove(files: string[]): void {
  for (const file of files) for (const ending of ["-shm", "-wal", ""]) rmSync(file + ending, { force: true });
}

/** Call it only while no workerd has the folder. */
export function removeEmptyFiles(stateDir: string): void {
  remove(emptyFilesIn(stateDir));
}

function isPaused(pid: number): boolean {
  return /^State:\s+T/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
}

function namesOpenIn(pid: number): Set<string> {
  const folder = `/proc/${pid}/fd`;
  return new Set(readdirSync(folder).map((fd) => basename(readlinkSync(join(folder, fd)))));
}

/** Steps written to a removed file would be lost, so workerd is paused, and its open files are left alone. */
async function removeWhilePaused(files: string[], pid: number): Promise<void> {
  // Whoever paused it decides when it goes on.
  if (isPaused(pid)) return;
  process.kill(pid, "SIGSTOP");
  try {
    while (!isPaused(pid)) await sleep(1);
    const open = namesOpenIn(pid);
    remove(files.filter((file) => !open.has(basename(file)) && isEmpty(file)));
  } finally {
    process.kill(pid, "SIGCONT");
  }
}

/** Removes empty files beside a running workerd until `signal`. Only Linux tells which files are open. */
export async function keepRemovingEmptyFiles(
  stateDir: string,
  pid: number,
  signal: AbortSignal,
): Promise<void> {
  if (process.platform !== "linux") return;
  for (let gapMs = SWEEP_GAP_MS; !signal.aborted; ) {
    try {
      await sleep(gapMs, undefined, { signal, ref: false });
      const startedAt = performance.now();
      // One with an index beside it is open, and not worth a pause.
      const files = emptyFilesIn(stateDir).filter((file) => sizeOf(`${file}-shm`) === undefined);
      if (files.length > 0) await removeWhilePaused(files, pid);
      gapMs = Math.max(SWEEP_GAP_MS, (performance.now() - startedAt) / SWEEP_SHARE);
    } catch {
      // workerd has ended, or the folder cannot be read just now. The files keep until the next sweep.
    }
  }
}
