import { beforeAll, describe, expect, test } from "vitest";
import { GymClient } from "../../src/client/index.ts";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED });
const COUNT = 12;
const note = "x".repeat(600_000);
const sources = {};

beforeAll(async () => {
  const client = new GymClient({ url: server.url });
  const items = Array.from({ length: COUNT }, (_, target) => ({ target, note }));
  await client.uploadBank("counter", "big", items);
  const { run_id } = await client.createRun({ env: "counter" });
  for (const item of items) {
    const { episode_id } = await client.reset("counter", { run_id, item });
    await client.step("counter", episode_id, { stop: true });
  }
  await client.closeRun(run_id);
  const [{ object }] = (await server.post("/rig", { id: "catalogue", sql: "SELECT * FROM banks" })).rows;
  sources.export = { id: run_id, path: `/runs/${run_id}/export`, read: (from) => from.exportRun(run_id) };
  sources.bank = {
    id: `bank_${object}`,
    path: "/envs/counter/banks/big/items",
    read: (from) => from.bankItems("counter", "big"),
  };
});

/** The object gives two pages, and then fails. */
const breakObject = (kind, failure = {}) =>
  server.post("/rig", { id: sources[kind].id, failForMs: 60_000, failure: { afterCalls: 2, ...failure } });
const mendObject = (kind) => server.post("/rig", { id: sources[kind].id, failForMs: 0 });

describe.each(["export", "bank"])("%s", (kind) => {
  test("an object that is reset loses nothing", async () => {
    const whole = await server.get(sources[kind].path);
    expect(whole.split("\n")).toHaveLength(COUNT + 1);
    await breakObject(kind, { reset: true });
    expect((await server.get(sources[kind].path)) === whole).toBe(true);
  });

  test("a reply that is cut off ends inside a line", async () => {
    await breakObject(kind);
    const text = await server.get(sources[kind].path);
    await mendObject(kind);
    expect(() => JSON.parse(text.slice(text.trimEnd().lastIndexOf("\n") + 1))).toThrow(SyntaxError);
  });

  test("the client goes on after a cut, or throws", async () => {
    const collect = async (options) => {
      await breakObject(kind);
      const seen = [];
      for await (const line of sources[kind].read(new GymClient({ url: server.url, ...options })))
        seen.push(line.number ?? line.target);
      return seen;
    };
    await expect(collect({ retryForMs: 0 })).rejects.toThrow("middle of a line");
    const mending = [];
    expect(await collect({ onRetry: () => mending.push(mendObject(kind)) })).toEqual([
      ...Array(COUNT).keys(),
    ]);
    expect(await Promise.all(mending)).not.toHaveLength(0);
  });
});
