import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { addLocalFlags, type LocalFlags } from "../connection.ts";
import { wholeNumber } from "../flags.ts";
import { DEFAULT_HANG_SECONDS } from "../hangs.ts";
import { workerEntry } from "../project.ts";
import { type RuntimeOptions, SETTINGS } from "../runtime.ts";
import { DEFAULT_HOST_POOL, serverOf } from "../state-folder.ts";
import { supervise } from "../supervisor.ts";
import { messageOf, note, print, printJson } from "../terminal.ts";

const DEFAULT_PORT = 8787;
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1)$/;

interface ServeFlags extends LocalFlags {
  port: number;
  host: string;
  hostPool: number;
  hangTimeout: number;
  verbose?: boolean;
}

function settingsOf({ host, hostPool, verbose }: ServeFlags): RuntimeOptions["settings"] {
  const { ADMIN_KEYS = "", AGENT_KEYS = "", LOG_LEVEL = "error" } = process.env;
  // A keyless server trusts the Host header, which anyone who can reach the port can write.
  if (!LOOPBACK.test(host) && !/[^\s,]/.test(ADMIN_KEYS + AGENT_KEYS)) {
    throw new Error(`Other machines could reach ${host}, so it needs keys: set ADMIN_KEYS or AGENT_KEYS`);
  }
  return {
    ...Object.fromEntries(SETTINGS.map((name) => [name, process.env[name]])),
    HOST_POOL: String(hostPool),
    LOG_LEVEL: verbose ? "info" : LOG_LEVEL,
  };
}

async function serve(flags: ServeFlags): Promise<void> {
  const { host, port } = flags;
  const stateDir = resolve(flags.state);
  let isUp = false;
  const server = await serverOf({
    stateDir,
    host,
    port,
    worker: workerEntry(flags.worker),
    settings: settingsOf(flags),
    embedded: false,
    watchHangs: true,
    onLog: (line) => isUp && note(line),
  }).catch((error: unknown) => {
    if (!messageOf(error).includes("Address already in use")) throw error;
    throw new Error(`Port ${port} of ${host} is in use; pick another with --port`);
  });
  const { url, pid, worker, runtime } = server;
  if (!runtime) {
    throw new Error(
      `The server at ${url} (process ${pid}) has ${stateDir} open; stop it, or pick another --state`,
    );
  }
  isUp = true;
  const supervised = supervise(server, flags.hangTimeout);
  if (flags.json) printJson({ url, port: runtime.port, state: stateDir, worker, pid });
  else print(`Edge Gym is at ${runtime.url}\nRoutes: ${url}/docs\nState:  ${stateDir}`);
  await supervised;
}

export function registerServe(program: Command): void {
  const command = program
    .command("serve")
    .description(
      "run the server on this machine; keys come from ADMIN_KEYS and AGENT_KEYS, and outside services from ENDPOINTS",
    )
    .option("--port <n>", "the port; 0 takes a free one", wholeNumber(0, 65_535), DEFAULT_PORT)
    .option("--host <address>", "the address; any but loopback needs keys", "127.0.0.1")
    .addOption(
      new Option("--host-pool <n>", "objects that share the episodes; 0 gives each its own")
        .argParser(wholeNumber(0))
        .default(DEFAULT_HOST_POOL)
        .env("HOST_POOL"),
    )
    .option(
      "--hang-timeout <seconds>",
      "start workerd again if one call runs this long",
      wholeNumber(1),
      DEFAULT_HANG_SECONDS,
    )
    .option("--verbose", "log each reset and run, not only errors");
  addLocalFlags(command).action(serve);
}
