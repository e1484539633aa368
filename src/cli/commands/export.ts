import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import {
  type ArchivedEpisode,
  type EpisodeFilter,
  type GymClient,
  GymClientError,
  type RunSummary,
} from "../../client/index.ts";
import { EPISODE_ORDERS, EPISODE_STATUSES } from "../../core/wire/runs.ts";
import { chatLine } from "../chat-format.ts";
import { addServerFlags, type ServerFlags, withServer } from "../connection.ts";
import { nonNegativeNumber, wholeNumber } from "../flags.ts";
import { save } from "../save.ts";
import { note, printJson } from "../terminal.ts";

interface ExportFlags extends ServerFlags {
  format: "trajectory" | "chat";
  out?: string;
  task?: string;
  tag?: string;
  status?: EpisodeFilter["status"] | "pending";
  level?: number;
  passed?: string;
  unreadable?: string;
  cutOff?: string;
  unfollowed?: string;
  minScore?: number;
  maxScore?: number;
  order?: EpisodeFilter["order"];
}

type Format = (episode: ArchivedEpisode) => string | undefined;

function noneIfUnknown(error: unknown): [] {
  if (error instanceof GymClientError && error.code === "not_found") return [];
  throw error;
}

async function chatFormat(client: GymClient, { env, system }: RunSummary): Promise<Format> {
  // A run outlives its environment's place in the Worker.
  const isServed = (await client.environments()).some(({ id }) => id === env);
  const fields = isServed ? Object.keys((await client.schemas(env)).action.properties ?? {}) : [];
  // An episode that was reset without `chat` stores no tools. A server of release 0.1.0 has none.
  const tools = isServed ? await client.tools(env).catch(noneIfUnknown) : [];
  return (episode) => chatLine(episode, fields, tools, system);
}

function filterOf(flags: ExportFlags): EpisodeFilter {
  const { task, tag, level, order, format } = flags;
  const isTrue = (choice?: string): boolean | undefined =>
    choice === undefined ? undefined : choice === "true";
  return {
    task_id: task,
    tag,
    level,
    order,
    // A pending episode has only the fields that say which it is, and gives no chat row.
    status: (flags.status as EpisodeFilter["status"]) ?? (format === "chat" ? "finished" : undefined),
    passed: isTrue(flags.passed),
    unreadable: isTrue(flags.unreadable),
    cut_off: isTrue(flags.cutOff),
    unfollowed: isTrue(flags.unfollowed),
    min_score: flags.minScore,
    max_score: flags.maxScore,
  };
}

/** A flag that means true when it stands alone. */
function yesOrNo(name: string, description: string): Option {
  return new Option(`${name} [yes]`, description).choices(["true", "false"]).preset("true");
}

async function exportRun(client: GymClient, runId: string, flags: ExportFlags): Promise<void> {
  const { format, out, minScore } = flags;
  const run = await client.run(runId);
  const lineOf: Format = format === "chat" ? await chatFormat(client, run) : JSON.stringify;
  let episodes = 0;
  async function* lines(): AsyncGenerator<string> {
    for await (const episode of client.exportRun(runId, filterOf(flags))) {
      // A server of release 0.1.0 ignores `min_score`.
      const line = minScore === undefined || (episode.score ?? -1) >= minScore ? lineOf(episode) : undefined;
      if (line === undefined) continue;
      episodes += 1;
      yield `${line}\n`;
    }
  }
  await (out === undefined ? pipeline(lines, process.stdout, { end: false }) : save(lines(), out));
  if (flags.json && out !== undefined) printJson({ run_id: runId, format, file: out, episodes });
  const pending = run.pending > 0 ? `; ${run.pending} more are unfinished` : "";
  if (flags.status === "pending") return note(`Exported ${episodes} of ${run.pending} unfinished episodes`);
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
      new Option("--status <status>", "only these (default for chat: finished)").choices([
        ...EPISODE_STATUSES,
        "pending",
      ]),
    )
    .option("--min-score <x>", "only episodes that scored at least this", nonNegativeNumber)
    .option("--max-score <x>", "only episodes that scored at most this", nonNegativeNumber)
    .option("--level <n>", "only this level", wholeNumber(1))
    .addOption(yesOrNo("--passed", "only episodes that passed, or with false that did not"))
    .addOption(yesOrNo("--unreadable", "only episodes with a reply that held no action"))
    .addOption(yesOrNo("--cut-off", "only episodes with a reply that met the token limit"))
    .addOption(yesOrNo("--unfollowed", "only episodes that a regrade could not follow"))
    .addOption(new Option("--order <order>", "by number or by score (default: asc)").choices(EPISODE_ORDERS));
  addServerFlags(command).action((runId: string, flags: ExportFlags) =>
    withServer(flags, (client) => exportRun(client, runId, flags), { storesNothing: true }),
  );
}
