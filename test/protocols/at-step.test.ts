import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { GymClient } from "../../src/client/node.ts";
import { RIGGED, useServer } from "../server.ts";
import { connect } from "./mcp-client.ts";

const server = useServer({ entry: RIGGED });
const MCP = "/envs/counter/mcp";
const ADD = { add: 1 };
const CONFLICT = { status: 409, code: "conflict" };
const gym = () => new GymClient({ url: server.url });
const stepsOf = async (id) => (await gym().state("counter", id)).step_count;

test("over HTTP a step is taken only at its step, and a retry still gets its reply", async () => {
  const { episode_id } = await gym().reset("counter");
  const step = (options) => gym().step("counter", episode_id, ADD, options);
  await expect(step({ at_step: 1 })).rejects.toMatchObject(CONFLICT);
  const first = await step({ at_step: 0, request_id: "a" });
  expect(await step({ at_step: 0, request_id: "a" })).toEqual(first);
  await expect(step({ at_step: 0 })).rejects.toMatchObject(CONFLICT);
  await expect(step({ at_step: -1 })).rejects.toMatchObject({ status: 422 });
  const racers = await Promise.allSettled(Array.from({ length: 8 }, () => step({ at_step: 1 })));
  expect(racers.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
  expect(await stepsOf(episode_id)).toBe(2);
});

test("on a socket too", async () => {
  const session = gym().session("counter");
  onTestFinished(() => session.close());
  const { episode_id } = await session.reset();
  await session.step(ADD, { at_step: 0 });
  await expect(session.step(ADD, { at_step: 0 })).rejects.toMatchObject(CONFLICT);
  expect(await stepsOf(episode_id)).toBe(1);
});

test.each(["HTTP", "socket"])("a group step over %s moves all its members or none", async (transport) => {
  const session = gym().session("counter");
  onTestFinished(() => session.close());
  const { group_id, results } = await gym().createGroup("counter", { size: 2 });
  const step = (actions, at_step) =>
    (transport === "HTTP" ? gym() : session).stepGroup(group_id, actions, { at_step });
  await step([null, ADD], 0);
  await expect(step([ADD, ADD], 0)).rejects.toMatchObject(CONFLICT);
  await expect(step([ADD, ADD], [0])).rejects.toMatchObject({ status: 422 });
  await step([ADD, ADD], [0, 1]);
  await step([ADD, null], 1);
  expect(await Promise.all(results.map(({ episode_id }) => stepsOf(episode_id)))).toEqual([2, 2]);
});

test("every request of the official MCP client may arrive twice", async () => {
  const twice = async (url, init) => {
    if (String(init.body).includes('"act"')) await (await fetch(url, init)).text();
    return fetch(url, init);
  };
  const { episode_id } = await gym().reset("counter");
  // The second client's JSON-RPC ids are the first's again.
  for (const steps of [2, 4]) {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(new URL(server.url + MCP), { fetch: twice }));
    for (const _ of [1, 2]) await client.callTool({ name: "act", arguments: { episode_id, ...ADD } });
    await client.close();
    expect(await stepsOf(episode_id)).toBe(steps);
  }
});

test("with no MCP session, at_step or a request id keeps act from stepping twice", async () => {
  const { client, call } = await connect(server, MCP, { pin: "2026-07-28" });
  const { episode_id } = await gym().reset("counter");
  const args = { episode_id, ...ADD };
  expect((await call("act", { ...args, at_step: 0 })).structuredContent.observation.total).toBe(1);
  expect((await call("act", { ...args, at_step: 0 })).content[0].text).toContain("at step 1, not 0");
  const post = (id, params, headers) => {
    const message = {
      jsonrpc: "2.0",
      id,
      method: "tools/call",
      params: { name: "act", arguments: args, ...params },
    };
    return server.post(MCP, message, { headers });
  };
  const standard = { accept: "application/json, text/event-stream", "content-type": "application/json" };
  const uuid = crypto.randomUUID();
  for (const _ of [1, 2]) {
    await client.callTool({ name: "act", arguments: args, _meta: { request_id: "a" } });
    await post(uuid, {}, standard);
    await post(1, { at_step: 3 });
  }
  expect(await stepsOf(episode_id)).toBe(4);
});
