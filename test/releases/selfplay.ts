import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";

const SMALL = ["--prompts", "3", "--tasks", "3", "--base-tasks", "2", "--eval-tasks", "4"];

/** Plays or goes on with the self-play folder `run` in `cwd`, and gives its summary. */
export async function playRounds(cwd, rounds) {
  const args = ["selfplay", "--dry-run", "--json", "--out", "run", "--rounds", `${rounds}`, ...SMALL];
  const options = { cwd, env: { PATH: process.env.PATH } };
  const { stdout } = await promisify(execFile)(process.execPath, [resolve("dist/cli.js"), ...args], options);
  return JSON.parse(stdout);
}
