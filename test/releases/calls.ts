// A recorded call is an HTTP method or one of the kinds below, and then its arguments. It names a role, never a key.
import { setTimeout as sleep } from "node:timers/promises";
import { KEYS } from "./server.ts";

const WAIT_MS = 30_000;

function send(server, method, path, body = undefined, { role = "admin", headers = {} } = {}) {
  return server.ok(method, path, body ?? undefined, { key: KEYS[role], headers });
}

/** Text is parsed, so that a later release may add fields. */
const KINDS = {
  async LINES(server, path) {
    const lines = (await server.get(path)).trim().split("\n");
    return lines.map((line) => JSON.parse(line));
  },

  /** The one message of a stream, whose data may come in pieces. */
  async EVENTS(server, ...call) {
    const events = (await send(server, ...call)).matchAll(/^event: (?:chunk|end|message)\ndata: ?(.*)$/gm);
    return JSON.parse(Array.from(events, ([, data]) => data).join(""));
  },

  async SOCKET(server, path, frames) {
    const { ws, send: sendFrame } = await server.socket(path);
    try {
      const replies = await Promise.all(frames.map(sendFrame));
      const error = replies.find(({ type }) => type === "error");
      if (error) throw new Error(`${path}: ${error.data.message}`);
      return replies;
    } finally {
      ws.close();
    }
  },

  async REFUSED(server, method, path, body, { role }) {
    const { status, body: reply } = await server.request(method, path, body, { key: KEYS[role] });
    if (status === 200) throw new Error(`${method} ${path} was not refused`);
    return { status, code: reply.code };
  },

  /** Sends the request, if any, and reads the run or evaluation once it has these fields. */
  async UNTIL(server, path, fields, request = undefined) {
    if (request) await send(server, ...request);
    const deadline = Date.now() + WAIT_MS;
    for (;;) {
      const reply = await server.get(path);
      if (Object.entries(fields).every(([name, value]) => reply[name] === value)) return reply;
      if (Date.now() > deadline)
        throw new Error(`${path} never had ${JSON.stringify(fields)}: ${JSON.stringify(reply)}`);
      await sleep(25);
    }
  },
};

export function replyTo(server, call) {
  const [kind, ...rest] = call;
  return kind in KINDS ? KINDS[kind](server, ...rest) : send(server, ...call);
}

/** `asked` counts the requests that reached a model meanwhile. */
export async function perform(server, call) {
  const before = server.mock.requests.length;
  const reply = await replyTo(server, call);
  return { call, reply, asked: server.mock.requests.length - before };
}
