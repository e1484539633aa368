import { once } from "node:events";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { GymClient } from "../../src/client/index.ts";
import { useCommandLine } from "./command-line.ts";
import { completion, useMockModel } from "./mock-model.ts";

const PULL = '{"move": "pull"}';
const SMALLEST = resolve("test/support/smallest.ts");
const cli = useCommandLine({ inProcess: true });
const model = useMockModel(() => PULL);

async function endpoint(answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return ["--model", "mock", "--base-url", `http://127.0.0.1:${server.address().port}/v1`];
}

test("it leaves no database's log behind", async () => {
  await cli.ok(["eval", "calibration", "--policy", "heuristic", "--episodes", 40]);
  const files = await readdir(join(cli.folder, ".edge-gym"), { recursive: true });
  expect(
    files.filter((name) => /^edge-gym-(Run|EpisodeHost).\w{64}/.test(name)).map((name) => name.split(".")[1]),
  ).toEqual(["sqlite", "sqlite"]);
});

test.each([[[]], [["--hosted"]]])(
  "an item that the task refuses fails, and no other is played in its place %j",
  async (flags) => {
    const lines = Array.from({ length: 10 }, (_, index) => {
      const ground_truth = index % 4 === 1 ? { priority: "high" } : { bug_type: "crash" };
      return JSON.stringify({
        id: `b${index}`,
        title: "It crashes",
        description: `Segfault ${index}`,
        ground_truth,
      });
    });
    await writeFile(join(cli.folder, "mix.jsonl"), lines.join("\n"));
    await cli.ok(["bank", "import", "bug-triage", "mix.jsonl", "--name", "mix"]);
    const evaluation = "eval bug-triage --bank mix --policy heuristic --epochs 2 --json".split(" ");
    const { code, stdout, stderr } = await cli.run([...evaluation, ...flags]);
    const summary = JSON.parse(stdout).runs?.[0] ?? JSON.parse(stdout);
    expect(summary).toMatchObject({ finished: 14, failed: 6, pending: 0, items: 7 });
    expect(code).toBe(1);
    expect(stdout + stderr).toContain("bank.b5: ");
  },
);

test("its figures hold every played episode, though a sealed run has failed others", async () => {
  const { url } = await cli.serve([], { env: { ADMIN_KEYS: "admin", AGENT_KEYS: "agent" } });
  const admin = new GymClient({ url, key: "admin" });
  const truths = [{ priority: "high" }, { priority: "low" }, { bug_type: "ui" }, { bug_type: "crash" }];
  const items = truths.map((ground_truth) => ({ title: "Slow", description: "Very", ground_truth }));
  await admin.uploadBank("bug-triage", "mix", items);
  const { run_id } = await admin.createRun({
    env: "bug-triage",
    sealed: true,
    reset: { bank: "mix", task_id: "task_1" },
  });
  model.answer = () => '{"bug_type": "ui"}';
  const flags = ["--run", run_id, "--url", url, "--key", "agent", "--json", ...model.flags];
  const { stdout } = await cli.run(["eval", "bug-triage", ...flags]);
  expect(JSON.parse(stdout)).toMatchObject({ finished: 2, failed: 2, pending: 0, mean_score: 0.5 });
});

test("it reads a compressed reply", async () => {
  const flags = await endpoint((_request, response) => {
    response.writeHead(200, { "content-type": "application/json", "content-encoding": "gzip" });
    response.end(gzipSync(JSON.stringify(completion(PULL))));
  });
  const summary = await cli.json(["eval", "environment", "--worker", SMALLEST, "--episodes", 2, ...flags]);
  expect(summary).toMatchObject({ finished: 2, mean_score: 1 });
});

test("it keeps its connection to a model that streams", async () => {
  const sockets = new Set();
  const flags = await endpoint((request, response) => {
    sockets.add(request.socket);
    const choices = [{ index: 0, delta: { content: PULL }, finish_reason: "stop" }];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ choices })}\n\ndata: [DONE]\n\n`);
  });
  const counts = ["--episodes", 5, "--concurrency", 1];
  expect((await cli.json(["eval", "environment", "--worker", SMALLEST, ...counts, ...flags])).finished).toBe(
    5,
  );
  expect(sockets.size).toBe(1);
});

test("it says that a redirect is not followed", async () => {
  const flags = await endpoint((_request, response) => response.writeHead(307, { location: "/other" }).end());
  const { stderr } = await cli.run(["eval", "environment", "--worker", SMALLEST, "--episodes", 1, ...flags]);
  expect(stderr).toContain("307 is a redirect, which is never followed");
});

test("it warns when it goes on with a run whose environment has been edited", async () => {
  const worker = join(cli.folder, "worker.ts");
  const source = (await readFile(SMALLEST, "utf8")).replace("../../src", resolve("src"));
  await writeFile(worker, source);
  const evaluate = () =>
    cli.run(["eval", "environment", "--worker", worker, "--episodes", 2, "--concurrency", 1, ...model.flags]);
  model.answer = () => (model.requests.length === 1 ? PULL : 401);
  await evaluate();
  const unchanged = await evaluate();
  expect(unchanged.stderr).toContain("Resuming");
  expect(unchanged.stderr).not.toContain("has changed");
  await writeFile(worker, source.replace('Number(move === "pull")', "0"));
  expect((await evaluate()).stderr).toMatch(/Warning: worker\.ts has changed since run_\w+ began/);
});
