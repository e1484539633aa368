import { expect, it } from "vitest";
import { GymClient } from "../src/client/index.ts";
import { defineEnvironment } from "../src/index.ts";
import { contractChecks, startEpisode } from "../src/testing/index.ts";
import { useServer } from "./server.ts";
import { smallest } from "./support/smallest.ts";

const server = useServer({ entry: "test/support/smallest.ts" });

it.each(contractChecks(smallest))("schemas, start and step alone keep the contract: $name", ({ run }) =>
  run(),
);

it("fills in the id, a task, a prompt, a reader, a grade and a random policy", () => {
  const episode = startEpisode(smallest);
  expect([smallest.id, episode.plan.task_id]).toEqual(["environment", "default"]);
  expect(smallest.render(episode.frame.observation, { step: 0 })).toMatch(/"door": "shut"[\s\S]*"push"/);
  expect(episode.fork().play("random").frame.done).toBe(true);
  expect(episode.fork().verdict()).toMatchObject({ score: 0, return: -1 });
  expect(episode.step({ text: 'I will {"move": "Pull"}' }).observation).toEqual({ door: "open" });
  expect(episode.verdict()).toMatchObject({ score: 1, passed: true });
});

it("serves such an environment over HTTP, a socket and MCP, in runs, with the console", async () => {
  const client = new GymClient({ url: server.url });
  const { run_id } = await client.createRun({ env: "environment" });
  const { episode_id } = await client.reset("environment", { run_id });
  expect((await client.step("environment", episode_id, { move: "pull" })).reward).toBe(1);
  expect(await server.post(`/runs/${run_id}/close`)).toMatchObject({ finished: 1, mean_score: 1 });

  const socket = await server.socket("/envs/environment/ws");
  await socket.ok("reset", {});
  expect((await socket.ok("step", { move: "push" })).reward).toBe(0);
  socket.ws.close();

  const tools = await server.post("/envs/environment/mcp", { jsonrpc: "2.0", id: 1, method: "tools/list" });
  expect(JSON.stringify(tools.result.tools)).toContain('"pull"');
  expect(await server.get("/")).toContain('id="console"');
  expect(await server.post("/envs/environment/baseline", { policy: "random" })).toMatchObject({
    policy: "random",
  });
});

it.each([
  [{ id: "My Env" }, "lower-case letters"],
  [{ step: undefined }, "needs step"],
  [
    { start: undefined, schemas: { observation: smallest.schemas.observation } },
    "needs schemas.action, start",
  ],
  [{ schemas: { ...smallest.schemas, action: { type: "object" } } }, "needs schemas.action"],
  [{ maxSteps: 0 }, "maxSteps"],
  [{ tasks: [smallest.tasks[0], smallest.tasks[0]] }, 'two tasks with the id "default"'],
])("refuses the definition %j at once", (changes, message) => {
  expect(() => defineEnvironment({ ...smallest, ...changes })).toThrow(message);
});
