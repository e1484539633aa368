import { describe, expect, it } from "vitest";
import { Leaderboard, RunEpisode, RunSummary } from "../../src/core/wire/runs.ts";
import * as wire from "../../src/core/wire.ts";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { useServer } from "../server.ts";

const server = useServer();

it("lists the environments", async () => {
  const { environments } = await server.get("/envs");
  expect(environments.map((env) => wire.EnvironmentInfo.parse(env).id)).toEqual(
    builtInEnvironments.map(({ id }) => id),
  );
});

describe.each(builtInEnvironments)("$id", (env) => {
  const base = `/envs/${env.id}`;

  it("is a base URL that OpenEnv's validator accepts", async () => {
    const { info, paths } = await server.get(`${base}/openapi.json`);
    expect(info.version).toMatch(/^1\./);
    expect(Object.keys(paths)).toEqual(expect.arrayContaining(["/reset", "/step", "/state"]));
    expect(await server.get(`${base}/health`)).toEqual({ status: "healthy" });
    expect(await server.get(`${base}/metadata`)).toMatchObject({
      name: env.id,
      description: env.description,
    });
    expect((await server.post(`${base}/mcp`, {})).jsonrpc).toBe("2.0");
  });

  it("shows models no trainer's field, and has no reference that leads nowhere", async () => {
    const schemas = wire.Schemas.parse(await server.get(`${base}/schema`));
    const { tasks } = await server.get(`${base}/tasks`);
    expect(tasks.map(({ action_schema }) => action_schema)).toEqual(env.tasks.map(() => schemas.action));
    expect(JSON.stringify(schemas.action)).not.toMatch(/tokens_used|judge_answer/);
    const { text } = await server.request("GET", `${base}/openapi.json`);
    expect(new Set(text.match(/"\$ref":"[^"]*"/g))).toEqual(new Set(['"$ref":"#/components/schemas/Error"']));
    expect(await server.get(`${base}/docs`)).toContain(`${base}/rollouts`);
  });

  it("lists tasks that are reset options", async () => {
    const api = `${base}/${env.id.toUpperCase()}`;
    const split = "validation";
    expect(await server.get(`${base}/list_environments`)).toEqual([env.id]);
    expect(await server.get(`${api}/splits`)).toContainEqual({ name: split, type: split });
    const { tasks } = await server.post(`${api}/tasks`, { split });
    expect(await server.post(`${api}/num_tasks`, { split })).toEqual({ num_tasks: tasks.length });
    expect((await server.post(`${api}/task_range`, { split, start: -3, stop: -1 })).tasks).toEqual(
      tasks.slice(-3, -1),
    );
    const { task } = await server.post(`${api}/task`, { split, index: 4 });
    const [byTask, byIndex] = await Promise.all(
      [task, { split, index: 4 }].map((options) => server.post(`${base}/reset`, options)),
    );
    expect(wire.Result.parse(byTask).metadata).toMatchObject({
      item_id: byIndex.metadata.item_id,
      ignored: [],
    });
    expect((await server.request("POST", `${api}/task`, { split, index: tasks.length })).status).toBe(400);
    expect((await server.request("GET", `${base}/other/splits`)).status).toBe(404);
  });

  it("answers in the shapes that its OpenAPI document gives", async () => {
    const { run_id } = await server.post("/runs", { env: env.id, sealed: true, episodes: 1 });
    const { episode_id } = await server.post(`${base}/reset`, { run_id });
    const rollouts = [{ reset: { seed: 1 }, actions: [{ text: "?" }] }];
    const replies = [
      [wire.Result, await server.post(`${base}/step`, { episode_id, action: { text: "?" } })],
      [RunSummary, await server.post(`/runs/${run_id}/close`)],
      [wire.GradeReply, await server.post(`${base}/grade`, { episode_id })],
      [wire.Trajectory, await server.get(`/episodes/${episode_id}`)],
      [RunEpisode, (await server.get(`/runs/${run_id}/episodes`)).episodes[0]],
      [Leaderboard, await server.get(`/leaderboard?env=${env.id}`)],
      [wire.RolloutsReply, await server.post(`${base}/rollouts`, { rollouts })],
      [wire.BaselineReply, await server.post(`${base}/baseline`, { episodes: 1 })],
    ];
    for (const [schema, reply] of replies) expect(schema.parse(reply)).toEqual(reply);
  });
});
