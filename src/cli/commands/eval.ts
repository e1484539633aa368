import { type Command, Option } from "commander";
import type { Evaluation, EvaluationRequest, GymClient, RunSummary, SuiteEntry } from "../../client/index.ts";
import { reportedUsage, sumUsage } from "../../core/usage.ts";
import { addServerFlags, type ServerFlags, withServer } from "../connection.ts";
import { warnOfChangedCode } from "../eval/changed-code.ts";
import { checkComplete, printEvaluation, watch } from "../eval/hosted.ts";
import { checkAllEnded, checkFewFailed, endedIn, noteUsageAndErrors, playLocally } from "../eval/local.ts";
import { joinRun, planRuns } from "../eval/plan.ts";
import { describeRun } from "../eval/report.ts";
import { entryWithFlags, requestOf, type SuiteFlags, withoutUndefined } from "../eval/suite.ts";
import { addResetFlags, nonNegativeNumber, wholeNumber } from "../flags.ts";
import { addModelFlags } from "../model.ts";
import { playerOf } from "../player.ts";
import { workerEntry } from "../project.ts";
import { note, print, printJson } from "../terminal.ts";

const DEFAULT_CONCURRENCY = 8;
const MAX_CONCURRENCY = 1024;
const MAX_SAMPLES = 32;
const INTERRUPTED = 130;
const ITEM_SETTINGS = [
  "episodes",
  "task",
  "sealed",
  "seed",
  "split",
  "rules",
  "level",
  "bank",
  "reset",
  "suite",
];
const RUN_SETTINGS = [...ITEM_SETTINGS, "name", "fresh", "epochs", "like"];
const PLAYER_SETTINGS = [
  "policy",
  "model",
  "tools",
  "samples",
  "system",
  "temperature",
  "maxTokens",
  "extraBody",
];
const LOCAL_FLAGS = {
  baseUrl: "--base-url",
  apiKey: "--api-key",
  retries: "--retries",
  timeout: "--timeout",
};

interface EvalFlags extends ServerFlags, SuiteFlags {
  retries: number;
  run?: string;
  fresh?: boolean;
  hosted?: boolean;
  detach?: boolean;
  attach?: string;
  resume?: string;
  cancel?: string;
}

function addTasks(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((task) => task.trim())];
}

function onInterrupt(message: string): void {
  process.once("SIGINT", () => {
    note(`\nInterrupted. ${message}`);
    process.exit(INTERRUPTED);
  });
}

function suiteWithFlags(client: GymClient, suite: SuiteEntry[], flags: EvalFlags): Promise<SuiteEntry[]> {
  return Promise.all(suite.map((entry) => entryWithFlags(client, entry, flags)));
}

function announce(run: RunSummary): void {
  const { run_id, pending, episodes } = run;
  const ended = endedIn(run);
  note(pending + ended > 0 ? `Resuming ${run_id}: ${ended} of ${episodes} have ended` : `Starting ${run_id}`);
}

async function evaluateLocally(
  request: EvaluationRequest,
  isSuite: boolean,
  flags: EvalFlags,
): Promise<void> {
  const { suite, budget, like, concurrency } = request;
  if (budget) throw new Error("A budget is kept by the server, so it needs --hosted");
  if (like && (isSuite || !like.startsWith("run_")))
    throw new Error("Give --like a run and one environment, or an evaluation and --hosted");
  if (!suite?.[0]) throw new Error("Name an environment, or a TOML file with [[suite]] entries");
  const { env } = suite[0];
  const player = playerOf(request, { ...flags, retries: 0 });
  if (!player) throw new Error("Say who plays: --policy NAME, or --model NAME --base-url URL");
  await withServer(flags, async (client) => {
    const options = { ...request, fresh: flags.fresh, baseUrl: player.baseUrl };
    const runs = flags.run
      ? [await joinRun(client, env, player, flags.run)]
      : await planRuns(client, await suiteWithFlags(client, suite, flags), player, options);
    for (const run of runs) announce(run);
    const resumed = runs.find((run) => endedIn(run) > 0);
    if (resumed && !flags.url) await warnOfChangedCode(workerEntry(flags.worker), resumed);
    onInterrupt("Every step so far is kept, and the same command goes on from there");
    const { summaries, state } = await playLocally(client, player, runs, {
      concurrency: concurrency ?? DEFAULT_CONCURRENCY,
      retries: flags.retries,
      isOwn: !flags.run,
      tellsNothing: !flags.run && !like,
    });
    const usage = reportedUsage(sumUsage(summaries.map((summary) => summary.usage)));
    if (flags.json) printJson(isSuite ? { runs: summaries, usage } : summaries[0]);
    else print(summaries.map(describeRun).join("\n\n"));
    noteUsageAndErrors(player, state);
    checkAllEnded(summaries);
    checkFewFailed(summaries);
  });
}

