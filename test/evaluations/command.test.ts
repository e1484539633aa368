import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useCommandLine } from "../cli/command-line.ts";
import { says } from "../support/mock-endpoint.ts";
import { ADMIN, addOnes, TURNS, useEvaluations } from "./rig.ts";

const SUITE = `# Two runs
epochs = 2
system = "Count."

[sampling]
temperature = 0.5

[[suite]]
env = "counter"
episodes = 2
tasks = ["all"]

[[suite]]
env = "counter"
episodes = 1
reset = { seed = 7, task_id = "far" }
`;

const rig = useEvaluations({ entry: "test/support/worker-levels.ts" });
const cli = useCommandLine({ inProcess: true });
const onServer = (...args) => [...args, "--url", rig.server.url, "--key", ADMIN];
const localModel = () => ["--model", "mock-1", "--base-url", `${rig.mock.url}/v1`];
const figuresOf = ({ model, system, sampling, reset, finished, items, by_task, usage }) => ({
  ...{ model, system, sampling, reset, finished, items, by_task },
  tokens: usage.input_tokens,
});

test("a suite's file gives the same runs locally and hosted, under the flags", async () => {
  await writeFile(join(cli.folder, "suite.toml"), `\ufeff${SUITE.replaceAll("\n", "\r\n")}`, "utf16le");
  const local = await cli.json(onServer("eval", "suite.toml", "--max-tokens", 9, ...localModel()));
  expect(local.runs.map(figuresOf)).toMatchObject([
    {
      system: "Count.",
      sampling: { temperature: 0.5, max_tokens: 9 },
      finished: 4,
      items: 2,
      by_task: { far: { count: 2 } },
    },
    { model: "mock-1", reset: { seed: 7 }, finished: 2, tokens: 2 * TURNS * 10 },
  ]);
  const hosted = await cli.json(
    onServer("eval", "suite.toml", "--max-tokens", 9, "--hosted", "--model", "mock"),
  );
  expect(hosted.runs.map(figuresOf)).toEqual(local.runs.map(figuresOf));
});

test("a detached evaluation is followed, listed, resumed and cancelled", async () => {
  const start = [
    "eval",
    "counter",
    "--model",
    "mock",
    "--episodes",
    4,
    "--concurrency",
    1,
    "--budget-tokens",
    30,
  ];
  const id = (await cli.ok(onServer(...start, "--detach"))).trim();
  const paused = await cli.run(onServer("eval", "--attach", id));
  expect(paused).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Paused: The budget of 30 tokens is spent"),
  });
  expect(await cli.ok(onServer("list", "evaluations"))).toMatch(
    new RegExp(`${id} +mock +paused +1/4 +36 +The budget`),
  );
  expect(await cli.ok(onServer("eval", "--resume", id, "--budget-tokens", 1000))).toContain(
    `${id}: complete`,
  );

  const { evaluation_id } = await rig.evaluate({ budget: { tokens: 1 } });
  expect(await cli.json(onServer("eval", "--cancel", evaluation_id))).toMatchObject({ status: "cancelled" });
});

test("--like plays a sealed run's items", async () => {
  const [first] = (await rig.evaluate({ policy: "random", sealed: true })).runs;
  const second = await cli.json(onServer("eval", "counter", "--policy", "heuristic", "--like", first.run_id));
  const { pairs } = await rig.server.get(`/compare?a=${first.run_id}&b=${second.run_id}`);
  expect([second.sealed, pairs]).toEqual([true, 4]);
});

test.each([["locally"], ["hosted"]])("--samples sends several replies as one step, %s", async (where) => {
  const answers = ["Oslo", "Bern", "Bern"];
  rig.mock.answer = () => says(`<confidence>80</confidence><answer>${answers.shift()}</answer>`);
  const model = where === "hosted" ? ["--hosted", "--model", "mock"] : localModel();
  const flags = ["--episodes", 1, "--samples", 3, "--extra-body", '{"seed": 7}'];
  const result = await cli.json(onServer("eval", "calibration", ...flags, ...model));
  expect(rig.mock.requests.map(({ body }) => body.seed)).toEqual([7, 8, 9]);
  const run = result.runs?.[0] ?? result;
  expect(run).toMatchObject({ sampling: { n: 3 }, usage: { input_tokens: 30 } });
  const { steps } = await rig.server.get(`/runs/${run.run_id}/episodes/0`);
  expect(steps).toMatchObject([
    { metadata: { parsed_answer: "Bern", agreement_rate: expect.closeTo(2 / 3) } },
  ]);
});

