import { once } from "node:events";
import { describe, expect, it } from "vitest";
import WebSocket from "ws";
import { RIGGED, useServer } from "../server.ts";
import { connect } from "./mcp-client.ts";

const MCP = "/envs/counter/mcp";
const WS = "/envs/counter/ws";

const message = (method, params = {}) => ({ jsonrpc: "2.0", id: 1, method, params });
const toolCall = (name, args = {}, more = {}) => message("tools/call", { name, arguments: args, ...more });
const names = ({ tools }) => tools.map(({ name }) => name);

async function newSession(server, query = "") {
  const { session_id } = (await server.post(MCP + query, message("openenv/session/create"))).result;
  const rpc = (method, params = {}, options = undefined) =>
    server.post(MCP, message(method, { ...params, session_id }), options);
  return { session_id, rpc, call: (name, args = {}) => rpc("tools/call", { name, arguments: args }) };
}

describe.each(["0", "2"])("OpenEnv's sessions, with HOST_POOL=%s", (HOST_POOL) => {
  const server = useServer({ entry: RIGGED, key: "one", settings: { HOST_POOL, ADMIN_KEYS: "one,two" } });

  it("shares each episode of a socket with POST, across a restart", async () => {
    const { session_id, rpc, call } = await newSession(server);
    const { ok } = await server.socket(`${WS}?session_id=${session_id}`);
    expect((await call("act")).error.message).toContain("reset first");
    await ok("reset", { start: 10 });
    await ok("reset", { start: 20, episode_id: "elsewhere" });
    expect((await call("act", { add: 1 })).result.data.observation.total).toBe(21);
    expect((await ok("step", { add: 1 })).observation.total).toBe(22);

    await server.restart();
    expect((await call("act", { add: 1 })).result).toMatchObject({ is_error: false, data: { step: 3 } });
    const again = await server.socket(`${WS}?session_id=${session_id}`);
    expect(await again.ok("state")).toMatchObject({ episode_id: "elsewhere", step_count: 3 });

    expect((await rpc("openenv/session/close")).result).toEqual({ session_id, closed: true });
    expect((await call("observe")).error.code).toBe(-32602);
    await expect(again.ok("reset")).rejects.toThrow("No session has this id");
    expect((await server.get("/episodes/elsewhere")).step_count).toBe(3);
  });

  it("lets a model start episodes until a harness attaches", async () => {
    const { session_id, rpc, call } = await newSession(server, "?start=5");
    expect(names((await rpc("tools/list")).result)).toEqual(["start_episode", "act", "observe"]);
    await call("start_episode");
    await call("act", { stop: true });
    expect((await call("start_episode")).result.data.observation).toEqual({ total: 5, played: 1 });
    await server.socket(`${WS}?session_id=${session_id}`);
    expect(names((await rpc("tools/list")).result)).toEqual(["act", "observe"]);
    expect((await call("start_episode")).error.message).toContain("Unknown tool");
  });

  it("belongs to its key and its environment", async () => {
    const { session_id, rpc } = await newSession(server);
    const forged = session_id.replace(/.{24}$/, "0".repeat(24));
    const replies = [
      await rpc("tools/list", {}, { key: "two" }),
      await rpc("openenv/session/close", {}, { key: "two" }),
      await server.post("/envs/other/mcp", message("tools/list", { session_id })),
      await server.post(MCP, message("tools/list", { session_id: forged })),
      await server.post(
        MCP,
        message("tools/list", { session_id: `ses_${"0".repeat(64)}_1_${"0".repeat(24)}` }),
      ),
    ];
    for (const { error } of replies) expect(error).toMatchObject({ code: -32602, data: { status: 404 } });
    const ws = new WebSocket(`${server.url}${WS}?session_id=${session_id}`, { auth: "key:two" });
    expect(JSON.parse((await once(ws, "message"))[0]).data.code).toBe("SESSION_ERROR");
    expect((await rpc("tools/list")).result.tools).toHaveLength(3);
  });

  it("goes to the newer of two sockets", async () => {
    const { session_id } = await newSession(server);
    const older = await server.socket(`${WS}?session_id=${session_id}`);
    const { episode_id } = await older.ok("reset");
    const closed = once(older.ws, "close");
    const newer = await server.socket(`${WS}?session_id=${session_id}`);
    expect(String((await closed)[1])).toBe("Another socket took the session");
    expect((await newer.ok("step", { add: 1 })).episode_id).toBe(episode_id);
  });
});

