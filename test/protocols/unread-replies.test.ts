import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED });
const note = "x".repeat(900_000);

async function resumable() {
  const socket = await server.socket("/envs/counter/ws");
  const { episode_id } = await socket.ok("reset", { item: { target: 1, note } });
  return { ...socket, resume: { type: "reset", data: { episode_id, resume: true } } };
}

test("a client that asks for 900 MB without reading gets two windows, then refusals in order", async () => {
  const { ws, send, resume } = await resumable();
  ws.pause();
  const asked = Array.from({ length: 1000 }, (_, id) => send({ ...resume, request_id: `${id}` }));
  await sleep(500);
  ws.resume();
  const replies = await Promise.all(asked);
  expect(replies.filter(({ type }) => type === "observation").length).toBeLessThan(60);
  expect(replies.at(-1).data).toMatchObject({ status: 429, retry_after: expect.any(Number) });
  expect(replies.every(({ request_id }, id) => request_id === `${id}`)).toBe(true);
  expect((await send(resume)).type).toBe("observation");
});

test("a client that reads is never refused, also with several frames under way", async () => {
  const { send, resume } = await resumable();
  const lane = async () => {
    for (let sent = 0; sent < 15; sent++) expect((await send(resume)).type).toBe("observation");
  };
  await Promise.all([lane(), lane(), lane(), lane()]);
});

test("hosts share one cache, so the first host's episode is read from storage again", async () => {
  const reset = async () =>
    (await server.post("/envs/counter/reset", { item: { target: 1, note } })).episode_id;
  const rowsToRead = async (id) => {
    const rowsRead = async () => (await server.post("/rig", { id })).used.rowsRead;
    const before = await rowsRead();
    await server.get(`/envs/counter/state?episode_id=${id}`);
    return (await rowsRead()) - before;
  };
  const first = await reset();
  expect(await rowsToRead(first)).toBe(0);
  for (let host = 0; host < 8; host++) await reset();
  expect(await rowsToRead(first)).toBeGreaterThan(0);
});
