import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll } from "vitest";
import WebSocket from "ws";
import { startRuntime } from "../src/cli/runtime.ts";
import { bundleLimited } from "./support/bundle.ts";

export const BUILT_IN = "src/worker.ts";
/** The small environments of test/support, and routes that break objects on purpose. */
export const RIGGED = "test/support/worker.ts";

const bundles = new Map();

/** The real Worker on real workerd, with a state folder of its own and production's limits. */
export class TestServer {
  log = [];

  /** `endpoints` is ENDPOINTS as an object, or a function that gives it, perhaps later, at each start. */
  constructor({
    entry = BUILT_IN,
    settings = {},
    endpoints = undefined,
    key = undefined,
    stateDir = undefined,
  } = {}) {
    Object.assign(this, { entry, settings, endpoints, key, stateDir });
  }

  async start() {
    if (!bundles.has(this.entry)) bundles.set(this.entry, bundleLimited(this.entry));
    this.stateDir ??= await mkdtemp(join(tmpdir(), "edge-gym-test-"));
    const endpoints = typeof this.endpoints === "function" ? await this.endpoints() : this.endpoints;
    this.runtime = await startRuntime({
      script: await bundles.get(this.entry),
      stateDir: this.stateDir,
      port: this.runtime?.port,
      settings: { ENDPOINTS: JSON.stringify(endpoints), ...this.settings },
      // For limits.ts, which must know whose invocation makes a request.
      compatibilityFlags: ["nodejs_als"],
      onLog: (line) => this.log.push(line),
    });
    this.url = this.runtime.url;
    return this;
  }

  /** `kill -9`, then a new process on the same port and folder. */
  async restart(changes = {}) {
    await this.runtime.stop();
    return Object.assign(this, changes).start();
  }

  async stop() {
    await this.runtime?.stop();
    if (this.stateDir) await rm(this.stateDir, { recursive: true, force: true });
    const breaches = this.breaches();
    if (breaches.length > 0)
      throw new Error(`This would fail on Cloudflare:\n${breaches.slice(0, 5).join("\n")}`);
  }

  breaches() {
    return this.log.filter((line) => line.includes('"event":"production_limit"'));
  }

  /** A string or bytes are sent as they are. `key: null` sends no key. */
  async request(method, path, body = undefined, { key = this.key, headers = {} } = {}) {
    const raw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const init = {
      method,
      body: raw ? body : JSON.stringify(body),
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
    };
    const response = await fetch(this.url + path, init).catch((error) => {
      // workerd closes a connection after 5 idle seconds, on a busy machine even with a request unread.
      if (!["UND_ERR_SOCKET", "ECONNRESET", "EPIPE"].includes(error.cause?.code)) throw error;
      return fetch(this.url + path, init);
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.startsWith("application/json");
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : text,
    };
  }

  /** Reads the raw reply only once the whole body is written, as Python's clients do. */
  async sendThenRead(method, path, body, { chunked }) {
    const socket = connect(this.runtime.port, "127.0.0.1").on("error", () => {});
    const framing = chunked ? "transfer-encoding: chunked" : `content-length: ${body.length}`;
    const [before, after] = chunked ? [`${body.length.toString(16)}\r\n`, "\r\n0\r\n\r\n"] : ["", ""];
    const head = `${method} ${path} HTTP/1.1\r\nhost: localhost\r\n${framing}\r\n\r\n${before}`;
    try {
      await promisify(socket.write.bind(socket))(
        Buffer.concat([Buffer.from(head), body, Buffer.from(after)]),
      );
      let reply = "";
      for await (const chunk of socket) {
        reply += chunk;
        if (reply.endsWith("}")) break;
      }
      return reply;
    } finally {
      socket.destroy();
    }
  }

  /** The body of a reply that must succeed. */
  async ok(method, path, body = undefined, options = undefined) {
    const reply = await this.request(method, path, body, options);
    if (reply.status !== 200)
      throw new Error(`${method} ${path}: ${reply.status} ${reply.text}\n${this.faults().join("\n")}`);
    return reply.body;
  }

  get(path, options = undefined) {
    return this.ok("GET", path, undefined, options);
  }

  post(path, body = {}, options = undefined) {
    return this.ok("POST", path, body, options);
  }

  faults() {
    return this.log.filter((line) => !line.startsWith('{"level":"info"')).slice(-5);
  }

  async socket(path, { key = this.key, headers = {} } = {}) {
    const ws = new WebSocket(this.url.replace("http", "ws") + path, {
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
    });
    const waiting = [];
    ws.on("message", (data) => waiting.shift().resolve(JSON.parse(data)));
    ws.on("close", (code) => {
      for (const { reject } of waiting.splice(0)) reject(new Error(`The socket closed with ${code}`));
    });
    await once(ws, "open");
    ws.on("error", () => {});
    const send = (frame) =>
      new Promise((resolve, reject) => {
        if (ws.readyState !== WebSocket.OPEN) return reject(new Error("The socket is closed"));
        waiting.push({ resolve, reject });
        ws.send(typeof frame === "string" || frame instanceof Uint8Array ? frame : JSON.stringify(frame));
      });
    const ok = async (type, data) => {
      const reply = await send({ type, data });
      if (reply.type === "error") throw new Error(reply.data.message);
      return reply.data;
    };
    return { ws, send, ok };
  }
}

/** A server for the tests of one file or `describe`. */
export function useServer(options = undefined) {
  const server = new TestServer(options);
  beforeAll(() => server.start());
  afterAll(() => server.stop());
  return server;
}
