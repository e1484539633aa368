import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const VENV = process.env.BENCH_VENV ?? ".venv-bench";
const WORKER = "bench/counter/worker.ts";
const START_ATTEMPTS = 600;

export interface Server {
  /** The server's root. */
  url: string;
  /** The counter's OpenEnv base URL. */
  counter: string;
  /** The process that does the work. */
  pid: number;
}

const cleanUps: (() => Promise<void> | void)[] = [];

export async function stopServers(): Promise<void> {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "edge-gym-bench-"));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function launch(command: string, args: string[]): ReturnType<typeof spawn> {
  const env = { ...process.env, CLOUDFLARE_CF_FETCH_ENABLED: "false" };
  const child = spawn(command, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  cleanUps.push(async () => {
    child.kill();
    await exited;
  });
  return child;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function launchOnPort(
  command: string,
  argsFor: (port: string) => string[],
  path: string,
): Promise<Server> {
  const port = await freePort();
  const child = launch(command, argsFor(String(port)));
  child.stdout?.resume();
  const url = `http://127.0.0.1:${port}`;
  for (let attempt = 0; attempt < START_ATTEMPTS; attempt++) {
    if (await fetch(`${url}/health`).catch(() => false))
      return { url, counter: url + path, pid: child.pid as number };
    await sleep(100);
  }
  throw new Error(`${command} did not start`);
}

/** Installs the newest of these packages in the benchmarks' virtual environment, and returns its Python. */
export function pythonWith(...packages: string[]): string {
  if (!existsSync(VENV)) execFileSync("python3", ["-m", "venv", VENV]);
  const python = join(VENV, "bin/python");
  execFileSync(python, [
    "-m",
    "pip",
    "install",
    "--quiet",
    "--disable-pip-version-check",
    "--upgrade",
    ...packages,
  ]);
  return python;
}

/** Installs the newest openenv, and returns its version. */
export function installPeer(): string {
  const script = "import importlib.metadata as m; print(m.version('openenv'))";
  return execFileSync(pythonWith("openenv", "uvloop"), ["-c", script], { encoding: "utf8" }).trim();
}

export function startPeer(mode: "sync" | "async"): Promise<Server> {
  return launchOnPort(join(VENV, "bin/python"), (port) => ["bench/counter/peer.py", mode, port], "");
}

export function startWranglerDev(): Promise<Server> {
  const flags = [
    "--ip",
    "127.0.0.1",
    "--log-level",
    "error",
    "--var",
    "LOG_LEVEL:error",
    "--persist-to",
    scratchFolder(),
  ];
  return launchOnPort(
    "node_modules/.bin/wrangler",
    (port) => ["dev", WORKER, "--port", port, ...flags],
    "/envs/counter",
  );
}

export async function startServe(flags: string[] = [], worker = WORKER): Promise<Server> {
  const args = [
    "dist/cli.js",
    "serve",
    "--json",
    "--port",
    "0",
    "--state",
    scratchFolder(),
    "--worker",
    worker,
    ...flags,
  ];
  let printed = "";
  for await (const line of createInterface(launch(process.execPath, args).stdout as NodeJS.ReadableStream)) {
    printed += line;
    if (!line.endsWith("}")) continue;
    const { url, pid } = JSON.parse(printed);
    return { url, counter: `${url}/envs/counter`, pid };
  }
  throw new Error("edge-gym serve did not start");
}

/** The time that a process's main thread has spent on a core. Linux only, like `memoryMb`. */
export function cpuMs(pid: number): number {
  return Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1e6;
}

export function memoryMb(pid: number): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}
