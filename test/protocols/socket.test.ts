import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED });
const connect = () => server.socket("/envs/counter/ws");

it("speaks OpenEnv's frames", async () => {
  const { send, ws } = await connect();
  expect(await send({ type: "state" })).toEqual({
    type: "state",
    data: { episode_id: null, step_count: 0, done: false },
  });
  expect((await send({ type: "step", data: {} })).data.message).toContain("reset first");
  expect(await send({ type: "reset" })).toMatchObject({
    type: "observation",
    data: { reward: null, done: false },
  });
  const stepped = await send({ type: "step", data: { add: 2, stop: true, metadata: {} } });
  expect(stepped).toMatchObject({ type: "observation", data: { observation: { total: 2 }, done: true } });
  expect((await send({ type: "state" })).data.step_count).toBe(1);
  expect((await send({ type: "grade" })).data.score).toBe(0.25);
  ws.send('{"type":"close"}');
  expect((await once(ws, "close"))[0]).toBe(1000);
});

it.each([
  ["text that is not JSON", "{", "INVALID_JSON", "not JSON"],
  ["a binary frame", new Uint8Array([123, 125]), "INVALID_JSON", "binary"],
  ["JSON that is no object", "[]", "VALIDATION_ERROR", "JSON object"],
  ["an unknown type", { type: "jump" }, "UNKNOWN_TYPE", "jump"],
  ["an extra key", { type: "step", data: {}, also: 1 }, "VALIDATION_ERROR", "also"],
  ["a wrong type", { type: "step", data: { add: "x" } }, "VALIDATION_ERROR", "action.add"],
  ["a large frame", { type: "step", data: { echo: "x".repeat(1_100_000) } }, "VALIDATION_ERROR", "1 MB"],
  ["a deep frame", `{"type":"step","data":${"[".repeat(99)}${"]".repeat(99)}}`, "VALIDATION_ERROR", "64"],
  ["an unknown task", { type: "reset", data: { task_id: "x" } }, "VALIDATION_ERROR", "Unknown task"],
  [
    "an unknown id",
    { type: "reset", data: { episode_id: "x", resume: true } },
    "EXECUTION_ERROR",
    "No episode",
  ],
  ["a fault", { type: "step", data: { fail: "throw" } }, "EXECUTION_ERROR", "server failed"],
])("answers %s with an error, and the socket and its episode go on", async (_name, frame, code, cause) => {
  const { send, ok } = await connect();
  await ok("reset");
  expect(await send(frame)).toMatchObject({
    type: "error",
    data: { code, message: expect.stringContaining(cause) },
  });
  expect((await ok("step", { add: 1 })).step).toBe(1);
});

it("resumes an episode from another socket and over HTTP", async () => {
  const first = await connect();
  const { episode_id } = await first.ok("reset");
  const last = await first.ok("step", { add: 3 });
  first.ws.terminate();
  const second = await connect();
  expect(await second.ok("reset", { episode_id, resume: true })).toEqual(last);
  await second.ok("step", { add: 4 });
  expect(
    (await server.post("/envs/counter/step", { episode_id, action: { add: 5 } })).observation.total,
  ).toBe(12);
});

it("answers in order, also when some frames go to another host and some fail at once", async () => {
  const { episode_id } = await server.post("/envs/counter/reset");
  const { send } = await connect();
  const replies = await Promise.all([
    send({ type: "reset", data: { episode_id, resume: true } }),
    ...Array.from({ length: 40 }, (_, turn) => send(turn % 2 ? "junk" : { type: "step", data: { add: 1 } })),
    send({ type: "reset" }),
    send({ type: "step", data: { add: 1 } }),
  ]);
  const expected = Array.from({ length: 40 }, (_, turn) => (turn % 2 ? "error" : turn / 2 + 1));
  expect(replies.map(({ type, data }) => data.step ?? type)).toEqual([0, ...expected, 0, 1]);
});

it("echoes request ids, and repeats the first reply on any socket", async () => {
  const frames = [
    { type: "reset", request_id: "a" },
    { type: "step", data: { add: 1 }, request_id: "b" },
  ];
  const play = async () => Promise.all(frames.map((await connect()).send));
  const replies = await play();
  expect(replies.map(({ request_id }) => request_id)).toEqual(["a", "b"]);
  expect(await play()).toEqual(replies);
  expect(await (await connect()).send({ type: "jump", request_id: "c" })).toMatchObject({ request_id: "c" });
});

it("hands history from one episode of a socket to its next, and to no other socket", async () => {
  const [mine, other] = [await connect(), await connect()];
  for (const played of [0, 1, 2]) {
    expect((await mine.ok("reset")).observation.played).toBe(played);
    await mine.ok("step", { stop: true });
  }
  expect((await other.ok("reset")).observation.played).toBe(0);
});

it("steps a group", async () => {
  const { ok } = await connect();
  await ok("group", { size: 2, reset: { item: { target: 1 } } });
  const { advantages } = await ok("group_step", { actions: [{ add: 1, stop: true }, { stop: true }] });
  expect(advantages).toEqual([1, -1]);
});

it("ends an episode at 1,000 steps", async () => {
  const { ok } = await connect();
  await ok("reset");
  const results = await Promise.all(Array.from({ length: 1000 }, () => ok("step", { add: 1 })));
  expect(results.findIndex(({ done }) => done)).toBe(999);
  expect(results[999]).toMatchObject({ reward: -2.125, metadata: { truncated: true, return: -127 } });
});

it("hibernates while idle, and goes on afterwards", async () => {
  const { ok } = await connect();
  const { episode_id } = await ok("reset");
  await ok("step", { add: 1 });
  await sleep(12_000);
  // A new instance of the host starts its count afresh.
  expect((await server.post("/rig", { id: episode_id })).used.rowsWritten).toBe(0);
  expect((await ok("step", { add: 1 })).observation.total).toBe(2);
});
