import { expect, test } from "vitest";
import { useServer } from "../server.ts";

const server = useServer();
const empties = (count) => Array(count).fill({});
const item = {
  question: "?",
  answer: "a",
  supporting_edges: [],
  graph: { nodes: {}, edges: empties(300_000) },
};

test("a long bad list is a short 422 in an item, a bank's line, an action and a body", {
  tags: "scale",
}, async () => {
  const { episode_id } = await server.post("/envs/code-review/reset", { seed: 1 });
  const action = { action_type: "flag_issue", related_lines: empties(200_000) };
  for (const [method, path, body] of [
    ["POST", "/envs/osint/reset", { item }],
    ["PUT", "/envs/osint/banks/bad", item],
    ["POST", "/envs/code-review/step", { episode_id, action }],
    ["POST", "/envs/osint/rollouts", { rollouts: empties(300_000) }],
  ]) {
    const { status, text } = await server.request(method, path, body, { headers: { connection: "close" } });
    expect([path, status]).toEqual([path, 422]);
    expect(text.length).toBeLessThan(20_000);
  }
  const text = JSON.stringify(action);
  const scored = await server.post("/envs/code-review/step", { episode_id, action: { text } });
  expect(scored).toMatchObject({ step: 1, metadata: { read: { action: null } } });
});

test("16 MB of tiny values are refused before they are parsed", async () => {
  const body = `{"size":1,"reset":{"item":{"graph":{"edges":[${"{},".repeat(5_500_000)}{}]}}}}`;
  const reply = await server.request("POST", "/envs/osint/groups", body);
  expect(reply).toMatchObject({ status: 413, body: { detail: expect.stringContaining("keys and values") } });
});

test("an item of over 1 MB may hold only so many values", async () => {
  const reset = { item: { ...item, graph: { nodes: {}, edges: empties(400_000) } } };
  const reply = await server.request("POST", "/envs/osint/groups", { size: 1, reset });
  expect(reply).toMatchObject({ status: 413, body: { detail: expect.stringContaining("200,000 values") } });
});