test('level "auto" follows the results, and an item keeps its level in later epochs', async () => {
  const suite = [{ env: "ladder", episodes: 20, reset: { level: "auto" } }];
  const [run] = (await rig.evaluate({ policy: "heuristic", suite, epochs: 2, concurrency: 2 })).runs;
  const items = (await rig.episodesOf(run)).map(({ item_id }) => item_id);
  expect(items.slice(20)).toEqual(items.slice(0, 20));
  expect(run.level_50.level).toBeGreaterThan(5);
  expect(run.level_50.level).toBeLessThan(8);
});

test("--detach refuses a server that would end with the command", async () => {
  const { code, stderr } = await cli.run(["eval", "calibration", "--policy", "random", "--detach"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("needs a server that stays up")]);
});

test.each([
  [["--policy", "random"], undefined, "Name an environment"],
  [["counter", "--hosted", "--model", "mock", "--api-key", "k"], undefined, "leave out --api-key"],
  [["counter", "--policy", "random", "--budget-usd", "1"], undefined, "needs --hosted"],
  [["counter", "--policy", "random", "--samples", "2"], undefined, "--samples needs a model"],
  [["--attach", "eval_0", "--epochs", "2"], undefined, "cannot be used with"],
  [["--policy", "random"], "[[suite]]\nenv = counter", /suite\.toml: Invalid TOML.*2: +env = counter/s],
  [["--policy", "random"], '[[suite]]\nenv = "counter"\nepisode = 3', /suite\.toml: suite\.0: .*"episode"/],
])("%j is refused (%j)", async (flags, toml, cause) => {
  const file = join(cli.folder, "suite.toml");
  if (toml) await writeFile(file, toml);
  const { code, stderr } = await cli.run(onServer("eval", ...(toml ? [file] : []), ...flags));
  expect(code).toBe(1);
  expect(stderr).toMatch(cause);
});

test("an evaluation that scored only some items says so, and passes no gate", async () => {
  const whole = await rig.evaluate();
  const paused = await rig.evaluate({ concurrency: 1, budget: { tokens: 40 } });
  const gate = ({ evaluation_id }) =>
    cli.run(onServer("compare", whole.evaluation_id, evaluation_id, "--fail-if-worse"));
  const failure = (text) => ({ code: 1, stderr: expect.stringContaining(text) });
  expect(await gate(paused)).toMatchObject(failure("error: In b on counter, 3 of 4 episodes have not ended"));

  await rig.server.post(`/runs/${paused.runs[0].run_id}/close`);
  const { warnings } = await rig.resume(paused, { budget: { tokens: null } });
  expect(warnings).toEqual(["In the run of counter, 2 of 4 episodes have not ended"]);

  rig.mock.requests = [];
  rig.mock.answer = (request) =>
    rig.mock.requests.length <= 2 * TURNS ? addOnes(request) : says("", "content_filter");
  const filtered = await rig.evaluate({ concurrency: 1 });
  const [gated, followed, report] = await Promise.all([
    gate(filtered),
    cli.run(onServer("eval", "--attach", filtered.evaluation_id)),
    cli.ok(onServer("report", whole.evaluation_id, filtered.evaluation_id)),
  ]);
  expect(gated).toMatchObject(failure("error: In b on counter, 2 of 4 episodes failed"));
  expect(followed).toMatchObject(failure("Warning: In the run of counter, 2 of 4 episodes failed"));
  expect(report).toContain(`| mock-1, ${filtered.runs[0].run_id.slice(0, 12)} |`);
});
