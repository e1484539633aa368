import { type Command, Option } from "commander";
import { addServerFlags, type ServerFlags, withServer } from "../connection.ts";
import { Evaluation, endedIn } from "../eval/evaluation.ts";
import { planRun, type RunFlags } from "../eval/plan.ts";
import { describeErrors, describeRun, describeUsage } from "../eval/report.ts";
import { addResetFlags, wholeNumber } from "../flags.ts";
import { addModelFlags } from "../model.ts";
import { type PlayerFlags, playerOf } from "../player.ts";
import { note, print, printJson } from "../terminal.ts";

const DEFAULT_CONCURRENCY = 8;
const MOST_CONCURRENCY = 1024;
const INTERRUPTED = 130;
const RUN_SETTINGS = [
  "episodes",
  "task",
  "sealed",
  "name",
  "fresh",
  "seed",
  "split",
  "rules",
  "level",
  "bank",
  "reset",
];

interface EvalFlags extends ServerFlags, PlayerFlags, RunFlags {
  concurrency: number;
}

function addTasks(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((task) => task.trim())];
}

async function evaluate(env: string, flags: EvalFlags): Promise<void> {
  const player = playerOf(flags);
  if (!player) throw new Error("Say who plays: --policy NAME, or --model NAME --base-url URL");
  await withServer(flags, async (client) => {
    const plan = await planRun(client, env, player, flags);
    const { run, episodes } = plan;
    const isResumed = run.pending + endedIn(run) > 0;
    note(
      isResumed
        ? `Resuming ${run.run_id}: ${endedIn(run)} of ${episodes} have ended`
        : `Starting ${run.run_id}`,
    );
    process.once("SIGINT", () => {
      note("\nInterrupted. Every step so far is kept, and the same command goes on from there");
      process.exit(INTERRUPTED);
    });
    const { summary, errors } = await new Evaluation(client, player, plan).run(flags.concurrency);
    if (flags.json) printJson(summary);
    else print(describeRun(summary));
    if (player.model) note(describeUsage(player.model.usage));
    for (const line of [...player.warnings(), ...describeErrors(errors)]) note(line);
    const left = episodes - endedIn(summary);
    if (left === 0) return;
    const advice = summary.status === "open" ? "the same command plays them" : "the run is closed";
    throw new Error(`${left} of ${episodes} episodes are unfinished and are in no score; ${advice}`);
  });
}

export function registerEval(program: Command): void {
  const command = program
    .command("eval")
    .description("score a policy or a model; the same command resumes an unfinished evaluation")
    .argument("<env>", "the environment")
    .option("--policy <name>", "a built-in policy, such as heuristic, random or oracle")
    .option("--tools", "play by tool calls instead of text")
    .option(
      "--episodes <n>",
      "how many (default: the task's own count, the bank's size, or 100)",
      wholeNumber(1),
    )
    .option("--task <ids>", 'a task, several with commas, or "all" (default: as in a reset)', addTasks)
    .option("--concurrency <n>", "episodes at once", wholeNumber(1, MOST_CONCURRENCY), DEFAULT_CONCURRENCY)
    .option("--name <text>", "the run's name")
    .option("--sealed", "let the server pick secret items, and rank the run on the leaderboard")
    .option("--fresh", "close an unfinished run with these settings, and start again")
    .addOption(new Option("--run <id>", "play a run that exists, with its settings").conflicts(RUN_SETTINGS));
  addResetFlags(command, {
    seed: "the first of consecutive seeds (default: 0)",
    split: "the items' split (default: test)",
    level: 'from 1 to 10, a range such as 1-10, or "auto" to keep the pass rate near a half',
  });
  addServerFlags(addModelFlags(command)).action(evaluate);
}
