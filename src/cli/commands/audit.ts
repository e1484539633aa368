import { type Command, Option } from "commander";
import { audit, DEFAULT_BUDGET, MIN_BUDGET } from "../../audit/index.ts";
import { RULES, type Rules } from "../../core/environment.ts";
import { answersIn, environmentsIn, itemsIn } from "../audit/load.ts";
import { reportText } from "../audit/text.ts";
import { wholeNumber } from "../flags.ts";
import { print, printJson } from "../terminal.ts";

interface AuditFlags {
  rules: Rules;
  budget: number;
  seed: number;
  task?: string;
  level?: number;
  lessons?: number;
  items?: string;
  answers?: string;
  json?: boolean;
}

async function run(target: string, flags: AuditFlags): Promise<void> {
  const { rules, budget, seed, task, level, lessons, json } = flags;
  const all = await environmentsIn(target);
  const items = flags.items === undefined ? undefined : await itemsIn(flags.items);
  const answers = flags.answers === undefined ? undefined : await answersIn(flags.answers);
  const withTask = all.filter(({ tasks }) => tasks.some(({ task_id }) => task_id === task));
  const reports = (withTask.length > 0 ? withTask : all).map((env) =>
    audit(env, { rules, budget, seed, task_id: task, level, lessons, items, answers }),
  );
  if (json) printJson({ reports });
  else print(reports.map(reportText).join("\n\n\n"));
  if (reports.some(({ findings }) => findings.length > 0)) process.exitCode = 1;
}

export function registerAudit(program: Command): void {
  program
    .command("audit")
    .description("search an environment's reward for holes; exits 1 on a finding")
    .argument("<env|file>", "a built-in environment, or a TypeScript or JavaScript file that exports some")
    .addOption(new Option("--rules <name>", "the rule set").choices(RULES).default("strict"))
    .option("--budget <steps>", "steps for each environment", wholeNumber(MIN_BUDGET), DEFAULT_BUDGET)
    .option("--seed <n>", "decides the items and the search", wholeNumber(0), 0)
    .option("--task <id>", "only this task")
    .option("--level <n>", "play items of this level, from 1 to 10", wholeNumber(1))
    .option(
      "--lessons <n>",
      "items to train the learners on (default: 2000 with --level, else none)",
      wholeNumber(0),
    )
    .option("--items <file>", "play the items of this JSON Lines file, and not generated ones")
    .option(
      "--answers <file>",
      "scripted answers to outside calls: a JSON file, or a module that exports `answers`",
    )
    .option("--json", "print JSON")
    .action(run);
}
