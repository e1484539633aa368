import { expect, it } from "vitest";
import { startEpisode } from "../../src/core/play.ts";
import { bugTriage } from "../../src/environments/index.ts";
import { useServer } from "../server.ts";

const server = useServer({ settings: { HOST_POOL: "1" } });
const createRun = async (env, body) => (await server.post("/runs", { env, ...body })).run_id;

it("a sealed run passes over seeds that would repeat a problem", async () => {
  // Drawn blindly, 30 of this split's reports would hold one twice all but surely.
  const run_id = await createRun("bug-triage", { sealed: true, reset: { split: "train" } });
  const sources = [];
  for (let count = 0; count < 30; count++) {
    const { metadata } = await server.post("/envs/bug-triage/reset", { run_id });
    sources.push(startEpisode(bugTriage, { item_id: metadata.item_id }).plan.item.source);
  }
  expect(new Set(sources).size).toBe(sources.length);
});

it("a run names a bank's item that its task refuses, and goes on past it", async () => {
  const line = (id, ground_truth) => JSON.stringify({ id, title: "Slow", description: "Very", ground_truth });
  const lines = [line(1, { priority: "low" }), line(2, { bug_type: "ui" }), line(3, { priority: "high" })];
  await server.ok("PUT", "/envs/bug-triage/banks/partial", lines.join("\n"));
  const run_id = await createRun("bug-triage", { reset: { bank: "partial", task_id: "task_2" } });
  const drawn = [];
  for (const _ of lines) {
    const { body } = await server.request("POST", "/envs/bug-triage/reset", { run_id });
    drawn.push(body.metadata?.item_id ?? `refused ${body.detail[0].loc.join(" ")}`);
  }
  expect(drawn.sort()).toEqual(["1", "3", "refused bank 2"]);
  expect((await server.post("/envs/bug-triage/reset", { run_id, item_id: 3 })).metadata.item_id).toBe("3");
});

const lineOf = (id) =>
  JSON.stringify({ id, title: "Slow", description: "Very", ground_truth: { bug_type: "ui" } });

it.each([{ item_id: "typo" }, { index: 9 }, { item: { title: 1 } }])(
  "a run loses no item of its bank to a reset that is refused for %j",
  async (mistake) => {
    await server.ok("PUT", "/envs/bug-triage/banks/whole", [1, 2, 3].map(lineOf).join("\n"));
    const run_id = await createRun("bug-triage", {
      episodes: 3,
      reset: { bank: "whole", task_id: "task_1" },
    });
    const reset = (options = {}) => server.post("/envs/bug-triage/reset", { run_id, ...options });
    const dealt = [await reset()];
    await Promise.all([1, 2].map(() => expect(reset(mistake)).rejects.toThrow(/404|422/)));
    dealt.push(await reset(), await reset());
    expect(dealt.map(({ metadata }) => metadata.item_id).sort()).toEqual(["1", "2", "3"]);
  },
);
