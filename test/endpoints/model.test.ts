import { afterAll, expect, it } from "vitest";
import { askModel } from "../../src/endpoints/model.ts";
import { readEndpoints } from "../../src/endpoints/setting.ts";
import { delta, events, says, sends, startMockEndpoint } from "../support/mock-endpoint.ts";

const mock = await startMockEndpoint(() => says("hi"));
afterAll(mock.stop);

const POST_OPTIONS = { timeoutMs: 20_000, retries: 1, longestWaitMs: 5, answerBytes: 10_240 };

/** The endpoint gives these answers in turn, and then the last one again. */
function ask(answers, { messages = [], endpoint = {}, ...postOptions } = {}) {
  mock.requests = [];
  mock.answer = () => answers[mock.requests.length - 1] ?? answers.at(-1);
  const model = { base_url: `${mock.url}/v1/`, model: "m", api_key: "k", ...endpoint };
  return askModel(model, { messages }, { ...POST_OPTIONS, ...postOptions });
}
const failed = (status, message, more = {}) => sends(status, { error: { message, ...more } });
const call = (id, name, given) => ({ id, type: "function", function: { name, arguments: given } });

it("gathers text, reasoning, interleaved tool calls and priced usage from a stream", async () => {
  const usage = {
    prompt_tokens: 1000,
    completion_tokens: 500,
    completion_tokens_details: { reasoning_tokens: 400 },
  };
  const stream = events(
    delta({ role: "assistant", content: null, reasoning: "Let ", reasoning_content: "Let " }),
    delta({ reasoning: "me see" }),
    delta({ content: "Sure", tool_calls: [{ index: 0, ...call("a", "add", '{"n"') }] }),
    delta({
      tool_calls: [
        { index: 1, ...call("b", "stop", "") },
        { index: 0, function: { arguments: ":1}" } },
      ],
    }),
    delta({}, "tool_calls"),
    { choices: [], usage },
    "[DONE]",
  );
  expect(await ask([stream], { endpoint: { price: { input: 2, output: 8 } } })).toEqual({
    message: {
      role: "assistant",
      content: "Sure",
      reasoning_content: "Let me see",
      tool_calls: [call("a", "add", '{"n":1}'), call("b", "stop", "{}")],
    },
    finish_reason: "tool_calls",
    usage: { input_tokens: 1000, output_tokens: 500, reasoning_tokens: 400, usd: 0.006 },
  });
  expect(mock.requests).toMatchObject([
    {
      path: "/v1/chat/completions",
      authorization: "Bearer k",
      body: { model: "m", stream: true, stream_options: { include_usage: true } },
    },
  ]);
});

it("reads a stream that is cut at every byte, with comments and CRLF", async () => {
  const bytes = Buffer.from(`: working\r\n\r\ndata: ${JSON.stringify(delta({ content: "é😀" }, "stop"))}`);
  const dribble = async (response) => {
    response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8" });
    for (const byte of bytes)
      await new Promise((sent) => response.write(Buffer.of(byte), () => setImmediate(sent)));
    response.end();
  };
  expect((await ask([dribble])).message.content).toBe("é😀");
});

it("reads a whole completion, with parts, calls that have no index, and a reported cost", async () => {
  const content = [
    { type: "thinking", thinking: [{ text: "hm" }] },
    { type: "text", text: "ok" },
  ];
  const message = { content, tool_calls: [call("a", "f", { n: 1 }), call(undefined, "g", "{}")] };
  const reply = await ask([sends(200, { choices: [{ message }], usage: { prompt_tokens: 1, cost: 0.5 } })]);
  expect(reply).toMatchObject({ message: { content: "ok", reasoning_content: "hm" }, usage: { usd: 0.5 } });
  expect(reply.message.tool_calls).toEqual([call("a", "f", '{"n":1}'), call("call_1", "g", "{}")]);
});

it.each([
  ["a 429", failed(429, "slow down")],
  ["a 429 inside a 200", failed(200, "upstream", { code: 429 })],
  ["an error in mid-stream", events(delta({ content: "ha" }), { error: { message: "overloaded" } })],
  ["a stream that just ends", events(delta({ content: "ha" }))],
  ["an aborted generation", says("ha", "abort")],
  ["a generation that ran out of resources", says("ha", "insufficient_system_resource")],
  ["a context that other requests helped to fill", failed(500, "Context size has been exceeded.")],
  ["a dropped connection", (response) => response.destroy()],
  ["a proxy's page", sends(200, "<html>")],
  ["no choice", sends(200, { choices: [] })],
])("tries again after %s, and keeps none of it", async (_, failure) => {
  expect((await ask([failure, says("whole")])).message.content).toBe("whole");
  await expect(ask([failure])).rejects.toMatchObject({ kind: "down" });
  expect(mock.requests).toHaveLength(2);
});

