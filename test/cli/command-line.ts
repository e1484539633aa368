import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import pLimit from "p-limit";
import { afterEach, beforeEach, vi } from "vitest";
import { runInProcess } from "./in-process.ts";

export const CLI = resolve("dist/cli.js");

export function until(check) {
  return vi.waitUntil(check, { timeout: 60_000, interval: 20 });
}

/**
 * The built command line, run as a user would, in an empty folder for each test. With `inProcess`, which
 * saves a second for each command, only `start`, `serve` and a command with input get a process of their own.
 */
export function useCommandLine({ inProcess = false } = {}) {
  const children = [];
  const inTurn = pLimit(1);
  const cli = {
    folder: "",

    /** `ended` gives the exit code and the output. The caller's own keys and addresses stay out. */
    start(args, { env = {}, input = "", through = [] } = {}) {
      const [file, ...rest] = [...through, process.execPath, CLI, ...args.map(String)];
      const child = spawn(file, rest, { cwd: cli.folder, env: { PATH: process.env.PATH, ...env } });
      const running = { child, stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"]) {
        child[name].setEncoding("utf8").on("data", (text) => {
          running[name] += text;
        });
      }
      child.stdin.end(input);
      running.ended = once(child, "close").then(([code]) => ({
        code,
        stdout: running.stdout,
        stderr: running.stderr,
      }));
      children.push(running);
      return running;
    },

    run(args, options = {}) {
      if (!inProcess || options.input) return cli.start(args, options).ended;
      return inTurn(runInProcess, args.map(String), {
        cwd: cli.folder,
        env: { PATH: process.env.PATH, ...options.env },
      });
    },

    /** The output of a command that must succeed. */
    async ok(args, options = undefined) {
      const { code, stdout, stderr } = await cli.run(args, options);
      if (code !== 0) throw new Error(`edge-gym ${args.join(" ")} ended with ${code}: ${stderr}`);
      return stdout;
    },

    json: async (args, options = undefined) => JSON.parse(await cli.ok([...args, "--json"], options)),

    async serve(args = [], options = undefined) {
      const running = cli.start(["serve", "--port", 0, "--json", ...args], options);
      await until(() => running.stdout.endsWith("\n") || running.child.exitCode !== null);
      if (!running.stdout) throw new Error((await running.ended).stderr);
      return Object.assign(running, JSON.parse(running.stdout));
    },
  };
  beforeEach(async () => {
    cli.folder = await realpath(await mkdtemp(join(tmpdir(), "edge-gym-cli-")));
  });
  afterEach(async () => {
    for (const { child, ended } of children.splice(0)) {
      child.kill("SIGKILL");
      await ended;
    }
    await rm(cli.folder, { recursive: true, force: true, maxRetries: 5 });
  });
  return cli;
}
