import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { escapeMarkdown } from "../../src/cli/results/markdown.ts";
import { RIGGED, useServer } from "../server.ts";
import { useCommandLine } from "./command-line.ts";

const settings = { ADMIN_KEYS: "admin", AGENT_KEYS: "agent", HOST_POOL: "2" };
const server = useServer({ entry: RIGGED, key: "admin", settings });
const cli = useCommandLine({ inProcess: true });
const at = (key = "admin") => ["--url", server.url, "--key", key];
const HOSTILE = '<img src=x onerror="alert(1)"> | *b* [l](http://e.test)\n# h';
const usage = { input_tokens: 1000, output_tokens: 50, usd: 0.125 };

/** Twelve episodes, of which the first `passes` pass. */
async function runOf(passes, body, key = "admin") {
  const { run_id } = await server.post("/runs", { env: "counter", episodes: 12, ...body });
  for (let played = 0; played < 12; played++) {
    const { episode_id } = await server.post("/envs/counter/reset", { run_id });
    const oracle = async () =>
      (
        await server.post("/envs/counter/rollouts", {
          rollouts: [
            {
              reset: { ...(await server.get(`/episodes/${episode_id}`)).reset, run_id: null },
              actions: [{ stop: true }],
            },
          ],
        })
      ).rollouts[0].steps[0].observation.target;
    const action = { add: played < passes ? await oracle() : 0, stop: true };
    await server.post("/envs/counter/step", { episode_id, action, usage }, { key });
  }
  await server.post(`/runs/${run_id}/close`);
  return run_id;
}

const runs = {};
beforeAll(async () => {
  runs.good = await runOf(12, { model: HOSTILE, system: "</dd><script>", reset: { seed: 0 } });
  runs.close = await runOf(10, { model: "close", reset: { seed: 0 } });
  runs.poor = await runOf(2, { model: "poor", reset: { seed: 0 } });
  runs.sealed = await runOf(12, { model: "sealed", sealed: true });
});

describe("compare", () => {
  const gate = (a, b) => cli.run(["compare", runs[a], runs[b], "--fail-if-worse", ...at()]);

  it("prints the paired result, and its warnings apart", async () => {
    const { code, stdout, stderr } = await cli.run(["compare", runs.good, runs.poor, ...at()]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^near +12 +1\.000 +0\.167 +-0\.833 +\[.*\] +0\.002 +0 +10 +2$/m);
    expect(stdout).toContain("b is worse than a by 0.833");
    expect(stderr).toContain("warning: Few pairs");
    expect(await cli.json(["compare", runs.poor, runs.good, ...at()])).toMatchObject({ pairs: 12, wins: 10 });
  });

  it("fails as a gate only if b is significantly worse, or nothing could be paired", async () => {
    const ends = await Promise.all([
      gate("good", "poor"),
      gate("poor", "good"),
      gate("good", "close"),
      gate("good", "sealed"),
    ]);
    expect(ends.map(({ code }) => code)).toEqual([1, 0, 0, 1]);
    expect(ends[3].stderr).toContain("error: Nothing could be paired");
  });

  it("goes through two evaluations run by run, and fails if one lacks a run", async () => {
    const entry = (task_id) => ({ env: "counter", episodes: 10, reset: { task_id, seed: 0 } });
    const evaluate = async (policy, suite) => {
      const { evaluation_id } = await server.post("/evaluations", { policy, suite });
      await expect
        .poll(async () => (await server.get(`/evaluations/${evaluation_id}`)).status, { timeout: 60_000 })
        .toBe("complete");
      return evaluation_id;
    };
    const a = await evaluate("heuristic", [entry("near"), entry("far")]);
    const b = await evaluate("oracle", [entry("far"), entry("near"), { env: "other", episodes: 1 }]);
    const { code, stdout, stderr } = await cli.run(["compare", a, b, "--fail-if-worse", "--json", ...at()]);
    const ofTask = (task) => ({ pairs: 10, difference: 0.75, by_task: { [task]: { wins: 10 } } });
    expect(JSON.parse(stdout).runs).toMatchObject([ofTask("near"), ofTask("far")]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("error: Only b has a run of other")]);
    expect((await cli.json(["report", a, b, ...at()])).runs).toHaveLength(5);
  });
});

describe("report", () => {
  it("writes a page that loads nothing and a table, in which users' text stays text", async () => {
    const table = await cli.ok(["report", runs.good, runs.poor, "--markdown", "table.md", ...at()]);
    expect(await readFile(join(cli.folder, "table.md"), "utf8")).toBe(table);
    expect(table).toMatch(
      /^\| counter \| poor \| 0\.167 \| \[0\.021, 0\.484\] \| 16\.7% \| 12 \|.* 12,600 \| \\\$1\.50 \|$/m,
    );
    expect(table).toContain(
      String.raw`&lt;img src=x onerror="alert(1)"&gt; \| \*b\* \[l\](http\://e.test) # h`,
    );
    expect(table).toContain("| 12 | 1.000 | 0.167 | -0.833 |");
    const page = await readFile(join(cli.folder, "report.html"), "utf8");
    expect(page).toContain("&lt;img src=x");
    expect(page).toContain("&lt;/dd&gt;&lt;script&gt;");
    expect(page).not.toMatch(/<(img|script|link)|url\(/);
  });

  it("escapes no more than it must", () => {
    expect(escapeMarkdown("gpt-4.1, task_1: _x_ \\")).toBe("gpt-4.1, task_1: \\_x\\_ \\\\");
  });

  it("says so if the key may not compare", async () => {
    expect(await cli.ok(["report", runs.good, runs.poor, ...at("agent")])).toContain("Not compared");
  });
});

it("the leaderboard shows cost, and the ranks that are not told apart", async () => {
  await runOf(11, { model: "second", sealed: true }, "agent");
  await runOf(0, { model: "last", sealed: true });
  const board = await cli.ok(["list", "leaderboard", ...at()]);
  expect(board).toMatch(
    /^1 \(1–2\) +sealed .* 12,600 +\$1\.50\n2 \(1–2\) +second .*\$1\.50 \(claimed\)\n3 +last/m,
  );
});

it("export filters and sorts on the server, and a chat row has the run's system message", async () => {
  const exported = async (...args) =>
    (await cli.ok(["export", ...args, ...at()]))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const failures = await exported(runs.close, "--passed", "false", "--order", "desc");
  expect(failures.map(({ number }) => number)).toEqual([11, 10]);
  const [row] = await exported(runs.good, "--format", "chat", "--passed");
  expect(row.messages[0]).toEqual({ role: "system", content: "</dd><script>" });
});
