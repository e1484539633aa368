#!/usr/bin/env node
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
import { endWithNpm } from "./npm-launch.ts";
import { VERSION } from "./project.ts";
import { drained, messageOf, note } from "./terminal.ts";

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

endWithNpm();

// A reader such as `head` has had enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") note(`error: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

try {
  await program.parseAsync();
} catch (error) {
  note(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
await Promise.all([drained(process.stdout), drained(process.stderr)]);
process.exit();
