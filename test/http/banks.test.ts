import { expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED });
const lines = (items) => items.map((item) => JSON.stringify(item)).join("\n");
const upload = (name, body) => server.request("PUT", `/envs/counter/banks/${name}`, body);
async function play(options) {
  const { episode_id } = await server.post("/envs/counter/reset", options);
  const { observation, metadata } = await server.post("/envs/counter/step", {
    episode_id,
    action: { stop: true },
  });
  return { target: observation.target, ...metadata };
}

it("serves items by index, id and seed, and records the version", async () => {
  const items = [{ target: 10 }, { id: "b", target: 20 }, { id: 7, target: 30 }];
  expect((await upload("small", lines(items))).body).toMatchObject({ name: "small", version: 1, count: 3 });
  expect(await play({ bank: "small", index: 0 })).toMatchObject({
    target: 10,
    item_id: "#0",
    bank: { version: 1 },
  });
  for (const [item_id, target] of [
    ["#0", 10],
    ["b", 20],
    ["7", 30],
  ]) {
    expect((await play({ bank: "small", item_id })).target).toBe(target);
  }
  const drawn = await play({ bank: "small" });
  expect((await play({ bank: "small", seed: drawn.seed })).target).toBe(drawn.target);
  await expect(play({ bank: "small", index: 3 })).rejects.toThrow("only 3 items");
  await expect(play({ bank: "small", item_id: "z" })).rejects.toThrow("404");
  const rollouts = [2, 0].map((index) => ({
    reset: { bank: "small", index },
    actions: [{ add: 30, stop: true }],
  }));
  expect(
    (await server.post("/envs/counter/rollouts", { rollouts })).rollouts.map(({ score }) => score),
  ).toEqual([1, 0.25]);
  expect(await server.post("/envs/counter/counter/num_tasks", { split: "train", bank: "small" })).toEqual({
    num_tasks: 3,
  });
});

it("never changes a version, nor gives its number to other items", async () => {
  const versionOf = async (target) => (await upload("moving", lines([{ target }]))).body.version;
  expect([await versionOf(1), await versionOf(1)]).toEqual([1, 1]);
  const { run_id } = await server.post("/runs", { env: "counter", reset: { bank: "moving" } });
  expect(await versionOf(2)).toBe(2);
  const targets = [{ bank: "moving" }, { bank: "moving@1" }, { run_id }, { run_id, bank: "moving" }];
  expect((await Promise.all(targets.map(play))).map(({ target }) => target)).toEqual([2, 1, 1, 1]);
  expect((await server.get("/envs/counter/banks/moving")).versions.map(({ version }) => version)).toEqual([
    2, 1,
  ]);
  await server.ok("DELETE", "/envs/counter/banks/moving");
  await expect(play({ bank: "moving@1" })).rejects.toThrow("404");
  expect((await server.get("/envs/counter/banks")).banks.map(({ name }) => name)).not.toContain("moving");
  expect(await versionOf(3)).toBe(3);
});

it("reads a file with a byte order mark, CRLF and blank lines as a clean one", async () => {
  await upload("saved", '\ufeff{"target":1}\r\n\r\n  {"target":2}\r\n\r\n');
  expect(await server.get("/envs/counter/banks/saved/items")).toBe('{"target":1}\n{"target":2}\n');
});

it("takes nothing from a file with bad lines, and names each line and field", async () => {
  const { status, body } = await upload(
    "bad",
    '{"id":"a","target":1}\n\n{"target":"x"}\n{oops\n[]\n{"id":"a","target":2}',
  );
  expect([status, body.detail.map(({ loc }) => loc)]).toEqual([
    422,
    [
      ["line", 3, "target"],
      ["line", 4],
      ["line", 5],
      ["line", 6, "id"],
    ],
  ]);
  await expect(server.get("/envs/counter/banks/bad")).rejects.toThrow("404");
});

it.each([
  ["no items", "empty", "\n", 422, "no items"],
  ["UTF-16", "wide", Buffer.from('\ufeff{"target":1}', "utf16le"), 400, "UTF-8"],
  ["a line over 1 MB", "long", `{"target":1}\n${"x".repeat(1_200_000)}`, 413, "Line 2"],
  ["a bad name", "a@1", '{"target":1}', 422, "name"],
])("refuses %s", async (_what, name, body, status, cause) => {
  expect(await upload(name, body)).toMatchObject({ status, text: expect.stringContaining(cause) });
});

it("holds 100,000 items within production's limits, and reads one without loading the rest", {
  tags: "scale",
}, async () => {
  const note = "n".repeat(300);
  const body = lines(
    Array.from({ length: 100_000 }, (_, target) => ({ id: `item-${target}`, target, note })),
  );
  await upload("probe", body).then(
    (r) => console.log(r.status),
    (e) => console.log(e, server.log),
  );
  expect((await upload("large", body)).body.count).toBe(100_000);
  const { Bank } = await server.get("/rig");
  expect(Bank.mostParameters).toBeLessThanOrEqual(100);
  expect(Bank.largestRow).toBeLessThan(40_000);
  await server.restart();
  expect((await play({ bank: "large", item_id: "item-98765" })).target).toBe(98765);
  expect((await server.get("/rig")).Bank).toMatchObject({
    calls: 1,
    rowsRead: expect.toSatisfy((rows) => rows < 12),
  });

  const rollouts = Array.from({ length: 1024 }, (_, at) => ({
    reset: { bank: "large", index: at * 97 },
    actions: [],
  }));
  expect((await server.post("/envs/counter/rollouts", { rollouts })).stats.items).toBe(1024);
  expect((await server.get("/rig")).Bank.calls).toBe(2);
  expect((await server.get("/envs/counter/banks/large/items")) === `${body}\n`).toBe(true);
});
