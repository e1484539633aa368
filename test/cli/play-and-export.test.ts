import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { GymClient } from "../../src/client/index.ts";
import { RIGGED, useServer } from "../server.ts";
import { useCommandLine } from "./command-line.ts";

const server = useServer({ entry: RIGGED });
const cli = useCommandLine({ inProcess: true });
const parseLines = (text) => text.trim().split("\n").map(JSON.parse);

describe("play", () => {
  const play = (...flags) => ["play", "counter", "--url", server.url, ...flags];

  test("takes typed actions, spends no step on a slip, and goes on later", async () => {
    const item = ["--reset", '{"item": {"target": 5}}'];
    const first = await cli.run(play(...item), {
      input: '{"add": "two"}\n\n/hint oracle\nI say {"add": 2}\n',
    });
    expect(first.stderr).toContain("no step was spent: action.add");
    expect(first.stderr).toContain('{"add":5,"stop":true}');
    const [, id] = /--resume (\S+)/.exec(first.stderr);
    const rest = await cli.ok(play("--resume", id), { input: '{"add": 3, "stop": true}\n' });
    expect(rest).toContain("Score 1.000 (passed), return 0.750");
  });

  test("prints each result of a policy as a line of JSON", async () => {
    const results = parseLines(
      await cli.ok(play("--policy", "oracle", "--seed", 7, "--task", "far", "--json")),
    );
    expect(results).toMatchObject([
      { metadata: { seed: 7, task_id: "far" } },
      { done: true, metadata: { score: 1 } },
    ]);
  });

  test("lets no text drive the terminal", async () => {
    await server.post("/runs", { env: "counter", name: "a\u001b[2Jb\nc" });
    expect(await cli.ok(["list", "runs", "--url", server.url])).toContain("a\uFFFD[2Jb c");
  });
});

describe("export", () => {
  let runId = "";
  const exported = (...flags) => ["export", runId, "--url", server.url, ...flags];

  beforeAll(async () => {
    const gym = new GymClient({ url: server.url });
    ({ run_id: runId } = await gym.createRun({ env: "counter" }));
    const play = async (options, actions) => {
      const { episode_id } = await gym.reset("counter", { run_id: runId, item: { target: 3 }, ...options });
      for (const action of actions) await gym.step("counter", episode_id, action);
    };
    await play({ prompt: true, tags: ["good"] }, [
      { text: '\ud800 {"add": 1}', tokens_used: 4 },
      { add: 2, stop: true },
    ]);
    await play({}, [{ add: 1, stop: true }]);
    await play({}, [{ add: 1 }]);
    await gym.closeRun(runId);
  });

  test("writes the run's own records, filtered", async () => {
    expect(await cli.ok(exported())).toBe(await server.get(`/runs/${runId}/export`));
    expect(parseLines(await cli.ok(exported("--tag", "good")))).toMatchObject([{ number: 0 }]);
    expect(parseLines(await cli.ok(exported("--min-score", 0.5)))).toMatchObject([{ number: 0 }]);
  });

  test("writes finished episodes as chats, in types that Arrow can load", async () => {
    expect(await cli.json(exported("--format", "chat", "--out", "chat.jsonl"))).toMatchObject({
      episodes: 2,
    });
    const text = await readFile(join(cli.folder, "chat.jsonl"), "utf8");
    const { initial, steps } = await server.get(`/runs/${runId}/episodes/0`);
    const [prompted, bare] = parseLines(text);
    expect(prompted.messages).toEqual([
      { role: "user", content: initial.metadata.prompt },
      { role: "assistant", content: '\uFFFD {"add": 1}' },
      { role: "user", content: steps[0].metadata.prompt },
      { role: "assistant", content: '{"add":2,"stop":true}' },
    ]);
    expect(JSON.parse(bare.messages[0].content)).toMatchObject({ total: 0 });
    expect(text).toContain('"score":1.0,');
  });

  test("leaves an earlier file as it was when it fails", async () => {
    await writeFile(join(cli.folder, "kept.jsonl"), "kept");
    const { code } = await cli.run(["export", "run_unknown", "--url", server.url, "--out", "kept.jsonl"]);
    expect(code).toBe(1);
    expect(await readFile(join(cli.folder, "kept.jsonl"), "utf8")).toBe("kept");
    expect(await readdir(cli.folder)).toEqual(["kept.jsonl"]);
  });
});
