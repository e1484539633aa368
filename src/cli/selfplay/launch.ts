import { constants } from "node:os";
import type { GymClient } from "../../client/index.ts";
import type { SelfPlayFlags } from "../commands/selfplay.ts";
import { withServer } from "../connection.ts";
import type { ModelFlags } from "../model.ts";
import { note, print, printJson } from "../terminal.ts";
import { CheckpointSchema, type Endpoints } from "./endpoints.ts";
import { RunFolder } from "./folder.ts";
import { playRounds } from "./loop.ts";
import { describeSummary } from "./report.ts";
import type { Run } from "./round.ts";
import { type Role, type Settings, stageOf } from "./stage.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const NO_MODEL = "script";

function modelFlagsOf(role: Role, flags: SelfPlayFlags): ModelFlags {
  const model = flags[`${role}Model`] ?? flags.model;
  const baseUrl = flags[`${role}BaseUrl`] ?? flags.baseUrl;
  if (!model) throw new Error(`Name the ${role} with --${role}-model or --model, or pass --dry-run`);
  if (!baseUrl || !CheckpointSchema.shape.base_url.safeParse(baseUrl).success) {
    throw new Error(
      `The ${role} needs --${role}-base-url or --base-url: a URL such as http://localhost:8000/v1`,
    );
  }
  const { extraBody, retries, timeout } = flags;
  const apiKey = flags[`${role}ApiKey`] ?? flags.apiKey;
  return { model, baseUrl, apiKey, maxTokens: flags[`${role}MaxTokens`], extraBody, retries, timeout };
}

function endpointsOf(flags: SelfPlayFlags): Endpoints {
  const [generator, answerer] = [modelFlagsOf("generator", flags), modelFlagsOf("answerer", flags)];
  if (flags.sharedModel && (generator.model !== answerer.model || generator.baseUrl !== answerer.baseUrl)) {
    throw new Error("--shared-model needs one model at one endpoint in both roles");
  }
  return { roles: { generator, answerer }, concurrency: flags.concurrency };
}

function settingsOf(flags: SelfPlayFlags, endpoints: Endpoints | undefined): Settings {
  const { mode, rules, seed, prompts, attempts, tasks, reset = {} } = flags;
  return {
    dry_run: !endpoints,
    mode,
    rules,
    seed,
    prompts,
    attempts,
    tasks,
    base_tasks: flags.baseTasks,
    pretrain_answerer: flags.pretrainAnswerer ?? false,
    shared_model: flags.sharedModel ?? false,
    generator_model: endpoints?.roles.generator.model ?? NO_MODEL,
    answerer_model: endpoints?.roles.answerer.model ?? NO_MODEL,
    reset,
  };
}

async function playAndReport(run: Run, flags: SelfPlayFlags, client?: GymClient): Promise<void> {
  const { summary, bank } = await playRounds(run, { rounds: flags.rounds, questions: flags.evalTasks });
  if (flags.json) printJson(summary);
  else print(describeSummary(summary));
  if (client && flags.bank !== undefined) {
    const { name, version, count } = await client.uploadBank("osint", flags.bank, bank);
    note(`Uploaded ${count} tasks to osint as the bank ${name}@${version}`);
  }
  const evaluation = summary.post_training_evaluation;
  if (run.endpoints && evaluation?.status !== "completed") {
    throw new Error(`The rounds are finished, but not the evaluation. ${evaluation?.reason}`);
  }
}

export async function launch(flags: SelfPlayFlags): Promise<void> {
  const endpoints = flags.dryRun ? undefined : endpointsOf(flags);
  const stage = stageOf(settingsOf(flags, endpoints));
  const run = { stage, endpoints, folder: await RunFolder.open(flags.out) };
  for (const signal of STOP_SIGNALS) {
    process.once(signal, () => {
      note("\nInterrupted. The same command goes on after the last finished round");
      process.exit(128 + constants.signals[signal]);
    });
  }
  const command = endpoints && flags.trainCommand;
  if (!command && flags.bank === undefined) return playAndReport(run, flags);
  await withServer(
    flags,
    (client) => {
      const gym = { url: client.url, key: flags.key };
      const trainer = endpoints && command ? { command, endpoints, gym } : undefined;
      return playAndReport({ ...run, trainer }, flags, client);
    },
    { storesNothing: flags.bank === undefined },
  );
}
