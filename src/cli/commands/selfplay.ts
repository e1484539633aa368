import { constants } from "node:os";
import { type Command, Option } from "commander";
import type { GymClient } from "../../client/index.ts";
import { RULES } from "../../core/environment.ts";
import type { JsonObject } from "../../core/json.ts";
import { CheckpointSchema, MAX_TOKENS, MOST_TASKS, type Role, RunOptions } from "../../selfplay/options.ts";
import { addServerFlags, type ServerFlags, withServer } from "../connection.ts";
import { jsonObject, wholeNumber } from "../flags.ts";
import { Progress } from "../progress.ts";
import { describeSummary } from "../selfplay-report.ts";
import { note, print, printJson } from "../terminal.ts";

const DAY_SECONDS = 86_400;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

type Player = NonNullable<RunOptions["players"]>[Role];

/** The options whose flag has the same name. */
type SameNamed =
  "out" | "rounds" | "mode" | "rules" | "seed" | "prompts" | "attempts" | "tasks" | "concurrency" | "retries";

/** Such as `--generator-model` and `--answerer-max-tokens`. */
type RoleFlags = Partial<Record<`${Role}${"Model" | "BaseUrl" | "ApiKey"}`, string>> &
  Record<`${Role}MaxTokens`, number>;

interface SelfPlayFlags extends ServerFlags, RoleFlags, Pick<RunOptions, SameNamed> {
  model?: string;
  baseUrl?: string;
  apiKey?: string;
  trainCommand?: string;
  bank?: string;
  dryRun?: boolean;
  pretrainAnswerer?: boolean;
  sharedModel?: boolean;
  reset?: JsonObject;
  extraBody?: JsonObject;
  baseTasks: number;
  evalTasks: number;
  timeout: number;
}

function playerOf(role: Role, flags: SelfPlayFlags): Player {
  const model = flags[`${role}Model`] ?? flags.model;
  const base_url = flags[`${role}BaseUrl`] ?? flags.baseUrl;
  if (!model) throw new Error(`Name the ${role} with --${role}-model or --model, or pass --dry-run`);
  if (!base_url || !CheckpointSchema.shape.base_url.safeParse(base_url).success) {
    throw new Error(
      `The ${role} needs --${role}-base-url or --base-url: a URL such as http://localhost:8000/v1`,
    );
  }
  return {
    model,
    base_url,
    api_key: flags[`${role}ApiKey`] ?? flags.apiKey,
    max_tokens: flags[`${role}MaxTokens`],
  };
}

async function launch(flags: SelfPlayFlags): Promise<void> {
  const { out, rounds, mode, rules, seed, prompts, attempts, tasks, reset, concurrency, retries } = flags;
  const players = flags.dryRun
    ? undefined
    : { generator: playerOf("generator", flags), answerer: playerOf("answerer", flags) };
  const options = {
    ...{ out, rounds, mode, rules, seed, prompts, attempts, tasks, reset, concurrency, retries, players },
    base_tasks: flags.baseTasks,
    eval_tasks: flags.evalTasks,
    pretrain_answerer: flags.pretrainAnswerer,
    shared_model: flags.sharedModel,
    extra_body: flags.extraBody,
    timeout_s: flags.timeout,
    train_command: flags.trainCommand,
  };
  // Loads the OSINT environments, which no other command should wait for.
  const { selfPlay } = await import("../../selfplay/loop.ts");

  async function play(client?: GymClient): Promise<void> {
    const { summary, bank } = await selfPlay(
      { ...options, gym: client && { url: client.url, key: flags.key } },
      { log: note, progress: (label, total) => new Progress(label, total) },
    );
    if (flags.json) printJson(summary);
    else print(describeSummary(summary));
    if (client && flags.bank !== undefined) {
      const { name, version, count } = await client.uploadBank("osint", flags.bank, bank);
      note(`Uploaded ${count} tasks to osint as the bank ${name}@${version}`);
    }
    const evaluation = summary.post_training_evaluation;
    if (players && evaluation?.status !== "completed")
      throw new Error(`The rounds are finished, but not the evaluation. ${evaluation?.reason}`);
  }

  for (const signal of STOP_SIGNALS) {
    process.once(signal, () => {
      note("\nInterrupted. The same command goes on after the last finished round");
      process.exit(128 + constants.signals[signal]);
    });
  }
  if (flags.bank === undefined && !(players && flags.trainCommand)) return play();
  await withServer(flags, play, { storesNothing: flags.bank === undefined });
}

