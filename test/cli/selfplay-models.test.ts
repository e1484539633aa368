import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { useServer } from "../server.ts";
import { until, useCommandLine } from "./command-line.ts";
import { completion, useMockModel } from "./mock-model.ts";
import {
  honestTask,
  installTrainer,
  readJson,
  readLines,
  readText,
  rightAnswer,
  SMALL,
} from "./selfplay-rig.ts";

const cli = useCommandLine({ inProcess: true });
const server = useServer();
const generator = useMockModel((request) => JSON.stringify(honestTask(request)));
const answerer = useMockModel((request) => (request.model === "a" ? "nobody" : rightAnswer(request)));

const command = (...more) => [
  ...["selfplay", "--out", "run", "--rounds", 1, ...SMALL, "--retries", 0, "--url", server.url],
  ...["--generator-model", "g", "--generator-base-url", generator.url],
  ...["--answerer-model", "a", "--answerer-base-url", answerer.url],
  ...more,
];
const distinct = (requests, field) => [...new Set(requests.map((request) => request[field]))];
const calls = () =>
  readLines(cli, "calls.jsonl").map(
    (env) => `${env.SELFPLAY_ROUND} ${env.SELFPLAY_PHASE} ${env.SELFPLAY_MODEL}`,
  );

describe("training", () => {
  test("each phase starts from the last checkpoint, and the evaluation compares the first and last answerer", async () => {
    const scoring = `const rollouts = rows.map((row) => ({ reset: JSON.parse(row.reset), actions: [{ text: row.scripted_completion }] }));
      const reply = await fetch(env.EDGE_GYM_URL + "/envs/osint-proposer/rollouts", { method: "POST", body: JSON.stringify({ rollouts }) });
      result.metrics = { valid: (await reply.json()).stats.valid_count };`;
    const flags = command(...installTrainer(cli, scoring), "--rounds", 2, "--pretrain-answerer", "--url", "");
    const summary = await cli.json(flags, {
      env: { GENERATOR_API_KEY: "secret-g", OPENAI_API_KEY: "secret-a" },
    });

    const last = "a+answerer_pre1+answerer1+answerer_pre2+answerer2";
    expect(calls()).toEqual([
      "1 answerer_pre a",
      "1 generator g",
      "1 answerer a+answerer_pre1",
      "2 answerer_pre a+answerer_pre1+answerer1",
      "2 generator g+generator1",
      "2 answerer a+answerer_pre1+answerer1+answerer_pre2",
    ]);
    expect(readLines(cli, "calls.jsonl")[1]).toMatchObject({
      SELFPLAY_ROLE: "generator",
      SELFPLAY_BASE_URL: generator.url,
      SELFPLAY_JUDGE_MODEL: "a+answerer_pre1",
      SELFPLAY_JUDGE_BASE_URL: answerer.url,
      SELFPLAY_JUDGE_PROMPT: expect.stringContaining("{question}"),
    });
    expect(summary.rounds[0].training).toMatchObject({
      generator: { metrics: { valid: 3 } },
      answerer: { metrics: { valid: 5 } },
    });
    expect(summary.tasks).toEqual({ from_model: 6, from_script: 0 });
    expect(distinct(generator.requests, "model")).toEqual(["g+generator1", "g+generator1+generator2"]);
    expect(distinct(generator.requests, "authorization")).toEqual(["Bearer secret-g"]);
    expect(distinct(answerer.requests, "model")).toEqual([last, "a"]);
    for (const request of answerer.requests) {
      expect(request).toMatchObject({ temperature: 0, max_tokens: 128, authorization: "Bearer secret-a" });
    }
    expect(summary.post_training_evaluation).toMatchObject({
      status: "completed",
      tasks: { from_model: answerer.requests.length / 2, from_script: 0 },
      answerer_models: { finetuned_answerer: { model: last }, original_answerer: { model: "a" } },
      answerers: {
        finetuned_answerer: { success: 1, reward: 1, edge_f1: 1 },
        original_answerer: { success: 0, completion_chars: 6 },
      },
      delta: { success: 1, reward: 1, edge_f1: 1 },
    });
    expect(readText(cli, "run/self_play_summary.json")).not.toContain("secret-");

    const asked = generator.requests.length + answerer.requests.length;
    expect(await cli.ok(flags)).toMatch(/^change +1.000 +1.000 +1.000 /m);
    expect([generator.requests.length + answerer.requests.length, calls().length]).toEqual([asked, 6]);
  });

  test("a shared model is trained further by each phase, and a result may move it to another endpoint", async () => {
    answerer.answer = (request) =>
      request.max_tokens === 128 ? rightAnswer(request) : JSON.stringify(honestTask(request));
    generator.answer = () => "nobody";
    const trainer = installTrainer(
      cli,
      `if (env.SELFPLAY_PHASE === "generator") result.base_url = "${answerer.url}";`,
    );
    const shared = ["--shared-model", "--answerer-model", "g", "--answerer-base-url", generator.url];
    const { models } = await cli.json(command(...trainer, ...shared));
    const last = { model: "g+generator1+answerer1", base_url: answerer.url };
    expect(models).toEqual({ generator: last, answerer: last });
    expect(distinct(generator.requests, "model")).toEqual(["g"]);
  });

  test("after a failed phase, the same command repeats no finished round or training", async () => {
    const failing = `if (!existsSync("mended")) console.log("the trainer's own output");
      if (env.SELFPLAY_ROUND + env.SELFPLAY_PHASE === "2answerer" && !existsSync("mended")) process.exit(3);`;
    const flags = command(...installTrainer(cli, failing), "--rounds", 2);
    expect(await cli.start(flags).ended).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("exit code 3"),
    });
    expect(readJson(cli, "run/self_play_summary.json")).toMatchObject({
      rounds: [{ round: 1 }],
      post_training_evaluation: null,
    });
    expect(readLines(cli, "run/bank.jsonl")).toHaveLength(3);
    writeFileSync(join(cli.folder, "mended"), "");
    expect((await cli.json(flags)).models.answerer).toEqual({ model: "a+answerer1+answerer2" });
    expect(calls().slice(3)).toEqual(["2 answerer a+answerer1", "2 answerer a+answerer1"]);
  });

  test("a signal ends the command's processes, and until then the folder is locked", async () => {
    const waiting = `process.on("SIGTERM", () => { writeFileSync("ended", ""); process.exit(1); });
      writeFileSync("waiting", ""); await new Promise((resolve) => setTimeout(resolve, 100_000));`;
    const [flag, line] = installTrainer(cli, waiting);
    const running = cli.start(command(flag, `${line}; true`));
    await until(() => existsSync(join(cli.folder, "waiting")));
    expect((await cli.run(command())).stderr).toContain("Another self-play run is using");
    running.child.kill("SIGINT");
    expect((await running.ended).code).toBe(130);
    expect(existsSync(join(cli.folder, "ended"))).toBe(true);
  });

  test("paths and names reach the command as text", async () => {
    const odd = 'it\'s "$(touch made)"; `touch made`';
    await cli.ok(command(...installTrainer(cli), "--out", odd, "--generator-model", odd));
    expect(readLines(cli, "calls.jsonl")[0]).toMatchObject({
      SELFPLAY_MODEL: odd,
      SELFPLAY_DATASET: join(cli.folder, odd, "round_001/generator_dataset.json"),
    });
    expect(existsSync(join(cli.folder, "made"))).toBe(false);
  });

  test("a command that writes no result trains nothing, and the report says so", async () => {
    const report = await cli.ok(command(...installTrainer(cli, "result = null;")));
    expect(report).toMatch(/^round 1 .* nothing$/m);
    expect(report).toContain("The answerer was not trained");
  });

  test.each([
    ["{ model: env.SELFPLAY_MODEL }", "names the model it started from"],
    ['{ name: "g2" }', "generator_result.json cannot be used"],
  ])("the result %s is refused", async (result, message) => {
    const { code, stderr } = await cli.run(command(...installTrainer(cli, `result = ${result};`)));
    expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  });
});

