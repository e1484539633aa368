import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { startEpisode } from "../../src/core/play.ts";
import { callFor } from "../../src/core/tools/calls.ts";
import { codeReview } from "../../src/environments/code-review/index.ts";
import { useServer } from "../server.ts";
import { call } from "../support/calls.ts";
import { useCommandLine } from "./command-line.ts";
import { useMockModel } from "./mock-model.ts";

const SEED_1 = ["--seed", 1, "--split", "train"];
const script = startEpisode(codeReview, { seed: 1 })
  .play("oracle")
  .actions.map((action, index) => ({
    id: `id${index}`,
    type: "function",
    function: callFor(codeReview, action),
    extra_content: { google: { thought_signature: `signed${index}` } },
  }));

function saying(tool_calls) {
  const message = { role: "assistant", content: null, refusal: null, reasoning_content: "Hm.", tool_calls };
  return { choices: [{ index: 0, message, finish_reason: "tool_calls" }] };
}

/** OpenAI refuses a call with no answer after it, and vLLM arguments that are not JSON. */
function isRefused(messages) {
  return messages.some(({ tool_calls = [] }, at) =>
    tool_calls.some(
      ({ id, function: { arguments: text } }, index) =>
        messages[at + 1 + index]?.tool_call_id !== id || !text.endsWith("}"),
    ),
  );
}

/** Makes the oracle's calls, two at a time. */
function reviewer({ messages }) {
  const made = messages.filter(({ tool_call_id }) => tool_call_id?.startsWith("id")).length;
  return isRefused(messages) ? 400 : saying(script.slice(made, made + 2));
}

const server = useServer();
const cli = useCommandLine({ inProcess: true });
const model = useMockModel(reviewer);
const remote = () => ["--url", server.url];
const evaluation = (...flags) => ["eval", "code-review", "--episodes", 1, ...SEED_1, ...remote(), ...flags];
const rowOf = async ({ run_id }) =>
  JSON.parse(await cli.ok(["export", run_id, "--format", "chat", ...remote()]));

test("the loop in the docs finishes a many-step episode with the openai client", async () => {
  const [, loop] = /```js\n(.*?)\n```/s.exec(await readFile("docs/tools.md", "utf8"));
  expect(loop.split("\n").length).toBeLessThan(15);
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ["--input-type=module", "--eval", loop.replace("http://127.0.0.1:8787", server.url)],
    { env: { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: "none" } },
  );
  expect(Number(stdout)).toBe(1);
  expect(model.requests.length).toBeGreaterThan(1);
  expect(model.requests[0].tools).toHaveLength(4);
});

test("eval --tools plays by calls, and export writes them as chat templates read them", async () => {
  const run = await cli.json(evaluation(...model.flags, "--tools"));
  expect(run).toMatchObject({ finished: 1, mean_score: 1 });
  const { messages, tools } = await rowOf(run);
  expect(JSON.parse(tools)).toEqual(model.requests[0].tools);
  expect(messages.slice(0, 5).map(({ role }) => role)).toEqual([
    "user",
    "assistant",
    "tool",
    "tool",
    "assistant",
  ]);
  expect(messages[1]).toMatchObject({ content: "", reasoning_content: "Hm." });
  expect(messages[2]).toMatchObject({ tool_call_id: "id0", name: "flag_issue" });
  expect(messages.at(-1).role).toBe("assistant");
  expect(
    messages.flatMap(({ tool_calls = [] }) => tool_calls.map((made) => made.function.arguments)),
  ).toEqual(script.map((made) => JSON.parse(made.function.arguments)));
});

test("an interrupted evaluation goes on with the same conversation", async () => {
  const command = evaluation(...model.flags, "--tools", "--name", "interrupted", "--retries", 0);
  model.answer = (body) => (body.messages.length > 1 ? 500 : reviewer(body));
  expect((await cli.run(command)).code).toBe(1);
  model.answer = reviewer;
  expect((await cli.json(command)).mean_score).toBe(1);
  expect(model.requests[2].messages[1].tool_calls).toEqual(script.slice(0, 2));
  expect(model.requests[2].messages).toEqual(model.requests[1].messages);
});

test("broken arguments are scored, and do not get the conversation refused", async () => {
  model.answer = (body) =>
    body.messages.length > 1 ? reviewer(body) : saying([call("x", "flag_issue", '{"file')]);
  const run = await cli.json(evaluation(...model.flags, "--tools", "--name", "broken"));
  expect(run.finished).toBe(1);
  expect(run.mean_score).toBeLessThan(1);
  expect(model.requests[1].messages[2].content).toContain("is not JSON");
});

test("eval warns of calls that it does not read, and of a model that makes none", async () => {
  expect((await cli.run(evaluation(...model.flags))).stderr).toMatch(/held tool calls.*Add --tools/);
  model.answer = () => '{"action_type": "submit_review"}';
  const { stderr, code } = await cli.run(evaluation(...model.flags, "--tools", "--name", "prose"));
  expect([code, stderr]).toEqual([0, expect.stringContaining("no reply held a tool call")]);
});

test("a policy plays by tools too, in eval and in play", async () => {
  const { messages, score } = await rowOf(await cli.json(evaluation("--policy", "oracle", "--tools")));
  expect([score, messages.at(-1).tool_calls[0].function]).toEqual([
    1,
    { name: "submit_review", arguments: {} },
  ]);
  const shown = await cli.ok(["play", "code-review", ...SEED_1, "--tools", ...model.flags, ...remote()]);
  expect(shown).toMatch(/> flag_issue\(.*submit_review\(\{\}\).*Score 1/s);
});
