import { spawnSync } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";

/** Flags that lock a file as it is opened. Node passes them on, but has no names for them. */
const LOCK_ON_OPEN: Partial<Record<NodeJS.Platform, number>> = {
  darwin: 0x20 | constants.O_NONBLOCK,
  win32: 0x10000000,
};
const HELD_CODES = ["EAGAIN", "EBUSY"];

/** Linux has no such flag. `flock` locks the open file that it inherits, which stays ours after it exits. */
function flock(fd: number): boolean {
  const { status, stderr, error } = spawnSync("flock", ["-n", "3"], {
    stdio: ["ignore", "ignore", "pipe", fd],
  });
  if (error || stderr.length > 0) {
    throw new Error(`The state folder could not be locked with flock: ${error?.message ?? stderr}`);
  }
  return status === 0;
}

/**
 * The locked file's descriptor, or undefined if another process holds the lock. The kernel frees it
 * when its last holder ends, however that happens, so there is never a stale lock.
 */
export function lockFile(path: string): number | undefined {
  const lockFlags = LOCK_ON_OPEN[process.platform];
  try {
    const fd = openSync(path, constants.O_RDWR | constants.O_CREAT | (lockFlags ?? 0));
    if (lockFlags !== undefined || flock(fd)) return fd;
    closeSync(fd);
    return undefined;
  } catch (error) {
    if (HELD_CODES.includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