describe("sampling", () => {
  test("invalid replies are retried cooler, and then the script stands in and is counted apart", async () => {
    generator.answer = () => completion("Let me think", "length");
    const summary = await cli.json(command());
    expect(generator.requests.slice(0, 9).map(({ temperature, top_p }) => `${temperature}/${top_p}`)).toEqual(
      ["0.7/0.9", "0.5/0.85", "0.3/0.8"].flatMap((pair) => [pair, pair, pair]),
    );
    expect(summary.rounds[0]).toMatchObject({
      tasks: { from_model: 0, from_script: 3 },
      generator: { replies: 9, valid: 0, cut_short: 9, errors: 0, generator_valid_rate: 0 },
    });
    const evaluation = summary.post_training_evaluation;
    expect(evaluation).toMatchObject({
      tasks: { from_model: 0, from_script: 4 },
      generator: { generator_valid_rate: 0 },
    });
    expect(evaluation.generator.top_invalid_reasons).toContainEqual(["malformed_support_edges", 12]);
    expect(await cli.ok(command())).toContain("0 from the model, 4 from the script");
  });

  test("one task sent for every prompt is accepted once, and is not topped up", async () => {
    generator.answer = () => JSON.stringify(honestTask(generator.requests[0]));
    const { rounds } = await cli.json(command("--concurrency", 1, "--attempts", 2));
    expect(rounds[0]).toMatchObject({
      tasks: { from_model: 1, from_script: 0 },
      generator: {
        replies: 5,
        generator_valid_rate: 0.2,
        top_invalid_reasons: [["duplicate_or_near_duplicate", 4]],
      },
    });
  });

  test("valid replies beyond the quota count as valid", async () => {
    const { rounds } = await cli.json(command("--tasks", 1));
    expect(rounds[0]).toMatchObject({
      tasks: { from_model: 1 },
      generator: { replies: 3, generator_valid_rate: 1 },
    });
  });

  test.each(["reference", "strict"])(
    "under %s rules, a model's odd canonical graph still makes a bank",
    async (rules) => {
      generator.answer = (request) => {
        const task = honestTask(request);
        const [edge] = task.supporting_edges;
        const invented = rules === "reference" ? [{ ...edge, dst: "x".repeat(200) }] : [];
        return JSON.stringify({
          ...task,
          canonical_graph: { edges: [{ ...edge, confidence: 90 }, ...invented] },
        });
      };
      const { bank } = await cli.json(command("--rules", rules, "--bank", `odd-${rules}`));
      expect(bank.from_model).toBeGreaterThan(0);
      for (const { metadata } of readLines(cli, "run/bank.jsonl"))
        expect(metadata.canonical_graph.edges).toMatchObject([{ confidence: 1 }]);
      const played = await cli.json([
        "eval",
        "osint",
        "--policy",
        "oracle",
        "--bank",
        `odd-${rules}`,
        "--url",
        server.url,
      ]);
      expect(played).toMatchObject({ finished: bank.from_model, mean_score: 1 });
    },
  );

  test("in fixed mode, a model's task carries its own prompt's subgraph", async () => {
    generator.answer = (request) =>
      generator.requests.length === 1 ? "no" : JSON.stringify(honestTask(request));
    await cli.ok(command("--mode", "fixed", "--concurrency", 1));
    const [first, second, third] = readJson(cli, "run/round_001/canonical_graph_candidates.json");
    const tasks = readJson(cli, "run/round_001/generated_tasks.json");
    expect(tasks.map(({ metadata }) => metadata.canonical_graph)).toEqual([second, third, first]);
  });
});