describe("OpenEnv's dialect", () => {
  const server = useServer({ entry: RIGGED });

  it.each([
    [{}, -32600],
    ["{", -32700],
    ["", -32700],
    [[message("tools/list")], -32700],
    [message("resources/list"), -32601],
    [message("tools/call"), -32602],
    [message("tools/list", [1]), -32602],
    [message("openenv/session/close"), -32602],
    [toolCall("constructor"), -32602],
    [toolCall("act", [1]), -32602],
    [toolCall("act", { add: 1 }), -32602],
  ])("answers %j with status 200 and the code %i", async (body, code) => {
    expect(await server.post(MCP, body)).toMatchObject({ jsonrpc: "2.0", error: { code } });
  });

  it("refuses a body past the limit, and a GET", async () => {
    expect((await server.request("POST", MCP, " ".repeat(2 ** 20 + 1))).status).toBe(413);
    expect((await server.request("GET", MCP)).status).toBe(405);
  });

  it("plays with no session, and takes a retried call once", async () => {
    const { episode_id } = (await server.post(MCP, toolCall("start_episode"))).result.data;
    const act = toolCall("act", { episode_id, add: 2 }, { request_id: "first" });
    expect(await server.post(MCP, act)).toEqual(await server.post(MCP, act));
    expect((await server.get(`/episodes/${episode_id}`)).step_count).toBe(1);
  });

  it("gives a socket at /mcp a session, which outlives it", async () => {
    const { send, ws } = await server.socket(`${MCP}?start=7`);
    expect((await send("{")).error.code).toBe(-32700);
    await send(toolCall("start_episode"));
    const { session_id } = (await send(message("openenv/session/create"))).result;
    expect((await send(message("openenv/session/close", { session_id }))).error.code).toBe(-32600);
    ws.terminate();
    const again = await server.socket(`${MCP}?session_id=${session_id}`);
    expect((await again.send(toolCall("act", { add: 1 }))).result.data.observation.total).toBe(8);
    const standard = await connect(server, `${MCP}?session_id=${session_id}`);
    expect((await standard.data("act", { add: 1 })).observation.total).toBe(9);
  });

  it("answers mcp frames with the socket's episode", async () => {
    const { ok } = await server.socket(WS);
    expect(names((await ok("mcp", message("tools/list"))).result)).toEqual(["act", "observe"]);
    await ok("reset");
    expect((await ok("mcp", toolCall("act", { add: 3 }))).result.data.observation.total).toBe(3);
    const { session_id } = (await ok("mcp", message("openenv/session/create"))).result;
    await ok("reset", { start: 40 });
    const { result } = await server.post(MCP, toolCall("observe", {}, { session_id }));
    expect(result.data.observation.total).toBe(40);
  });

  it("takes tools as step actions, also before a reset", async () => {
    const { ok } = await server.socket(WS);
    const use = (tool_name, args) => ok("step", { type: "call_tool", tool_name, arguments: args });
    const { observation } = await ok("step", { type: "list_tools" });
    expect(Object.keys(observation.tools[0].input_schema.properties)).toEqual([
      "add",
      "stop",
      "echo",
      "fail",
    ]);
    expect((await use("act", {})).observation.error.error_type).toBe("execution_error");

    await ok("reset");
    expect((await use("start_episode", {})).observation.error.error_type).toBe("tool_not_found");
    expect((await use("act", { add: "x" })).observation.error.error_type).toBe("invalid_args");
    await expect(use("act", { fail: "throw" })).rejects.toThrow("The server failed");
    expect(await use("act", { add: 1 })).toMatchObject({
      step: 1,
      reward: -0.125,
      observation: { error: null },
    });
    expect(await use("observe")).toMatchObject({ step: 1, reward: null });
    await use("act", { stop: true });
    expect(await use("act", {})).toMatchObject({ reward: null, done: true });
  });

  it("conceals a sealed run from tools on an admin's socket", async () => {
    const { run_id } = await server.post("/runs", { env: "counter", sealed: true, episodes: 1 });
    const { ok } = await server.socket(WS);
    const { episode_id, metadata } = await ok("reset", { run_id });
    const seen = JSON.stringify([
      await ok("step", { type: "call_tool", tool_name: "act", arguments: { stop: true } }),
      await ok("mcp", toolCall("observe")),
    ]);
    const { target } = (await server.get(`/episodes/${episode_id}`)).steps[0].observation;
    expect([metadata.seed, target]).toEqual([expect.any(String), expect.any(Number)]);
    expect(seen).not.toMatch(new RegExp(`${metadata.seed}|${target}`));
  });
});

describe("an environment that has a call_tool of its own", () => {
  const server = useServer();

  it("keeps it, also when a model writes it wrongly", async () => {
    const { ok } = await server.socket("/envs/schema-drift/ws");
    await ok("reset", { seed: 1, on_invalid: "score" });
    const wrong = await ok("step", { type: "call_tool", tool_name: "mail" });
    expect([wrong.step, typeof wrong.reward]).toEqual([1, "number"]);
    const { action } = await server.post(`/episodes/${wrong.episode_id}/suggest`, { policy: "oracle" });
    expect((await ok("step", { type: "call_tool", tool_name: "act", arguments: action })).step).toBe(2);
  });
});

describe("expiry", () => {
  const server = useServer({
    entry: RIGGED,
    settings: { HOST_POOL: "1", RETENTION_DAYS: String(1 / 86_400) },
  });

  it("leaves nothing of a session that was never closed", async () => {
    const { session_id, call } = await newSession(server);
    await call("start_episode");
    const sql = "SELECT name FROM sqlite_master WHERE name = 'records'";
    const tables = async () => (await server.post("/rig", { id: session_id, sql })).rows;
    expect(await tables()).toHaveLength(1);
    await expect.poll(tables).toEqual([]);
    expect((await call("observe")).error.message).toContain("No session has this id");
  });
});
