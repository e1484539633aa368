import { Command } from "commander";
import { registerAudit } from "./commands/audit.ts";
import { registerBank } from "./commands/bank.ts";
import { registerCompare } from "./commands/compare.ts";
import { registerEval } from "./commands/eval.ts";
import { registerExport } from "./commands/export.ts";
import { registerInit } from "./commands/init.ts";
import { registerList } from "./commands/list.ts";
import { registerPlay } from "./commands/play.ts";
import { registerRegrade } from "./commands/regrade.ts";
import { registerReport } from "./commands/report.ts";
import { registerSelfPlay } from "./commands/selfplay.ts";
import { registerServe } from "./commands/serve.ts";
import { VERSION } from "./project.ts";

export function createProgram(): Command {
  const program = new Command("edge-gym")
    .description("Durable environments for training and evaluating language models")
    .version(VERSION)
    .showHelpAfterError("(--help lists the flags)");

  registerServe(program);
  registerList(program);
  registerPlay(program);
  registerEval(program);
  registerCompare(program);
  registerRegrade(program);
  registerReport(program);
  registerExport(program);
  registerSelfPlay(program);
  registerBank(program);
  registerInit(program);
  registerAudit(program);

  return program;
}
