import { type Command, Option } from "commander";
import { RULES, type Rules } from "../../core/environment.ts";
import type { JsonObject } from "../../core/json.ts";
import { addServerFlags, type ServerFlags } from "../connection.ts";
import { jsonObject, wholeNumber } from "../flags.ts";
import type { ModelFlags } from "../model.ts";
import type { Role, Settings } from "../selfplay/stage.ts";

const MAX_TOKENS: Record<Role, number> = { generator: 1024, answerer: 128 };
/** Each prompt's row lists every question to avoid, so a round's data set grows with the square of this. */
const MOST_TASKS = 256;
const DAY_SECONDS = 86_400;

export interface SelfPlayFlags
  extends ServerFlags,
    ModelFlags,
    Partial<Record<`${Role}${"Model" | "BaseUrl" | "ApiKey"}`, string>>,
    Record<`${Role}MaxTokens`, number> {
  out: string;
  rounds: number;
  dryRun?: boolean;
  trainCommand?: string;
  bank?: string;
  mode: Settings["mode"];
  rules: Rules;
  seed: number;
  prompts: number;
  attempts: number;
  tasks: number;
  baseTasks: number;
  evalTasks: number;
  reset?: JsonObject;
  pretrainAnswerer?: boolean;
  sharedModel?: boolean;
  concurrency: number;
}

export function registerSelfPlay(program: Command): void {
  const command = program
    .command("selfplay")
    .description("let one model write OSINT tasks and another learn them; the same command resumes")
    .requiredOption("--out <dir>", "the folder for the run's artifacts")
    .option("--rounds <n>", "rounds in all, finished ones included", wholeNumber(1), 3)
    .option("--dry-run", "use scripted completions: no model and no training")
    .option("--train-command <line>", "a shell command that trains a role, as its SELFPLAY_ variables say")
    .option("--pretrain-answerer", "begin each round by training the answerer on the previous tasks")
    .option("--shared-model", "one model plays both roles, and each phase trains it further")
    .option("--bank <name>", "upload the accepted tasks as this bank of osint")
    .optionsGroup("Tasks:")
    .addOption(
      new Option("--mode <name>", "a task's canonical graph is its completion's, or fixed by its prompt")
        .choices(["generate", "fixed"])
        .default("generate"),
    )
    .addOption(new Option("--rules <name>", "the rule set").choices(RULES).default("strict"))
    .option("--seed <n>", "decides the world and every draw", wholeNumber(0), 7)
    .option("--prompts <n>", "generator prompts a round", wholeNumber(1, MOST_TASKS), 24)
    .option("--attempts <n>", "tries for a valid reply to each prompt", wholeNumber(1, 3), 3)
    .option("--tasks <n>", "the most tasks accepted a round", wholeNumber(1, MOST_TASKS), 24)
    .option("--base-tasks <n>", "ordinary osint tasks a round", wholeNumber(0, MOST_TASKS), 16)
    .option("--eval-tasks <n>", "questions in the final evaluation", wholeNumber(1, MOST_TASKS), 24)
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
    .option("--concurrency <n>", "requests at once", wholeNumber(1, MOST_TASKS), 8)
    .option("--retries <n>", "further tries after a failed request (default: 4)", wholeNumber(0))
    .option("--timeout <seconds>", "the wait for one reply (default: 600)", wholeNumber(1, DAY_SECONDS));
  // Loads the OSINT environments, which no other command should wait for.
  addServerFlags(command).action(async (flags: SelfPlayFlags) =>
    (await import("../selfplay/launch.ts")).launch(flags),
  );
}
