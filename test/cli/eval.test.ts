import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { RIGGED, useServer } from "../server.ts";
import { until, useCommandLine } from "./command-line.ts";
import { completion, useMockModel } from "./mock-model.ts";

const ADMIN = "admin-key";
const AGENT = "agent-key";
const TURNS = 3;

/** Plays `counter` in three turns. */
function addOnes({ messages }) {
  const turn = messages.filter(({ role }) => role === "user").length;
  return `I add one. {"add": 1, "stop": ${turn === TURNS}}`;
}

const server = useServer({ entry: RIGGED, key: ADMIN, settings: { ADMIN_KEYS: ADMIN, AGENT_KEYS: AGENT } });
const cli = useCommandLine({ inProcess: true });
const model = useMockModel(addOnes);

const evaluation = (...flags) => ["eval", "counter", "--url", server.url, "--key", ADMIN, ...flags];
const byModel = (name, ...flags) => evaluation(...model.flags, "--name", name, ...flags);

/** All that a run holds, apart from its ids and times. */
async function contentOf({ run_id, name: _name, created_at: _created, curve, ...summary }) {
  const lines = (await server.get(`/runs/${run_id}/export`)).trim().split("\n").map(JSON.parse);
  const episodes = lines.map(({ number, seed, task_id, initial, steps }) => ({
    ...{ number, seed, task_id },
    first: initial.observation,
    steps: steps.map(({ action, observation, reward }) => ({ action, observation, reward })),
  }));
  return { summary, curve: curve.map(({ at: _at, ...point }) => point), episodes };
}

describe("a policy", () => {
  test("is evaluated in a locked run", async () => {
    expect(await cli.json(evaluation("--policy", "random", "--episodes", 1))).toMatchObject({ locked: true });
  });

  test("gives the run's summary, and the same result at any concurrency", async () => {
    const flags = ["--policy", "random", "--episodes", 12, "--task", "all", "--seed", 40];
    const first = await cli.json(evaluation(...flags, "--concurrency", 1));
    const second = await cli.json(evaluation(...flags));
    expect(first).toEqual(await server.get(`/runs/${first.run_id}`));
    expect(first).toMatchObject({ status: "complete", by_task: { near: { count: 6 }, far: { count: 6 } } });
    expect(second.run_id).not.toBe(first.run_id);
    const content = await contentOf(first);
    expect(await contentOf(second)).toEqual(content);
    expect(content.episodes.map(({ seed }) => seed)).toEqual(Array.from({ length: 12 }, (_, at) => 40 + at));
  });

  test("plays each item of a bank once, and prints a table with intervals", async () => {
    await server.ok(
      "PUT",
      "/envs/counter/banks/small",
      '{"target":1}\n{"target":5}\n{"target":6}\n{"target":7}\n',
    );
    const table = await cli.ok(
      evaluation("--policy", "heuristic", "--bank", "small", "--rules", "reference"),
    );
    expect(table).toContain("counter, policy:heuristic, reference rules, bank small@1");
    expect(table).toMatch(/^near +4 +0\.438 +\[0\.112, 0\.827\] +0\.125 +\[-0\.556, 0\.682\] +25%$/m);
  });
});

