import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const USAGE = { prompt_tokens: 10, completion_tokens: 2 };

export function delta(fields, finish_reason = null) {
  return { choices: [{ index: 0, delta: fields, finish_reason }] };
}

/** Sends server-sent events. A string is sent as it is. */
export function events(...all) {
  return (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const one of all) response.write(`data: ${typeof one === "string" ? one : JSON.stringify(one)}\n\n`);
    response.end();
  };
}

/** A model's streamed reply. */
export function says(content, finish_reason = "stop") {
  return events(delta({ content }), delta({}, finish_reason), { choices: [], usage: USAGE }, "[DONE]");
}

export function sends(status, body, headers = {}) {
  return (response) => {
    response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1", ...headers });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  };
}

/** An endpoint on loopback. `answer(request)` gives, perhaps later, a function that writes the response. */
export async function startMockEndpoint(answer) {
  const mock = { answer, requests: [] };
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming).catch(() => undefined);
    const request = { body, path: incoming.url, authorization: incoming.headers.authorization };
    mock.requests.push(request);
    (await mock.answer(request))(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  return Object.assign(mock, { host, url: `http://${host}`, stop });
}
