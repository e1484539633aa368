import { describe, expect, it } from "vitest";
import * as z from "zod";
import { defineEnvironment } from "../../src/core/define.ts";
import { startEpisode } from "../../src/core/play.ts";
import { useCommandLine } from "../cli/command-line.ts";
import { useServer } from "../server.ts";
import { ladder } from "../support/ladder.ts";

const server = useServer({ entry: "test/support/worker-levels.ts", settings: { HOST_POOL: "1" } });
const cli = useCommandLine({ inProcess: true });
const reset = (options, env = "ladder") => server.post(`/envs/${env}/reset`, options);

describe("a reset", () => {
  it("with a level picks a task that has levels, and its item_id makes the item again", async () => {
    const { metadata, observation, episode_id } = await reset({ level: 7, seed: 3 });
    expect([observation, metadata]).toMatchObject([{ height: 7 }, { level: 7, task_id: "climb" }]);
    expect(await reset({ item_id: metadata.item_id })).toMatchObject({ observation, metadata: { level: 7 } });
    expect((await server.get(`/episodes/${episode_id}`)).reset.level).toBe(7);
  });

  it("without one has none, unless its task exists only at levels", async () => {
    expect((await reset({ task_id: "climb" })).metadata).not.toHaveProperty("level");
    expect((await reset({ task_id: "tower" })).metadata.level).toBe(4);
    expect([0, 1, 2].map((index) => startEpisode(ladder, { index }).plan.task_id)).toEqual([
      "floor",
      "climb",
      "floor",
    ]);
  });

  it.each([
    [{ level: 11 }, "from 1 to 10"],
    [{ level: "hard" }, "from 1 to 10"],
    [{ level: "auto" }, "run_id"],
    [{ level: 3, rules: "reference" }, "strict"],
    [{ level: 3, task_id: "floor" }, "climb, tower"],
    [{ level: 3, item_id: "train:climb:0@4" }, "contradicts"],
  ])("refuses %j", async (options, cause) => {
    expect(await server.request("POST", "/envs/ladder/reset", options)).toMatchObject({
      status: 422,
      text: expect.stringContaining(cause),
    });
  });

  it("ignores a level where there are none, and beside an inline item", async () => {
    expect((await reset({ level: 3 }, "counter")).metadata.ignored).toEqual(["level"]);
    expect((await reset({ level: "Level 3", item: { height: 1, mark: 0 } })).metadata.ignored).toEqual([
      "level",
    ]);
  });

  it("leaves an environment its own option of that name", () => {
    const own = defineEnvironment({
      ...ladder,
      schemas: { ...ladder.schemas, options: z.object({ level: z.string() }) },
    });
    expect(startEpisode(own, { level: "expert" }).plan).toMatchObject({
      options: { level: "expert" },
      level: undefined,
    });
  });
});

it("the task API, baselines and discovery know of levels", async () => {
  const { tasks } = await server.post("/envs/ladder/ladder/task_range", {
    split: "test",
    level: "2-3",
    stop: 4,
  });
  expect(tasks.map(({ task_id, level }) => `${task_id} ${level}`)).toEqual([
    "climb 2",
    "tower 2",
    "climb 3",
    "tower 3",
  ]);
  expect((await reset(tasks[3])).metadata).toMatchObject({ task_id: "tower", level: 3 });
  expect((await server.post("/envs/ladder/baseline", { level: 1 })).mean_score).toBe(1);
  expect((await server.get("/envs/ladder")).tasks.map(({ levels }) => levels)).toEqual([
    undefined,
    true,
    true,
  ]);
  expect((await server.get("/envs/ladder/schema")).reset.properties).toHaveProperty("level");
  expect(
    (await server.request("POST", "/envs/counter/counter/tasks", { split: "test", level: 2 })).text,
  ).toContain("no levels");
});

it.each([
  [{ env: "counter", reset: { level: 3 } }, "no levels"],
  [{ env: "ladder", reset: { level: "auto", rules: "reference" } }, "strict"],
  [{ env: "ladder", reset: { level: "1-10", task_id: "floor" } }, "no levels"],
  [{ env: "ladder", sealed: true, reset: { level: "auto" } }, "range"],
])("the run %j is refused", async (body, cause) => {
  expect(await server.request("POST", "/runs", body)).toMatchObject({
    status: 422,
    text: expect.stringContaining(cause),
  });
});

describe("eval", () => {
  const evaluation = (...flags) => ["eval", "ladder", "--url", server.url, "--policy", "heuristic", ...flags];

  it("plays a range evenly in a sealed run, and finds the policy's level", async () => {
    const { by_level, level_50 } = await cli.json(
      evaluation("--level", "4-9", "--episodes", 120, "--sealed"),
    );
    expect(Object.values(by_level).map(({ count }) => count)).toEqual([20, 20, 20, 20, 20, 20]);
    expect(Math.abs(level_50.level - 6.5)).toBeLessThan(1);
  });

  it("holds the policy near a half with auto", async () => {
    const { pass_rate, level_50 } = await cli.json(
      evaluation("--level", "auto", "--episodes", 150, "--task", "all"),
    );
    expect(Math.abs(pass_rate - 0.5)).toBeLessThan(0.15);
    expect(Math.abs(level_50.level - 6.5)).toBeLessThan(0.7);
  });
});
