import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { useServer } from "../server.ts";
import { useCommandLine } from "./command-line.ts";
import { readJson, readLines, readText, SMALL } from "./selfplay-rig.ts";

const cli = useCommandLine({ inProcess: true });
const server = useServer();
const DRY = ["selfplay", "--dry-run", "--out", "run"];
const ARTIFACTS = [
  "answerer_dataset",
  "canonical_graph_candidates",
  "generated_tasks",
  "generator_dataset",
  "replay_traces",
  "validation_reports",
];

describe.each(["reference", "strict"])("under %s rules", (rules) => {
  const oneRound = [
    ...DRY,
    "--rounds",
    1,
    "--prompts",
    3,
    "--tasks",
    3,
    "--rules",
    rules,
    "--reset",
    '{"n_users":16}',
  ];

  test("16. a one-round dry run reports swarm_v2, one round and six artifacts", async () => {
    const summary = await cli.json(oneRound);
    expect(summary).toMatchObject({
      pipeline: "swarm_v2",
      world: { n_users: 16 },
      rounds: [{ round: 1, prompts: 3, tasks: { from_model: 0, from_script: 3 }, generator: null }],
    });
    const { artifacts } = summary.rounds[0];
    expect(Object.keys(artifacts).sort()).toEqual(ARTIFACTS);
    for (const name of Object.values(artifacts))
      expect(readJson(cli, "run", name).length).toBeGreaterThanOrEqual(3);
    expect(readJson(cli, "run/self_play_summary.json")).toEqual(summary);
    expect(readJson(cli, "run", artifacts.generated_tasks)[2]).toMatchObject({
      id: "swarm_v2_r1_2",
      difficulty: "hard",
      metadata: { source: "script", validation: { is_valid: true } },
    });
  });

  test("17. its evaluation says skipped, and names exactly the two answerers", async () => {
    const summary = await cli.json(oneRound);
    const evaluation = readJson(cli, "run/post_training_evaluation.json");
    expect(evaluation).toMatchObject({
      status: "skipped",
      reason: "A dry run asks no model",
      tasks: { from_model: 0 },
    });
    expect(Object.keys(evaluation.answerer_models).sort()).toEqual([
      "finetuned_answerer",
      "original_answerer",
    ]);
    expect(summary.post_training_evaluation).toEqual(evaluation);
    expect(readJson(cli, "run/post_training_eval_generated_tasks.json")).toHaveLength(
      evaluation.tasks.from_script,
    );
    expect(readJson(cli, "run/post_training_eval_validation_reports.json")[0].source).toBe("script");
  });

  test("18. in fixed mode, the candidates hold every task's canonical graph, and surplus is discarded", async () => {
    await cli.ok([...oneRound, "--mode", "fixed", "--tasks", 5]);
    const candidates = readJson(cli, "run/round_001/canonical_graph_candidates.json");
    const tasks = readJson(cli, "run/round_001/generated_tasks.json");
    expect(candidates).toHaveLength(3);
    expect(tasks.map(({ metadata }) => metadata.canonical_graph)).toEqual(candidates);
    expect(tasks.map(({ answer }) => answer)).toEqual(candidates.map(({ answer }) => answer));
  });

  test("the server takes every row, and the oracle scores 1 on the bank", async () => {
    const flags = [
      "--rounds",
      2,
      "--rules",
      rules,
      "--pretrain-answerer",
      "--bank",
      rules,
      "--url",
      server.url,
    ];
    const { bank } = await cli.json([...DRY, ...SMALL, "--tasks", 5, ...flags]);
    const items = readLines(cli, "run", bank.file);
    expect(new Set(items.map(({ question }) => question)).size).toBe(10);
    expect(bank).toMatchObject({ from_model: 0, from_script: 10 });
    const played = await cli.json([
      "eval",
      "osint",
      "--policy",
      "oracle",
      "--bank",
      rules,
      "--rules",
      rules,
      "--url",
      server.url,
    ]);
    expect(played).toMatchObject({ finished: 10, mean_score: 1 });

    for (const [phase, count, least] of [
      ["generator", 3, 0.25],
      ["answerer", 7, 1],
      ["answerer_pre", 7, 1],
    ]) {
      const rows = readJson(cli, `run/round_001/${phase}_dataset.json`);
      const { rollouts } = await server.post("/envs/osint-proposer/rollouts", {
        rollouts: rows.map((row) => ({
          reset: JSON.parse(row.reset),
          actions: [{ text: row.scripted_completion }],
        })),
      });
      expect(rollouts.filter(({ score }) => score >= least)).toHaveLength(count);
      if (phase === "generator") continue;
      for (const { prompt, reset } of rows) {
        for (const edge of JSON.parse(reset).item.supporting_edges)
          expect(prompt[0].content).toContain(edge.join(" "));
      }
    }
  });
});

