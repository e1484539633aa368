import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach } from "vitest";

export function completion(content, finish_reason = "stop") {
  return {
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason }],
    usage: { prompt_tokens: 10, completion_tokens: 2 },
  };
}

/**
 * An OpenAI-compatible endpoint on loopback. `answer(body)` gives the reply's text, a status to fail
 * with, or a whole body; each test starts with `usual`.
 */
export function useMockModel(usual) {
  const mock = { url: "", flags: [], answer: usual, requests: [], mostAtOnce: 0 };
  let atOnce = 0;
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    mock.requests.push({ ...body, path: request.url, authorization: request.headers.authorization });
    mock.mostAtOnce = Math.max(mock.mostAtOnce, ++atOnce);
    response.on("close", () => atOnce--);
    const answer = await mock.answer(body);
    const isFailure = typeof answer === "number";
    const reply = typeof answer === "string" ? completion(answer) : answer;
    response.writeHead(isFailure ? answer : 200, {
      "content-type": "application/json",
      "retry-after-ms": "1",
    });
    response.end(JSON.stringify(isFailure ? { error: { message: "planted failure" } } : reply));
  });
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    mock.url = `http://127.0.0.1:${server.address().port}/v1`;
    mock.flags = ["--model", "mock", "--base-url", mock.url];
  });
  beforeEach(() => {
    Object.assign(mock, { answer: usual, requests: [], mostAtOnce: 0 });
  });
  afterAll(() => {
    server.closeAllConnections();
    server.close();
  });
  return mock;
}
