import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { readEndpoints, redactMessage } from "../endpoints/setting.ts";
import { RUNNING_MARK } from "../hang-watch.ts";
import { keepRemovingEmptyFiles, removeEmptyFiles } from "./empty-files.ts";
import { type Outbound, outboundTo } from "./outbound.ts";

const COMPATIBILITY_DATE = "2026-04-26";
/** workerd closes them from the last to the first, and leaves one open if an object that calls it still is. */
const OBJECTS = { CATALOGUE: "Catalogue", BANKS: "Bank", RUNS: "Run", HOSTS: "EpisodeHost" };
/** In a bundle's list of exports. A Worker that was written for release 0.1.0 lacks the class. */
const EXPORTS_EVALUATION = /\bexport ?\{[^}]*\bEvaluation(,|\s*\})/;
const CONTROL_FD = 3;
const CLOSE_WAIT_MS = 1000;

export const SETTINGS = [
  "ADMIN_KEYS",
  "AGENT_KEYS",
  "HOST_POOL",
  "RETENTION_DAYS",
  "LOG_LEVEL",
  "ENDPOINTS",
] as const;

export interface RuntimeOptions {
  /** The bundled Worker's code. */
  script: string;
  stateDir: string;
  host?: string;
  /** 0, the default, takes any free port. */
  port?: number;
  settings?: Partial<Record<(typeof SETTINGS)[number], string>>;
  /** An open file that workerd inherits, so that a lock on it lasts as long as workerd does. */
  lockFd?: number;
  /** Has the Worker say whose code it runs, for `Runtime.running`. */
  watchHangs?: boolean;
  /** Lets `Runtime.shutDown` close the databases. */
  cleanShutdown?: boolean;
  v8Flags?: string[];
  compatibilityFlags?: string[];
  onLog?(line: string): void;
}

export interface Runtime {
  url: string;
  port: number;
  process: ChildProcess;
  ended: Promise<[code: number | null, signal: string | null]>;
  /** The environment whose code ran last. It is a new object at each sign of life. */
  running(): { env: string } | undefined;
  /** Kills workerd. Every acknowledged step is on disk already. */
  stop(): Promise<void>;
  /** As `stop`, but workerd gets a moment to close its databases, which frees up to 4 MB of log for each. */
  shutDown(): Promise<void>;
}

/** Settings come from the environment, so that no key is written to a file. */
function configFor(
  settingNames: string[],
  outbound: Outbound,
  { script, watchHangs, v8Flags = [], compatibilityFlags = [] }: RuntimeOptions,
): string {
  const objects = Object.entries({
    ...OBJECTS,
    ...(EXPORTS_EVALUATION.test(script) && { EVALUATIONS: "Evaluation" }),
  });
  const namespaces = objects.map(
    ([, name]) => `(className = "${name}", uniqueKey = "edge-gym-${name}", enableSql = true)`,
  );
  const bindings = [
    ...objects.map(([binding, name]) => `(name = "${binding}", durableObjectNamespace = "${name}")`),
    `(name = "HOST_FILES", service = "host-files")`,
    `(name = "UNLIMITED_CONNECTIONS", text = "1")`,
    ...(watchHangs ? [`(name = "WATCH_HANGS", text = "1")`] : []),
    ...settingNames.map((name) => `(name = "${name}", fromEnvironment = "${name}")`),
  ];
  return `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "gym", worker = (
          modules = [(name = "worker.js", esModule = embed "worker.js")],
          compatibilityDate = "${COMPATIBILITY_DATE}",
          compatibilityFlags = ${JSON.stringify(compatibilityFlags)},
          durableObjectNamespaces = [${namespaces.join(", ")}],
          durableObjectStorage = (localDisk = "state"),
          bindings = [${bindings.join(", ")}])),
        (name = "state", disk = (writable = true)),
        (name = "host-files", disk = (writable = false)),
        ${outbound.services}],
      v8Flags = ${JSON.stringify(v8Flags)},
      sockets = [(name = "http", service = "gym", http = ())]);`;
}