test("a run that is extended has the same files as an unbroken one", async () => {
  const files = (out) =>
    readdirSync(join(cli.folder, out), { recursive: true })
      .filter((name) => /\.jsonl?$/.test(name))
      .sort()
      .map((name) => [name, readText(cli, out, name)]);
  const flags = [...DRY, ...SMALL, "--pretrain-answerer"];
  await cli.ok([...flags, "--rounds", 1]);
  const { stderr, stdout } = await cli.run([...flags, "--rounds", 3]);
  expect(stderr).toBe("Resuming after round 1\nRound 2 of 3\nRound 3 of 3\nEvaluating\n");
  expect(stdout).toContain("bank.jsonl: 0 from the model, 9 from the script");
  await cli.ok([...flags, "--rounds", 3, "--out", "unbroken"]);
  expect(files("run")).toHaveLength(3 * 7 + 5);
  expect(files("run")).toEqual(files("unbroken"));

  const trainedOn = [1, 2, 3].flatMap((round) => readJson(cli, `run/round_00${round}/answerer_dataset.json`));
  for (const { question } of readJson(cli, "run/post_training_eval_generated_tasks.json")) {
    expect(trainedOn.filter(({ reset }) => reset.includes(question))).toEqual([]);
  }
});

test("a folder that cannot be resumed is left as it is, with the cause named", async () => {
  const flags = [...DRY, ...SMALL, "--rounds", 2];
  await cli.ok(flags);
  const before = readText(cli, "run/self_play_summary.json");
  const refusal = async (...more) => {
    const { code, stderr } = await cli.run([...flags, ...more]);
    return `${code} ${stderr}`;
  };
  expect(await refusal("--seed", 8)).toMatch(/^1 .*seed is 7, not 8/);
  expect(await refusal("--rounds", 1)).toMatch(/^1 .*already holds 2 rounds/);
  writeFileSync(join(cli.folder, "run/round_002/generated_tasks.json"), "[{");
  expect(await refusal()).toMatch(/^1 .*round_002.generated_tasks.json is not JSON/s);
  rmSync(join(cli.folder, "run/round_002/generated_tasks.json"));
  expect(await refusal()).toMatch(/^1 .*generated_tasks.json is missing/s);
  expect(readText(cli, "run/self_play_summary.json")).toBe(before);
});

test.each([
  [["--dry-run", "--reset", '{"n_user":9}'], /Unrecognized key: "n_user"/],
  [["--dry-run", "--reset", '{"n_users":2}'], /n_users/],
  [[], /Name the generator with --generator-model or --model/],
  [["--model", "m", "--generator-base-url", "http://127.0.0.1/v1"], /needs --answerer-base-url/],
  [
    ["--model", "m", "--answerer-model", "n", "--base-url", "http://127.0.0.1/v1", "--shared-model"],
    /one model/,
  ],
])("%j is refused before anything is written", async (flags, message) => {
  expect(await cli.run(["selfplay", "--out", "run", ...flags])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(join(cli.folder, "run"))).toBe(false);
});

test("a world that has run out of questions says so", async () => {
  const { code, stderr } = await cli.run([...DRY, "--reset", '{"n_users":8,"duplicate_threshold":0.05}']);
  expect([code, stderr]).toEqual([1, expect.stringContaining("no new question for round 1")]);
});

test("someone else's bank in the folder is not overwritten", async () => {
  writeFileSync(join(cli.folder, "bank.jsonl"), "mine");
  const { code, stderr } = await cli.run([...DRY, "--out", "."]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("would be overwritten")]);
  expect(readText(cli, "bank.jsonl")).toBe("mine");
});
