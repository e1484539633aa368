#!/usr/bin/env node
import { endWithNpm } from "./npm-launch.ts";
import { createProgram } from "./program.ts";
import { drained, messageOf, note } from "./terminal.ts";

endWithNpm();

// A reader such as `head` has had enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") note(`error: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

try {
  await createProgram().parseAsync();
} catch (error) {
  note(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
await Promise.all([drained(process.stdout), drained(process.stderr)]);
process.exit();