async function startHosted(
  client: GymClient,
  request: EvaluationRequest,
  flags: EvalFlags,
): Promise<Evaluation> {
  const { attach, resume, concurrency, budgetTokens: tokens, budgetUsd: usd } = flags;
  if (attach !== undefined) return client.evaluation(attach);
  if (resume !== undefined)
    return client.resumeEvaluation(resume, { budget: withoutUndefined({ tokens, usd }), concurrency });
  const suite = request.suite && (await suiteWithFlags(client, request.suite, flags));
  return client.createEvaluation({ ...request, suite });
}

function evaluateHosted(request: EvaluationRequest, flags: EvalFlags): Promise<void> {
  return withServer(flags, async (client, { isEmbedded }) => {
    if (flags.cancel !== undefined)
      return printEvaluation(await client.cancelEvaluation(flags.cancel), flags.json);
    if (flags.detach && isEmbedded)
      throw new Error("--detach needs a server that stays up: give --url, or start `edge-gym serve` first");
    const started = await startHosted(client, request, flags);
    const id = started.evaluation_id;
    if (flags.detach) {
      note(`Follow it with: edge-gym eval --attach ${id}`);
      return flags.json ? printJson(started) : print(id);
    }
    note(`Following ${id}`);
    const where = isEmbedded ? "It goes on when a server next opens this folder" : "It goes on at the server";
    onInterrupt(`${where}: --attach ${id} follows it, and --cancel stops it`);
    const ended = await watch(client, started);
    printEvaluation(ended, flags.json);
    checkComplete(ended);
  });
}

async function evaluate(target: string | undefined, flags: EvalFlags, command: Command): Promise<void> {
  const existing = flags.attach ?? flags.resume ?? flags.cancel;
  if (existing !== undefined && target !== undefined)
    throw new Error(`The evaluation has its suite already; leave out ${target}`);
  const request = await requestOf(target, flags);
  if (!flags.hosted && !flags.detach && existing === undefined)
    return evaluateLocally(request, request.suite?.[0]?.env !== target, flags);
  for (const [name, flag] of Object.entries(LOCAL_FLAGS)) {
    if (command.getOptionValueSource(name) === "cli")
      throw new Error(`A hosted evaluation reaches its model by the server's ENDPOINTS; leave out ${flag}`);
  }
  return evaluateHosted(request, flags);
}

function addHostedFlags(command: Command): Command {
  const local = ["run", "fresh"];
  const ofExisting = (flags: string, help: string, ...others: string[]): Option =>
    new Option(flags, help).conflicts([...RUN_SETTINGS, ...PLAYER_SETTINGS, ...local, ...others]);
  const changes = ["budgetTokens", "budgetUsd", "concurrency", "detach"];
  return command
    .optionsGroup("Hosted:")
    .addOption(
      new Option("--hosted", "let the server play; --model is then a name in its ENDPOINTS").conflicts(local),
    )
    .addOption(new Option("--detach", "the same, but print the evaluation's id and leave").conflicts(local))
    .option("--budget-tokens <n>", "pause once this many tokens are used", wholeNumber(1))
    .option("--budget-usd <dollars>", "pause once this much is spent", nonNegativeNumber)
    .addOption(
      ofExisting("--attach <id>", "follow an evaluation, and print its result", "resume", ...changes),
    )
    .addOption(ofExisting("--resume <id>", "go on with a paused evaluation, perhaps with a new budget"))
    .addOption(ofExisting("--cancel <id>", "stop an evaluation for good", "attach", "resume", ...changes));
}

export function registerEval(program: Command): void {
  const command = program
    .command("eval")
    .description("score a policy or a model; the same command resumes an unfinished evaluation")
    .argument("[env]", "the environment, or a suite's .toml file")
    .option("--suite <file>", "a suite in a TOML file of any name")
    .option("--policy <name>", "a built-in policy, such as heuristic, random or oracle")
    .option("--tools", "play by tool calls instead of text")
    .option(
      "--episodes <n>",
      "how many items (default: the task's own count, the bank's size, or 100)",
      wholeNumber(1),
    )
    .option("--epochs <n>", "how often each item is played (default: 1)", wholeNumber(1))
    .option("--samples <n>", "replies for each step, for self-consistency", wholeNumber(1, MAX_SAMPLES))
    .option("--task <ids>", 'a task, several with commas, or "all" (default: as in a reset)', addTasks)
    .option(
      "--concurrency <n>",
      `episodes at once (default: ${DEFAULT_CONCURRENCY})`,
      wholeNumber(1, MAX_CONCURRENCY),
    )
    .option("--name <text>", "the run's name")
    .option("--sealed", "let the server pick secret items, and rank the run on the leaderboard")
    .addOption(
      new Option("--like <id>", "play the items of a run or, hosted, of an evaluation").conflicts(
        ITEM_SETTINGS,
      ),
    )
    .option("--fresh", "close an unfinished run with these settings, and start again")
    .addOption(new Option("--run <id>", "play a run that exists, with its settings").conflicts(RUN_SETTINGS));
  addResetFlags(command, {
    seed: "the first of consecutive seeds (default: 0)",
    split: "the items' split (default: test)",
    level: 'from 1 to 10, a range such as 1-10, or "auto" to keep the pass rate near a half',
  });
  addServerFlags(addHostedFlags(addModelFlags(command))).action(evaluate);
}