/**
 * No handler runs when this process gets SIGKILL, but its pipes close: a shell that waits on one then
 * ends the child. On Windows a job object does the same already.
 */
function endWithThisProcess(child: ChildProcess): void {
  if (process.platform === "win32" || child.pid === undefined) return;
  const watchdog = spawn("/bin/sh", ["-c", 'read -r _ || kill -9 "$0"', String(child.pid)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.once("exit", () => watchdog.kill("SIGKILL"));
}

/** Runs a Worker on bare workerd, with no development proxy in front. */
export async function startRuntime(options: RuntimeOptions): Promise<Runtime> {
  const { script, stateDir, host = "127.0.0.1", port = 0, settings = {}, lockFd, onLog } = options;
  const address = host.includes(":") ? `[${host}]` : host;
  const endpoints = readEndpoints(settings.ENDPOINTS);
  const outbound = outboundTo(endpoints, COMPATIBILITY_DATE);
  const folder = await mkdtemp(join(tmpdir(), "edge-gym-"));
  const config = join(folder, "config.capnp");
  const hostFiles = resolve(stateDir, `edge-gym-${OBJECTS.HOSTS}`);
  await mkdir(hostFiles, { recursive: true });
  removeEmptyFiles(stateDir);
  await writeFile(join(folder, "worker.js"), script);
  await writeFile(
    config,
    configFor(
      SETTINGS.filter((name) => settings[name] !== undefined),
      outbound,
      options,
    ),
  );

  const binary: string = createRequire(import.meta.url)("workerd").default;
  const flags = [
    `--socket-addr=http=${address}:${port}`,
    `--directory-path=state=${resolve(stateDir)}`,
    `--directory-path=host-files=${hostFiles}`,
  ];
  const child = spawn(binary, ["serve", config, `--control-fd=${CONTROL_FD}`, ...flags], {
    // Without KJ_CLEAN_SHUTDOWN, workerd exits with its databases open.
    env: { ...settings, ...outbound.variables, ...(options.cleanShutdown && { KJ_CLEAN_SHUTDOWN: "1" }) },
    stdio: ["ignore", "pipe", "pipe", "pipe", lockFd ?? "ignore"],
  });
  endWithThisProcess(child);
  const ended = once(child, "close") as Runtime["ended"];
  let startLog: string[] | undefined = [];
  let lastRun: { env: string } | undefined;
  for (const output of [child.stdout, child.stderr]) {
    createInterface(output as Readable).on("line", (line) => {
      if (line.startsWith(RUNNING_MARK)) {
        lastRun = { env: line.slice(RUNNING_MARK.length) };
        return;
      }
      // The Worker's own lines are clean, but workerd names an address that it could not reach.
      const shown = line.startsWith('{"level":') ? line : redactMessage(line, endpoints.values());
      startLog?.push(shown);
      onLog?.(shown);
    });
  }
  const listening = once(createInterface(child.stdio[CONTROL_FD] as Readable), "line");
  const [event] = await Promise.race([listening, ended]).finally(() => rm(folder, { recursive: true }));
  if (typeof event !== "string") throw new Error(`The server did not start:\n${startLog.join("\n")}`);
  startLog = undefined;
  const running = new AbortController();
  child.once("exit", () => running.abort());
  void keepRemovingEmptyFiles(stateDir, child.pid as number, running.signal);

  const bound: number = JSON.parse(event).port;
  return {
    url: `http://${address}:${bound}`,
    port: bound,
    process: child,
    ended,
    running: () => lastRun,
    async shutDown(): Promise<void> {
      child.kill("SIGTERM");
      const timer = setTimeout(() => child.kill("SIGKILL"), CLOSE_WAIT_MS);
      await ended;
      clearTimeout(timer);
    },
    async stop(): Promise<void> {
      child.kill("SIGKILL");
      await ended;
    },
  };
}
