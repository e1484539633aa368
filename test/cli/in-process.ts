import { CommanderError } from "commander";
import { vi } from "vitest";
import { createProgram } from "../../src/cli/program.ts";
import { messageOf, note } from "../../src/cli/terminal.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

function throwingInsteadOfExiting(command) {
  command.commands.forEach(throwingInsteadOfExiting);
  return command.exitOverride();
}

/** Runs a command as main.ts does, lending it this process's folder, variables and output. One at a time. */
export async function runInProcess(args, { cwd, env }) {
  const own = {
    cwd: process.cwd(),
    env: process.env,
    listeners: SIGNALS.flatMap((name) => process.listeners(name)),
  };
  const output = { stdout: "", stderr: "" };
  const spies = Object.keys(output).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => {
      output[name] += text;
      return true;
    }),
  );
  process.chdir(cwd);
  process.env = env;
  try {
    await throwingInsteadOfExiting(createProgram()).parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) note(`error: ${messageOf(error)}`);
    process.exitCode = error instanceof CommanderError ? error.exitCode : 1;
  }
  const code = process.exitCode ?? 0;
  process.exitCode = undefined;
  process.env = own.env;
  process.chdir(own.cwd);
  for (const spy of spies) spy.mockRestore();
  for (const name of SIGNALS) {
    for (const listener of process.listeners(name))
      if (!own.listeners.includes(listener)) process.off(name, listener);
  }
  return { code, ...output };
}
