import { createWriteStream } from "node:fs";
import { lstat, rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import {
  type ArchivedEpisode,
  type EpisodeFilter,
  type GymClient,
  GymClientError,
} from "../../client/index.ts";
import { EPISODE_STATUSES } from "../../core/wire.ts";
import { chatLine } from "../chat-format.ts";
import { addServerFlags, type ServerFlags, withServer } from "../connection.ts";
import { nonNegativeNumber } from "../flags.ts";
import { note, printJson } from "../terminal.ts";

interface ExportFlags extends ServerFlags {
  format: "trajectory" | "chat";
  out?: string;
  task?: string;
  tag?: string;
  status?: EpisodeFilter["status"];
  minScore?: number;
}

type Format = (episode: ArchivedEpisode) => string | undefined;

function noneIfUnknown(error: unknown): [] {
  if (error instanceof GymClientError && error.code === "not_found") return [];
  throw error;
}

async function chatFormat(client: GymClient, env: string): Promise<Format> {
  // A run outlives its environment's place in the Worker.
  const isServed = (await client.environments()).some(({ id }) => id === env);
  const fields = isServed ? Object.keys((await client.schemas(env)).action.properties ?? {}) : [];
  // An episode that was reset without `chat` stores no tools. A server of release 0.1.0 has none.
  const tools = isServed ? await client.tools(env).catch(noneIfUnknown) : [];
  return (episode) => chatLine(episode, fields, tools);
}

/** A failed export leaves an earlier file as it was. Links and devices are written through, not replaced. */
async function save(lines: AsyncIterable<string>, file: string): Promise<void> {
  const existing = await lstat(file).catch(() => undefined);
  if (existing && !existing.isFile()) return pipeline(lines, createWriteStream(file));
  const partial = `${file}.${process.pid}.partial`;
  try {
    await pipeline(lines, createWriteStream(partial));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}

async function exportRun(client: GymClient, runId: string, flags: ExportFlags): Promise<void> {
  const { format, out, task, tag, minScore } = flags;
  const run = await client.run(runId);
  const lineOf: Format = format === "chat" ? await chatFormat(client, run.env) : JSON.stringify;
  const status = flags.status ?? (format === "chat" ? "finished" : undefined);
  let episodes = 0;
  async function* lines(): AsyncGenerator<string> {
    for await (const episode of client.exportRun(runId, { task_id: task, tag, status })) {
      const line = minScore === undefined || (episode.score ?? -1) >= minScore ? lineOf(episode) : undefined;
      if (line === undefined) continue;
      episodes += 1;
      yield `${line}\n`;
    }
  }
  await (out === undefined ? pipeline(lines, process.stdout, { end: false }) : save(lines(), out));
  if (flags.json && out !== undefined) printJson({ run_id: runId, format, file: out, episodes });
  const pending = run.pending > 0 ? `; ${run.pending} more are unfinished` : "";
  note(`Exported ${episodes} of ${run.finished + run.abandoned + run.failed} ended episodes${pending}`);
}

export function registerExport(program: Command): void {
  const command = program
    .command("export")
    .description("write a run's ended episodes as JSON Lines")
    .argument("<run>", "the run's id, from eval or `list runs`")
    .addOption(
      new Option("--format <name>", "whole records, or messages for a trainer")
        .choices(["trajectory", "chat"])
        .default("trajectory"),
    )
    .option("-o, --out <file>", "write to a file instead of standard output")
    .option("--task <id>", "only this task")
    .option("--tag <tag>", "only episodes with this tag")
    .addOption(
      new Option("--status <status>", "only these (default for chat: finished)").choices(EPISODE_STATUSES),
    )
    .option("--min-score <x>", "only episodes that scored at least this", nonNegativeNumber);
  addServerFlags(command).action((runId: string, flags: ExportFlags) =>
    withServer(flags, (client) => exportRun(client, runId, flags), { storesNothing: true }),
  );
}
