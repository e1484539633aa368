import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { type ClientOptions, GymClient } from "../client/index.ts";
import type { HttpReply } from "../client/transport.ts";
import { type LightRequest, type LightResponse, lightFetch } from "./light-fetch.ts";
import { workerEntry } from "./project.ts";
import { DEFAULT_HOST_POOL, type FolderServer, serverOf } from "./state-folder.ts";
import { note } from "./terminal.ts";

/** A wrong address is told at once; a server that has answered before gets time to restart. */
const FIRST_CONTACT_MS = 3000;
const RESTART_MS = 120_000;
const RETRY_NOTE_GAP_MS = 15_000;

export interface LocalFlags {
  state: string;
  worker?: string;
  json?: boolean;
}

export interface ServerFlags extends LocalFlags {
  url?: string;
  key?: string;
}

export function addLocalFlags(command: Command): Command {
  return command
    .optionsGroup("Server and output:")
    .addOption(new Option("--state <dir>", "where a local server keeps its state").default(".edge-gym"))
    .option("--worker <file>", "the Worker to run (default: ./wrangler.toml's main, else the built-in one)")
    .option("--json", "print JSON");
}

/** `--url`, `--key`, `--state`, `--worker` and `--json`. Add them after a command's own flags. */
export function addServerFlags(command: Command): Command {
  return addLocalFlags(command)
    .addOption(new Option("--url <url>", "a running server, instead of an embedded one").env("EDGE_GYM_URL"))
    .addOption(new Option("--key <key>", "the server's key").env("EDGE_GYM_KEY"));
}

/** A web stream is costly to make, and only downloads ask for one. */
function replyOf(url: URL, { body, ...head }: LightResponse): HttpReply {
  return {
    ...head,
    url: url.href,
    text: () => text(body),
    get body() {
      return Readable.toWeb(Readable.from(body));
    },
  };
}

/** The server of a state folder: this command's own, or that of whichever process came first. */
class LocalServer {
  readonly #stateDir: string;
  readonly #named: string | undefined;
  #found: Promise<FolderServer>;
  #stopped = false;

  constructor(stateDir: string, worker: string | undefined) {
    this.#stateDir = stateDir;
    this.#named = worker;
    this.#found = this.#find();
  }

  get found(): Promise<FolderServer> {
    return this.#found;
  }

  async #find(): Promise<FolderServer> {
    const worker = workerEntry(this.#named);
    const { RETENTION_DAYS, ENDPOINTS } = process.env;
    const server = await serverOf({
      stateDir: this.#stateDir,
      worker,
      embedded: true,
      settings: { HOST_POOL: String(DEFAULT_HOST_POOL), LOG_LEVEL: "error", RETENTION_DAYS, ENDPOINTS },
      onLog: (line) => {
        if (line.startsWith('{"level":"error"')) note(line);
      },
    });
    if (this.#named !== undefined && server.worker !== worker) {
      throw new Error(
        `The server at ${server.url} has ${this.#stateDir} and runs ${server.worker}; stop it, or pick another --state`,
      );
    }
    return server;
  }

  /** An embedded server ends with the command that started it; a command that still needs one takes over. */
  async fetch(url: URL, init: LightRequest): Promise<HttpReply> {
    const found = this.#found;
    const server = await found;
    try {
      return replyOf(url, await lightFetch(new URL(url.pathname + url.search, server.url), init));
    } catch (error) {
      const { runtime } = server;
      const isOursAndAlive = runtime && (runtime.process.exitCode ?? runtime.process.signalCode) === null;
      if (server.embedded && !isOursAndAlive && !this.#stopped && this.#found === found) {
        this.#found = this.#find();
        await this.#found;
      }
      throw error;
    }
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    const server = await this.#found.catch(() => undefined);
    await server?.runtime?.shutDown();
  }
}

async function connect(options: ClientOptions): Promise<GymClient> {
  await new GymClient({ ...options, retryForMs: FIRST_CONTACT_MS }).health();
  let notedAt = 0;
  return new GymClient({
    ...options,
    retryForMs: RESTART_MS,
    onRetry: ({ message }, delayMs) => {
      // A hiccup that the first tries mend is not worth a line.
      if (delayMs < 1000 || Date.now() - notedAt < RETRY_NOTE_GAP_MS) return;
      notedAt = Date.now();
      note(`${message}; trying again`);
    },
  });
}

/**
 * Runs `work` against the server that the flags name, and stops an embedded one afterwards.
 * A command that `storesNothing` makes no state folder.
 */
export async function withServer<T>(
  flags: ServerFlags,
  work: (client: GymClient, server: { isEmbedded: boolean }) => Promise<T>,
  { storesNothing = false } = {},
): Promise<T> {
  const { url, key, worker } = flags;
  if (url) {
    if (worker)
      throw new Error("--worker is for an embedded server, but --url or EDGE_GYM_URL names another");
    return work(await connect({ url, key }), { isEmbedded: false });
  }
  const isScratch = storesNothing && !existsSync(flags.state);
  const stateDir = isScratch ? await mkdtemp(join(tmpdir(), "edge-gym-")) : resolve(flags.state);
  const server = new LocalServer(stateDir, worker);
  try {
    const found = await server.found;
    if (!found.runtime) note(`Using the server at ${found.url}, which has ${stateDir} open`);
    return await work(
      await connect({
        url: found.url,
        key,
        fetch: (to, init) => server.fetch(to as URL, init as LightRequest),
      }),
      { isEmbedded: found.embedded },
    );
  } finally {
    await server.stop();
    if (isScratch) await rm(stateDir, { recursive: true, force: true });
  }
}