describe("a model's errors", () => {
  test.each([404, 500, 400])(
    "a generator that only answers %i fails the round, with no scripted stand-in",
    async (status) => {
      generator.answer = () => status;
      expect(await cli.run(command())).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/The generator g .*planted failure/),
      });
      expect(existsSync(join(cli.folder, "run/round_001/generated_tasks.json"))).toBe(false);
    },
  );

  test("a failed request is no invalid reply", async () => {
    generator.answer = (request) =>
      generator.requests.length === 1 ? 500 : JSON.stringify(honestTask(request));
    const { rounds } = await cli.json(command("--concurrency", 1));
    expect(rounds[0].generator).toMatchObject({ errors: 1, replies: 3, generator_valid_rate: 1 });
    expect(readJson(cli, "run/round_001/validation_reports.json")[0]).toEqual({
      source: "model",
      candidate: 0,
      attempt: 1,
      error: "500 planted failure",
    });
  });

  test("an answerer's error is in no score, and the same command evaluates again", async () => {
    const flags = command(...installTrainer(cli), "--concurrency", 1);
    const evaluation = () => readJson(cli, "run/post_training_evaluation.json");
    answerer.answer = () => 404;
    expect((await cli.run(flags)).code).toBe(1);
    expect(evaluation()).toMatchObject({
      status: "skipped",
      reason: expect.stringContaining("planted failure"),
    });
    expect(evaluation().answerers).toBeUndefined();

    answerer.requests = [];
    answerer.answer = (request) => (answerer.requests.length === 1 ? 400 : rightAnswer(request));
    expect((await cli.run(flags)).code).toBe(1);
    expect(evaluation()).toMatchObject({
      status: "partial",
      compared: evaluation().tasks.from_model - 1,
      answerers: {
        finetuned_answerer: { success: 1, errors: 1 },
        original_answerer: { success: 1, errors: 0 },
      },
    });

    await cli.ok(flags);
    expect([evaluation().status, calls().length]).toEqual(["completed", 2]);
  });
});
