import { readFileSync } from "node:fs";

/** npm's command is this program alone, and does not send it to the background. */
const OWN_SCRIPT = /^['"]?edge-gym\b[^&]*$/;
const POLL_MS = 250;

/** The parent of the `sh -c` that npm puts in between. Outside Linux, that shell replaces itself. */
function parentOfShell(pid: number): string | undefined {
  try {
    if (readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0")[1] !== "-c") return undefined;
    return /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  } catch {
    return undefined;
  }
}

/** A signal to `npx` stops at npm or its shell, and would leave this process and its server running. */
export function endWithNpm(): void {
  if (!OWN_SCRIPT.test(process.env.npm_lifecycle_script ?? "")) return;
  const ancestry = (): string => [process.ppid, parentOfShell(process.ppid)].join();
  const atStart = ancestry();
  setInterval(() => ancestry() !== atStart && process.kill(process.pid, "SIGTERM"), POLL_MS).unref();
}
