import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";
import { useCommandLine } from "./command-line.ts";
import { jsonLines } from "./import-files.ts";

const cli = useCommandLine({ inProcess: true });
const save = (name, text) => writeFile(join(cli.folder, name), text);
const QUIZ = "riddle,A,B,answer,author\nA metal?,tin,oak,A,x\nA tree?,tin,oak,B,x\nA gas?,tin,oak,,x\n";
const IMPORT = ["bank", "import", "calibration", "quiz.csv", "--map", "question=riddle"];

describe("bank import", () => {
  const server = useServer();

  it.each([
    ["calibration", "mixed", QUIZ, ["--map", "question=riddle"]],
    ["bug-triage", "task_2", "Summary;Priority\nHangs;P1\nTypo;Minor", ["--label", "priority:P1=high"]],
    [
      "code-review",
      "bug-detection",
      jsonLines({ buggy: "a\nb", fixed: "a\nc" }, { buggy: "d", fixed: "e" }),
      [],
    ],
  ])("makes a bank on which %s's oracle scores 1", async (env, task_id, content, flags) => {
    await save("export", content);
    const { bank } = await cli.json([
      "bank",
      "import",
      env,
      "export",
      "--name",
      "mine",
      "--url",
      server.url,
      ...flags,
    ]);
    expect(bank).toMatchObject({ name: "mine", version: 1, count: 2 });
    const played = await server.post(`/envs/${env}/baseline`, {
      policy: "oracle",
      bank: "mine",
      task_id,
      episodes: 8,
    });
    expect(played.mean_score).toBe(1);
  });

  it("prints what it mapped and left out, and writes lines with no server", async () => {
    await save("quiz.csv", QUIZ);
    expect((await cli.ok([...IMPORT, "--out", "bank.jsonl"])).split("\n")).toEqual([
      "quiz.csv: 3 rows (separated by commas, header on line 1)",
      "  question <- riddle",
      "  answer   <- answer",
      "  choices  <- A, B",
      "  Not used: author",
      "  Left out 1 row, because it has no answer: line 4",
      "answer: read as the right choice's letter (2 rows)",
      "As a model will see them:",
      "1. A metal?",
      expect.stringMatching(/^ {3}A\) (tin {2}B\) oak|oak {2}B\) tin)$/),
      expect.stringMatching(/^ {3}Truth: [AB]\) tin$/),
      "2. A tree?",
      expect.stringMatching(/^ {3}A\) /),
      expect.stringMatching(/^ {3}Truth: [AB]\) oak$/),
      "Playable in mixed, task_easy, task_medium, task_hard",
      "Wrote 2 items to bank.jsonl",
      "",
    ]);
    const [first] = (await readFile(join(cli.folder, "bank.jsonl"), "utf8")).split("\n");
    expect(JSON.parse(first)).toEqual({ question: "A metal?", choices: ["tin", "oak"], answer: "tin" });
    expect(await readdir(cli.folder)).toEqual(["bank.jsonl", "quiz.csv"]);
  });

  it.each([
    [["--out", "bank.jsonl", "--strict"], 1, "--strict imports nothing, with 1 row left out"],
    [["--out", "./quiz.csv"], 1, "would overwrite"],
    [["--out", "bank.jsonl", "--set", "answer="], 1, "No row gave an item"],
    [[], 1, "Give --name"],
    [["--name", "mine", "--out", "bank.jsonl", "--dry-run"], 0, "Would import 2 items"],
  ])("writes nothing with %j", async (flags, exitCode, message) => {
    await save("quiz.csv", QUIZ);
    const { code, stdout, stderr } = await cli.run([...IMPORT, ...flags]);
    expect([code, stdout + stderr]).toEqual([exitCode, expect.stringContaining(message)]);
    expect(await readdir(cli.folder)).toEqual(["quiz.csv"]);
    expect(await readFile(join(cli.folder, "quiz.csv"), "utf8")).toBe(QUIZ);
  });

  it("makes one bank of a folder, and says if it mixes splits", async () => {
    await save("train.csv", "question,answer\nA metal?,tin\n");
    await save("test.csv.gz", gzipSync("question,answer\nA tree?,oak\n"));
    expect(await cli.ok(["bank", "import", "calibration", ".", "--dry-run"])).toMatch(
      /held-out.*Would import 2 items/s,
    );
  });

  it("uploads nothing that looks wrong or is cut off, unless forced", async () => {
    await save("same.csv", "question,answer\nHow many?,1\nHow many?,2\n");
    await save("quiz.csv", "question,answer\nA metal?,tin\n");
    await save("cut.csv.gz", gzipSync(QUIZ).subarray(0, 40));
    const upload = (...args) =>
      cli.run(["bank", "import", "calibration", ...args, "--name", "checked", "--url", server.url]);
    expect(await upload("same.csv")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--map context="),
    });
    expect(await upload("quiz.csv", "cut.csv.gz", "--force")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("cut.csv.gz: It is cut off"),
    });
    expect(await upload("same.csv", "--force")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("checked@1"),
      stderr: expect.stringContaining("warning"),
    });
  });
});

describe("bank import for an environment of one's own", () => {
  const server = useServer({ entry: RIGGED });

  it("types a CSV's cells by the server's item schema", async () => {
    await save("goals.csv", "ID\tGoal\nnear\t3\nvague\tsome\n");
    const flags = ["--name", "goals", "--map", "target=Goal", "--delimiter", "\\t", "--url", server.url];
    const { files } = await cli.json(["bank", "import", "counter", "goals.csv", ...flags]);
    expect(files[0].left_out).toEqual([{ place: "line 3", reason: expect.stringContaining("target") }]);
    const { episode_id } = await server.post("/envs/counter/reset", { bank: "goals", item_id: "near" });
    const { metadata } = await server.post("/envs/counter/step", {
      episode_id,
      action: { add: 3, stop: true },
    });
    expect(metadata.score).toBe(1);
  });
});