it.each([
  ["hopeless", failed(401, "Incorrect key")],
  ["hopeless", failed(429, "Check your plan", { code: "insufficient_quota" })],
  ["hopeless", failed(400, "'max_tokens' is not supported", { code: "unsupported_parameter" })],
  ["hopeless", sends(307, "", { location: `${mock.url}/elsewhere` })],
  ["refused", failed(403, "Your input was flagged")],
  ["refused", failed(400, "Roles must alternate")],
  ["refused", says("", "content_filter")],
  ["refused", says("x".repeat(20_000))],
  ["overflow", failed(400, "This model's maximum context length is 4096 tokens")],
  ["overflow", events({ error: { code: 400, message: "the request exceeds the available context size" } })],
  ["down", sends(429, "", { "retry-after-ms": "60000" })],
])("gives up at once, as %s (%#)", async (kind, failure) => {
  await expect(ask([failure])).rejects.toMatchObject({ kind });
  expect(mock.requests).toHaveLength(1);
});

const thought = (reasoning_tokens) => ({ completion_tokens_details: { reasoning_tokens } });
const counted = { prompt_tokens: 100, completion_tokens: 10 };
const withReasoning = { input_tokens: 100, output_tokens: 1010, reasoning_tokens: 1000, usd: 2.12 };

it.each([
  ["reasoning that only the total shows", { ...counted, total_tokens: 1110 }, withReasoning],
  ["reasoning beside the completion", { ...counted, total_tokens: 1110, ...thought(1000) }, withReasoning],
  ["the same with no total", { ...counted, ...thought(1000) }, withReasoning],
  [
    "reasoning within the completion",
    { prompt_tokens: 100, completion_tokens: 1010, total_tokens: 1110, ...thought(1000) },
    withReasoning,
  ],
  ["zeros", { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 }, undefined],
  ["a total alone", { total_tokens: 110 }, undefined],
])("reads usage with %s", async (_, usage, expected) => {
  const stream = events({ ...delta({ content: "ok" }, "stop"), usage }, { choices: [], usage: {} }, "[DONE]");
  const reply = await ask([stream], { endpoint: { price: { input: 1000, output: 2000 } } });
  expect(reply.usage).toEqual(expected);
});

it("knows a cut-off reply by other vendors' words", async () => {
  expect((await ask([says("ha", "model_length")])).finish_reason).toBe("length");
  expect((await ask([says("ha", "MAX_TOKENS")])).finish_reason).toBe("length");
  await expect(ask([says("ha", "SAFETY")])).rejects.toThrow("withheld");
});

it("times out a stream that stalls after its headers", async () => {
  const stall = (response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).write(": wait\n\n");
  await expect(ask([stall], { timeoutMs: 200, retries: 0 })).rejects.toThrow("no answer within 0.2 s");
});

it("drops the stream's options, then the stream, where they are refused", async () => {
  const whole = sends(200, { choices: [{ message: { content: "ok" } }] });
  await ask([
    failed(422, "stream_options: extra input"),
    failed(400, "You may not stream this model"),
    whole,
  ]);
  const sent = mock.requests.map(({ body }) => [body.stream, "stream_options" in body]);
  expect(sent).toEqual([
    [true, true],
    [true, false],
    [false, false],
  ]);
});

it("sends back no empty turn, and reasoning only beside tool calls", async () => {
  const calling = {
    role: "assistant",
    content: "",
    reasoning_content: "hm",
    tool_calls: [call("a", "f", "{}")],
  };
  await ask([says("ok")], {
    messages: [{ role: "assistant", content: "", reasoning_content: "hm" }, calling],
  });
  expect(mock.requests[0].body.messages).toEqual([{ role: "assistant", content: "(no reply)" }, calling]);
});

it.each([
  ['{"judge": {"api_key": "sk-private', "not JSON"],
  ['{"judge": {"base_url": "private:8000", "model": "m"}}', "judge.base_url"],
  ['{"judge": {"base_url": "http://private/v1"}}', "judge.model"],
  ['{"marker": {"url": "http://private", "apikey": "private"}}', "apikey"],
  ['{"marker": {"url": "http://me:private@localhost"}}', "as api_key"],
  ['{"http://private": {}}', "a name must be"],
])("names the fault in the setting %s, and quotes no value", (setting, cause) => {
  expect(() => readEndpoints(setting)).toThrow(cause);
  expect(() => readEndpoints(setting)).not.toThrow("private");
});