describe("a model", () => {
  test("is sent each prompt and its own replies, a few episodes at a time", async () => {
    model.answer = (body) => sleep(30, addOnes(body));
    const sampling = [
      "--system",
      "Count.",
      "--temperature",
      0,
      "--max-tokens",
      9,
      "--extra-body",
      '{"top_k":3}',
    ];
    const summary = await cli.json(byModel("talk", "--episodes", 5, "--concurrency", 2, ...sampling), {
      env: { OPENAI_API_KEY: "sk-test" },
    });
    expect(summary).toMatchObject({ model: "mock", finished: 5, mean_score: 0.25, mean_return: -0.375 });
    expect(model.mostAtOnce).toBe(2);
    const { initial, steps } = await server.get(`/runs/${summary.run_id}/episodes/0`);
    expect(model.requests.at(-1)).toMatchObject({
      ...{
        path: "/v1/chat/completions",
        authorization: "Bearer sk-test",
        temperature: 0,
        max_tokens: 9,
        top_k: 3,
      },
      messages: [
        { role: "system", content: "Count." },
        { role: "user", content: initial.metadata.prompt },
        ...steps.slice(0, -1).flatMap(({ action, metadata }) => [
          { role: "assistant", content: action.text },
          { role: "user", content: metadata.prompt },
        ]),
      ],
    });
  });

  test("gets the same result when the server is killed, and when the command is", async () => {
    const flags = ["--episodes", 12, "--task", "near,far", "--concurrency", 4, "--json"];
    const calm = await contentOf(JSON.parse(await cli.ok(byModel("calm", ...flags))));

    model.requests = [];
    const shaken = cli.start(byModel("shaken", ...flags));
    await until(() => shaken.stderr.includes("Starting"));
    await server.restart();
    for (const requests of [5, 20]) {
      await until(() => model.requests.length >= requests);
      await server.restart();
    }
    expect(await contentOf(JSON.parse((await shaken.ended).stdout))).toEqual(calm);
    expect(model.requests).toHaveLength(12 * TURNS);

    model.requests = [];
    model.answer = (body) => (model.requests.length > 17 ? new Promise(() => {}) : addOnes(body));
    const cut = cli.start(byModel("cut", ...flags));
    await until(() => model.requests.length === 17 + 4);
    cut.child.kill("SIGKILL");
    Object.assign(model, { answer: addOnes, requests: [] });
    const resumed = await cli.run(byModel("cut", ...flags));
    expect(resumed.stderr).toContain(`Resuming ${/run_\w+/.exec(cut.stderr)}`);
    expect(await contentOf(JSON.parse(resumed.stdout))).toEqual(calm);
    expect(model.requests).toHaveLength(12 * TURNS - 17);
  });

  test("has its errors kept out of the scores, and the same command plays what they left", async () => {
    const failures = [500, 400, { choices: [] }, completion(null, "content_filter")];
    model.answer = (body) => failures.shift() ?? addOnes(body);
    const command = byModel("errors", "--episodes", 6, "--retries", 0, "--json");
    const failed = await cli.run(command);
    expect(failed.code).toBe(1);
    expect(failed.stderr).toContain("1 × Model error: 500 planted failure");
    expect(failed.stderr).toContain("4 of 6 episodes are unfinished");
    expect(JSON.parse(failed.stdout)).toMatchObject({
      finished: 2,
      pending: 4,
      abandoned: 0,
      mean_score: 0.25,
    });

    failures.push(429, 503);
    const mended = JSON.parse(await cli.ok([...command, "--retries", 2]));
    expect(mended).toMatchObject({ run_id: JSON.parse(failed.stdout).run_id, finished: 6, mean_score: 0.25 });
  });

  test("is scored on an empty reply, which is its own failure", async () => {
    model.answer = (body) => (body.messages.length === 1 ? completion(null, "length") : '{"stop": true}');
    const { stdout, stderr } = await cli.run(byModel("empty", "--episodes", 1, "--json"));
    expect(JSON.parse(stdout)).toMatchObject({ finished: 1, mean_return: -0.625 });
    expect(stderr).toContain("1 reached the token limit");
  });

  test("is asked no more once its key is refused, and --fresh leaves that run behind", async () => {
    model.answer = () => until(() => model.requests.length >= 2).then(() => 401);
    const command = byModel("refused", "--episodes", 10, "--concurrency", 2, "--json");
    const refused = JSON.parse((await cli.run(command)).stdout);
    expect(refused).toMatchObject({ finished: 0, mean_score: null });
    expect(model.requests).toHaveLength(2);
    model.answer = addOnes;
    expect(JSON.parse(await cli.ok([...command, "--fresh"])).run_id).not.toBe(refused.run_id);
    expect(await server.get(`/runs/${refused.run_id}`)).toMatchObject({
      abandoned: refused.pending,
      mean_score: null,
    });
  });
});

describe("a sealed run", () => {
  test("is ranked only once no error is left, with no zero for it", async () => {
    const failures = [500];
    model.answer = (body) => failures.shift() ?? addOnes(body);
    const command = byModel("sealed", "--sealed", "--episodes", 3, "--retries", 0);
    expect((await cli.run(command)).code).toBe(1);
    expect((await server.get("/leaderboard")).boards).toEqual([]);
    await cli.ok(command);
    const board = await cli.ok(["list", "leaderboard", "--url", server.url, "--key", AGENT]);
    expect(board).toMatch(/^ +1 +mock +sealed +0\.250/m);
  });

  test("that an admin made is played with an agent key", async () => {
    const { run_id } = await server.post("/runs", { env: "counter", sealed: true, episodes: 4 });
    const env = { EDGE_GYM_URL: server.url, EDGE_GYM_KEY: AGENT };
    const summary = await cli.json(["eval", "counter", "--run", run_id, ...model.flags], { env });
    expect(summary).toMatchObject({ run_id, status: "complete", finished: 4 });
  });
});

test.each([
  [[], "Say who plays"],
  [["--policy", "random", "--model", "m"], "not both"],
  [["--model", "m", "--base-url", "localhost:8000"], "--model needs --base-url"],
  [["--policy", "best"], 'Unknown policy "best"; counter has oracle, random, heuristic'],
  [["--policy", "random", "--task", "mid"], 'Unknown task "mid"; counter has near, far'],
  [["--policy", "random", "--episodes", "1.5"], "must be a whole number, 1 or more"],
  [["--policy", "oracle", "--sealed"], "cannot play a sealed run"],
  [["--policy", "random", "--reset", '{"phaze":1}'], "reset.phaze: counter has no such reset option"],
  [["--policy", "random", "--key", AGENT], "needs an admin key"],
])("%j is refused, and makes no run", async (flags, cause) => {
  const before = await server.get("/runs?limit=1");
  expect(await cli.run(evaluation(...flags))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(cause),
  });
  expect((await server.get("/runs?limit=1")).runs[0]?.run_id).toBe(before.runs[0]?.run_id);
});