export function registerSelfPlay(program: Command): void {
  const defaults = RunOptions.parse({ out: "" });
  const command = program
    .command("selfplay")
    .description("let one model write OSINT tasks and another learn them; the same command resumes")
    .requiredOption("--out <dir>", "the folder for the run's artifacts")
    .option("--rounds <n>", "rounds in all, finished ones included", wholeNumber(1), defaults.rounds)
    .option("--dry-run", "use scripted completions: no model and no training")
    .option("--train-command <line>", "a shell command that trains a role, as its SELFPLAY_ variables say")
    .option("--pretrain-answerer", "begin each round by training the answerer on the previous tasks")
    .option("--shared-model", "one model plays both roles, and each phase trains it further")
    .option("--bank <name>", "upload the accepted tasks as this bank of osint")
    .optionsGroup("Tasks:")
    .addOption(
      new Option("--mode <name>", "a task's canonical graph is its completion's, or fixed by its prompt")
        .choices(["generate", "fixed"])
        .default(defaults.mode),
    )
    .addOption(new Option("--rules <name>", "the rule set").choices(RULES).default(defaults.rules))
    .option("--seed <n>", "decides the world and every draw", wholeNumber(0), defaults.seed)
    .option("--prompts <n>", "generator prompts a round", wholeNumber(1, MOST_TASKS), defaults.prompts)
    .option("--attempts <n>", "tries for a valid reply to each prompt", wholeNumber(1, 3), defaults.attempts)
    .option("--tasks <n>", "the most tasks accepted a round", wholeNumber(1, MOST_TASKS), defaults.tasks)
    .option(
      "--base-tasks <n>",
      "ordinary osint tasks a round",
      wholeNumber(0, MOST_TASKS),
      defaults.base_tasks,
    )
    .option(
      "--eval-tasks <n>",
      "questions in the final evaluation",
      wholeNumber(1, MOST_TASKS),
      defaults.eval_tasks,
    )
    .option("--reset <json>", "options of osint-proposer: the world's size, weights and limits", jsonObject)
    .optionsGroup("Models:")
    .option("--model <name>", "the model that both roles start from")
    .addOption(
      new Option("--base-url <url>", "an OpenAI-compatible endpoint for both").env("OPENAI_BASE_URL"),
    )
    .addOption(new Option("--api-key <key>", "its key").env("OPENAI_API_KEY"));
  for (const [role, maxTokens] of Object.entries(MAX_TOKENS)) {
    command
      .option(`--${role}-model <name>`, `--model, for the ${role}`)
      .option(`--${role}-base-url <url>`, `--base-url, for the ${role}`)
      .addOption(
        new Option(`--${role}-api-key <key>`, `--api-key, for the ${role}`).env(
          `${role.toUpperCase()}_API_KEY`,
        ),
      )
      .option(`--${role}-max-tokens <n>`, "the most tokens in its reply", wholeNumber(1), maxTokens);
  }
  command
    .option("--extra-body <json>", "other fields for each request", jsonObject)
    .option("--concurrency <n>", "requests at once", wholeNumber(1, MOST_TASKS), defaults.concurrency)
    .option("--retries <n>", "further tries after a failed request", wholeNumber(0), defaults.retries)
    .option("--timeout <seconds>", "the wait for one reply", wholeNumber(1, DAY_SECONDS), defaults.timeout_s);
  addServerFlags(command).action(launch);
}
