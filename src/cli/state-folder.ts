import { closeSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { jsonObjectIn } from "../core/json.ts";
import { lockFile } from "../node/file-lock.ts";
import { scriptOf } from "./bundle.ts";
import { type Runtime, type RuntimeOptions, startRuntime } from "./runtime.ts";

export const DEFAULT_HOST_POOL = 1;

const LOCK_FILE = "server.lock";
const NOTICE_FILE = "server.json";
const POLL_MS = 50;
const START_WAIT_MS = 60_000;
/** A server on every interface is reached through the loopback one. */
const LOOPBACK_OF: Record<string, string> = { "0.0.0.0": "127.0.0.1", "[::]": "[::1]" };

/** What the server that holds a folder leaves there for other commands. */
const Notice = z.object({ url: z.string(), pid: z.int(), worker: z.string(), embedded: z.boolean() });
export type Notice = z.infer<typeof Notice>;

export interface FolderOptions extends Omit<RuntimeOptions, "script" | "lockFd"> {
  /** The Worker's entry file. */
  worker: string;
  embedded: boolean;
}

export interface OwnServer extends Notice {
  runtime: Runtime;
  /** Once workerd has ended, starts the same code on the same port. Not for an embedded server. */
  restart(): Promise<OwnServer>;
}

/** With no `runtime`, the server is another process's. */
export type FolderServer = OwnServer | (Notice & { runtime?: undefined });

async function start(options: FolderOptions, lockFd: number, bundled?: string): Promise<OwnServer> {
  const { stateDir, worker, embedded } = options;
  const noticeFile = join(stateDir, NOTICE_FILE);
  await rm(noticeFile, { force: true });
  const script = bundled ?? (await scriptOf(worker));
  const runtime = await startRuntime({ ...options, script, lockFd, cleanShutdown: embedded });
  const url = new URL(runtime.url);
  url.hostname = LOOPBACK_OF[url.hostname] ?? url.hostname;
  const notice: Notice = { url: url.origin, pid: runtime.process.pid as number, worker, embedded };
  await writeFile(noticeFile, JSON.stringify(notice));
  return { ...notice, runtime, restart: () => start({ ...options, port: runtime.port }, lockFd, script) };
}

async function readNotice(stateDir: string): Promise<Notice | undefined> {
  const text = await readFile(join(stateDir, NOTICE_FILE), "utf8").catch(() => "");
  return Notice.safeParse(jsonObjectIn(text)).data;
}

/** Starts a server on a state folder, or finds the one that has it: two would corrupt each other's episodes. */
export async function serverOf(options: FolderOptions): Promise<FolderServer> {
  const { stateDir } = options;
  const isNew = (await mkdir(stateDir, { recursive: true })) !== undefined;
  if (isNew) await writeFile(join(stateDir, ".gitignore"), "*\n");
  for (const deadline = Date.now() + START_WAIT_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const lockFd = lockFile(join(stateDir, LOCK_FILE));
    // workerd inherits the lock. `serve` keeps it too, so that nobody takes the folder during a restart.
    if (lockFd !== undefined)
      return start(options, lockFd).finally(() => options.embedded && closeSync(lockFd));
    const notice = await readNotice(stateDir);
    if (notice) return notice;
  }
  throw new Error(`Another process holds ${stateDir} but serves nothing; end it, or pick another --state`);
}
