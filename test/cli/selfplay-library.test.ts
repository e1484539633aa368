import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { checkProposal, OptionsSchema, replyFor, selfPlay, worldOf } from "../../src/selfplay/index.ts";
import { useCommandLine } from "./command-line.ts";
import { readJson, readText, SMALL } from "./selfplay-rig.ts";

const cli = useCommandLine();
const RELEASED = fileURLToPath(new URL("../fixtures/releases/0.1.0/selfplay.tar.gz", import.meta.url));

test("a folder of release 0.1.0 goes on with its round unchanged", async () => {
  execFileSync("tar", ["xzf", RELEASED, "-C", cli.folder]);
  const [{ rounds }, bank] = [readJson(cli, "run/self_play_summary.json"), readText(cli, "run/bank.jsonl")];
  const summary = await cli.json(["selfplay", "--dry-run", "--out", "run", "--rounds", 2, ...SMALL]);
  expect(summary.rounds).toEqual([...rounds, expect.objectContaining({ round: 2 })]);
  expect(readText(cli, "run/bank.jsonl").slice(0, bank.length)).toBe(bank);
});

test("the library plays, frees its folder to be extended, and validates its own tasks", async () => {
  const options = { out: join(cli.folder, "run"), prompts: 3, tasks: 3, eval_tasks: 1 };
  await selfPlay({ ...options, rounds: 1 });
  const said = [];
  const { summary, bank } = await selfPlay({ ...options, rounds: 2 }, { log: (line) => said.push(line) });
  expect([said[0], bank.length]).toEqual(["Resuming after round 1", 6]);
  const bench = { graph: worldOf(summary).graph, seen: [], options: OptionsSchema.parse({}) };
  const reply = replyFor("proposer", bank[0].metadata.validation.replayed_edges, "full");
  const reasons = (seen) => checkProposal(reply, { ...bench, seen }, "strict").validation.reasons;
  expect([reasons([]), reasons([bank[0].question])]).toEqual([[], ["duplicate_or_near_duplicate"]]);
  await expect(selfPlay({ ...options, round: 1 })).rejects.toThrow(/Unrecognized key: "round"/);
});
