import { chmod, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { pythonTests } from "../../examples/python-tests/environment.ts";
import { startEpisode } from "../../src/testing/index.ts";
import { useCommandLine } from "../cli/command-line.ts";
import { checkExample, serveExample } from "./example.ts";
import { startSandbox } from "./sandbox-service.ts";

const cli = useCommandLine();
checkExample(cli, pythonTests, 5000);

test.each([
  "Sure: ```python\r\nCODE```",
  "```\nCODE```\nIt prints\n```text\n4\n```",
  '```\n{"code": "CODE"}\n```',
  "CODE",
])("the code is read from %j", (text) => {
  const answers = { sandbox: ({ code }) => ({ passed: code === "CODE", reason: "" }) };
  expect(startEpisode(pythonTests, {}, { answers }).step({ text }).reward).toBe(1);
});

test("a dict in the code is not read as the action", () => {
  const code = 'def status():\n    return {"code": "ok"}\n';
  const answers = { sandbox: (request) => ({ passed: request.code === code, reason: "" }) };
  const text = `\`\`\`python\n${code}\`\`\``;
  expect(startEpisode(pythonTests, {}, { answers }).step({ text }).reward).toBe(1);
});

async function serve(env = undefined) {
  const sandbox = await startSandbox(env);
  onTestFinished(sandbox.stop);
  return serveExample(cli, pythonTests, { sandbox: sandbox.endpoint });
}

test("a server grades a bank's problem, and answers while an endless program runs", async () => {
  const { gym, answer } = await serve();
  const item = {
    prompt: 'def double(n):\n    """Twice n."""\n',
    entry_point: "double",
    test: "assert double(3) == 6",
    canonical_solution: "    return 2 * n",
  };
  await gym.uploadBank("python-tests", "mine", [item]);
  const endless = answer({ bank: "mine" }, { code: "    while True: pass" });
  const meanwhile = gym.reset("python-tests").then(() => gym.health());
  expect(await Promise.race([endless.then(() => "endless"), meanwhile.then(() => "others")])).toBe("others");
  expect(await endless).toMatchObject({ reward: 0, done: true });

  const text = "So:\n```python\ndef double(n):\n    return n + n\n```\nUse it as\n```python\ndouble(1)\n```";
  expect((await answer({ bank: "mine" }, { text })).reward).toBe(1);
  for (let seed = 0; seed < 10; seed++) {
    const code = startEpisode(pythonTests, { seed }).plan.item.canonical_solution;
    expect((await answer({ seed }, { code })).reward, `seed ${seed}`).toBe(1);
  }
});

test("a sandbox that cannot start is a fault, and spends no step", async () => {
  await chmod(cli.folder, 0o755);
  await writeFile(join(cli.folder, "bwrap"), "#!/bin/sh\necho 'bwrap: refused' >&2; exit 1", { mode: 0o755 });
  const { gym } = await serve({ PATH: cli.folder });
  const { episode_id } = await gym.reset("python-tests");
  await expect(gym.step("python-tests", episode_id, { code: "" })).rejects.toMatchObject({ status: 503 });
  expect((await gym.state("python-tests", episode_id)).step_count).toBe(0);
});
