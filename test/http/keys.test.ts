import { beforeAll, describe, expect, it } from "vitest";
import { CONSOLE_FILES } from "../../src/generated/console.ts";
import { RIGGED, useServer } from "../server.ts";

const [ADMIN, AGENT, OTHER_AGENT] = ["admin-secret", "agent-secret", "other-secret"];
const server = useServer({
  entry: RIGGED,
  key: ADMIN,
  settings: { ADMIN_KEYS: `spare-admin, ${ADMIN}`, AGENT_KEYS: `${AGENT},${OTHER_AGENT}` },
});
const asAgent = { key: AGENT };
const bank = Array.from({ length: 6 }, (_, place) =>
  JSON.stringify({ id: `id-${place}`, target: 777_000 + place }),
).join("\n");
beforeAll(() => server.ok("PUT", "/envs/counter/banks/private", bank));

const split = { split: "train" };
/** Every route, the least key that it takes, and a body that works. */
const TABLE = {
  public: [
    "GET /",
    "GET /console/{file}",
    "GET /health",
    "GET /envs",
    "GET /openapi.json",
    "GET /docs",
    "GET /envs/{env}",
    "GET /list_environments",
    "GET /tools",
    "GET /{env_name}/tools",
    ...["health", "metadata", "schema", "tools", "tasks", "openapi.json", "docs", "list_environments"].map(
      (name) => `GET /envs/{env}/${name}`,
    ),
  ],
  agent: [
    "GET /whoami",
    "GET /leaderboard",
    "GET /runs/{id}",
    "GET /episodes/{id}",
    "DELETE /episodes/{id}",
    "POST /episodes/{id}/fork",
    "POST /episodes/{id}/settle",
    ["POST /episodes/{id}/suggest", { policy: "random" }],
    ["POST /groups/{id}/step", { actions: [{}] }],
    "POST /envs/{env}/reset",
    ["POST /envs/{env}/step", { action: {} }],
    "GET /envs/{env}/state",
    "POST /envs/{env}/grade",
    "POST /envs/{env}/grader",
    "POST /envs/{env}/baseline",
    "POST /envs/{env}/mcp",
    ["POST /envs/{env}/groups", { size: 1 }],
    ["POST /envs/{env}/rollouts", { rollouts: [{ reset: { seed: 1 }, actions: [] }] }],
    "GET /envs/{env}/{env_name}/splits",
    ["POST /envs/{env}/{env_name}/tasks", split],
    ["POST /envs/{env}/{env_name}/num_tasks", split],
    ["POST /envs/{env}/{env_name}/task", { ...split, index: 0 }],
    ["POST /envs/{env}/{env_name}/task_range", split],
    ...["create_session", "ping", "delete", "delete_session"].map((name) => `POST /${name}`),
    ["POST /create", { task_spec: {} }],
    ...["", "/{env_name}"].flatMap((prefix) => [
      ...["splits", "prompt", "task_tools"].map((name) => `GET ${prefix}/${name}`),
      ...["tasks", "num_tasks", "task", "task_range"].map((name) => [
        `POST ${prefix}/${name}`,
        { ...split, index: 0, stop: 1 },
      ]),
      [`POST ${prefix}/call`, { name: "act" }],
    ]),
    "GET /envs/counter/hello",
    "GET /envs/other/hello",
    "SOCKET /envs/{env}/ws",
    "SOCKET /envs/{env}/mcp",
  ],
  admin: [
    ["POST /runs", { env: "counter" }],
    "GET /endpoints",
    ["POST /evaluations", { policy: "random", suite: [{ env: "counter", episodes: 1 }] }],
    "GET /evaluations",
    "GET /evaluations/{id}",
    "POST /evaluations/{id}/resume",
    "POST /evaluations/{id}/pause",
    "POST /evaluations/{id}/cancel",
    "DELETE /evaluations/{id}",
    "GET /runs",
    "DELETE /runs/{id}",
    "POST /runs/{id}/close",
    "POST /runs/{id}/regrade",
    "GET /compare",
    "GET /runs/{id}/episodes",
    "GET /runs/{id}/episodes/{number}",
    "GET /runs/{id}/export",
    "GET /envs/{env}/banks",
    ["PUT /envs/{env}/banks/{name}", '{"target":2}'],
    "GET /envs/{env}/banks/{name}",
    "GET /envs/{env}/banks/{name}/items",
    "DELETE /envs/{env}/banks/{name}",
  ],
};
const EXPECTED = { public: [200, 200, 200, 200], agent: [401, 401, 200, 200], admin: [401, 401, 403, 200] };
const ROWS = Object.entries(TABLE).flatMap(([least, routes]) =>
  routes.map((row) => [least, ...[row].flat()]),
);

/** What a route's parameters stand for, made afresh because some routes delete it. */
async function subjectOf(route) {
  if (route.includes("/banks/")) await server.ok("PUT", "/envs/counter/banks/scratch", '{"target":1}');
  if (route.includes("/evaluations/")) {
    const request = { policy: "random", suite: [{ env: "counter", episodes: 1 }], concurrency: 1 };
    return (await server.post("/evaluations", request)).evaluation_id;
  }
  if (!route.includes("/runs/") && route !== "GET /compare") {
    const { group_id, results } = await server.post("/envs/counter/groups", {
      size: 1,
      reset: { rules: "reference" },
    });
    return route.includes("/groups/") ? group_id : results[0].episode_id;
  }
  const { run_id } = await server.post("/runs", { env: "counter" });
  await server.post("/envs/counter/reset", { run_id });
  await server.post(`/runs/${run_id}/close`);
  return run_id;
}

describe("the table of keys", () => {
  it("has every route", async () => {
    const { paths } = await server.get("/openapi.json");
    const served = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    expect(ROWS.map(([, route]) => route.replace("SOCKET", "GET")).sort()).toEqual(served.sort());
  });

  it.each(ROWS)("%s: %s", async (least, route, body = {}) => {
    const [method, pattern] = route.split(" ");
    const statusWith = async (key) => {
      const id = key === AGENT || key === ADMIN ? await subjectOf(route) : "none";
      const values = {
        env: "counter",
        env_name: "counter",
        name: "scratch",
        number: 0,
        id,
        file: [...CONSOLE_FILES.keys()][0],
      };
      const path = pattern.replace(/\{(\w+)\}/g, (_, name) => values[name]);
      if (method === "SOCKET") {
        return server.socket(path, { key }).then(
          () => 200,
          ({ message }) => Number(message.slice(-3)),
        );
      }
      const sent =
        typeof body === "string" ? body : { episode_id: /step|\/grade/.test(path) ? id : undefined, ...body };
      const query = { state: `?episode_id=${id}`, compare: `?a=${id}&b=${id}` }[path.split("/").at(-1)] ?? "";
      const headers = { "x-session-id": route, "x-deployment": "counter" };
      if (/\/(ping|prompt|task_tools|call)$/.test(path))
        await server.request("POST", "/create", { task_spec: {} }, { key, headers });
      return (
        await server.request(method, path + query, method === "GET" ? undefined : sent, { key, headers })
      ).status;
    };
    const statuses = [];
    for (const key of [null, "wrong", AGENT, ADMIN]) statuses.push(await statusWith(key));
    expect(statuses).toEqual(EXPECTED[least]);
  });
});

describe("an agent key", () => {
  const reaches = [{ split: "test", seed: 1 }, { item_id: "test:near:1" }, { bank: "private", index: 0 }];
  it.each([
    ...reaches.flatMap((reset) => [
      ["reset", reset],
      ["groups", { size: 2, reset }],
      ["rollouts", { rollouts: [{ reset, actions: [] }] }],
    ]),
    ["baseline", { split: "test" }],
    ["baseline", { bank: "private" }],
    ["counter/task", { split: "test", index: 0 }],
    ["counter/tasks", { split: "train", bank: "private" }],
  ])("is refused %s with %j, which an admin may ask", async (name, body) => {
    const statusWith = async (key) =>
      (await server.request("POST", `/envs/counter/${name}`, body, { key })).status;
    expect([await statusWith(AGENT), await statusWith(ADMIN)]).toEqual([403, 200]);
  });

  it("reaches the test split or a bank only through a run that names it", async () => {
    const runWith = async (reset) => (await server.post("/runs", { env: "counter", reset })).run_id;
    const reset = (options) => server.request("POST", "/envs/counter/reset", options, asAgent);
    const plain = await runWith({});
    for (const reach of reaches) expect((await reset({ run_id: plain, ...reach })).status).toBe(403);
    expect((await reset({ run_id: plain, bank: "undefined" })).status).toBe(403);
    expect((await reset({ run_id: await runWith({ split: "test" }) })).body.metadata.item_id).toMatch(
      /^test:/,
    );
    const banked = await runWith({ bank: "private" });
    expect((await reset({ run_id: banked, item_id: "id-2" })).body.metadata.item_id).toBe("id-2");
    expect((await reset({ run_id: banked, bank: "scratch" })).status).toBe(403);
  });

  it("has names and request ids of its own, but may use any generated id", async () => {
    const reset = (key, options) => server.post("/envs/counter/reset", options, { key });
    await reset(AGENT, { episode_id: "mine" });
    await expect(reset(OTHER_AGENT, { episode_id: "mine", resume: true })).rejects.toThrow("404");
    const { episode_id } = await reset(AGENT, { request_id: "1" });
    expect((await reset(OTHER_AGENT, { request_id: "1" })).episode_id).not.toBe(episode_id);
    expect((await reset(OTHER_AGENT, { episode_id, resume: true })).episode_id).toBe(episode_id);
    await expect(
      server.post(`/episodes/${episode_id}/suggest`, { policy: "oracle" }, asAgent),
    ).rejects.toThrow("403");
  });

  it("may travel as the password of Basic auth, from any origin", async () => {
    const headers = { authorization: `Basic ${btoa(`key:${AGENT}`)}`, origin: "https://site.example" };
    const reply = await server.request("GET", "/whoami", undefined, { key: null, headers });
    expect([reply.body.role, reply.headers.get("access-control-allow-origin")]).toEqual([
      "agent",
      headers.origin,
    ]);
    expect(reply.headers.has("access-control-allow-credentials")).toBe(false);
  });
});

describe("a sealed run", () => {
  const seal = async (body = {}) =>
    (await server.post("/runs", { env: "counter", sealed: true, reset: { bank: "private" }, ...body }))
      .run_id;
  const begin = (run_id, options = {}) => server.post("/envs/counter/reset", { run_id, ...options }, asAgent);
  const finish = (episode_id, add = 1) =>
    server.post("/envs/counter/step", { episode_id, action: { add, stop: true } }, asAgent);

  it("shows an agent no seed, item id or truth, even after the end", async () => {
    const run_id = await seal();
    const first = await begin(run_id, { prompt: true, tags: ["t"], request_id: "a" });
    const { episode_id } = first;
    const socket = await server.socket("/envs/counter/ws", asAgent);
    const seen = [
      first,
      await finish(episode_id),
      await begin(run_id, { prompt: true, tags: ["t"], request_id: "a" }),
      await begin(run_id, { episode_id, resume: true }),
      await socket.ok("reset", { episode_id, resume: true }),
      await socket.ok("state"),
      await socket.ok("grade"),
      await server.get(`/episodes/${episode_id}`, asAgent),
      await server.post(`/episodes/${episode_id}/settle`, {}, asAgent),
      await server.get(`/runs/${run_id}`, asAgent),
    ];
    const secrets = [/(?<![0-9a-f])77700\d/, /"id-\d"/, /"seed"/, /missed_by/, /step_credit/];
    const admins = JSON.stringify(await server.get(`/episodes/${episode_id}`));
    for (const secret of secrets) {
      expect(admins).toMatch(secret);
      expect(JSON.stringify(seen)).not.toMatch(secret);
    }
  });

  it("gives an agent no second try, and no say in its item", async () => {
    const run_id = await seal();
    const { episode_id } = await begin(run_id);
    const options = {
      seed: 1,
      task_id: "far",
      rules: "reference",
      split: "train",
      index: 0,
      item: { target: 1 },
      item_id: "id-0",
      bank: "private",
      episode_id: "n",
      on_invalid: "score",
      start: 1,
    };
    const attempts = [
      ...Object.entries(options).map(([key, value]) => [
        "POST",
        "/envs/counter/reset",
        { run_id, [key]: value },
      ]),
      ["POST", "/envs/counter/groups", { size: 2, reset: { run_id } }],
      ["POST", "/envs/counter/rollouts", { rollouts: [{ reset: { run_id, index: 0 }, actions: [] }] }],
      ["POST", "/envs/counter/step", { episode_id, action: { tokens_used: 0 } }],
      ["POST", `/episodes/${episode_id}/fork`, {}],
      ["POST", `/episodes/${episode_id}/suggest`, { policy: "heuristic" }],
      ["POST", `/episodes/${episode_id}/suggest`, { policy: "oracle" }],
      ["DELETE", `/episodes/${episode_id}`],
    ];
    for (const [method, path, body] of attempts) {
      expect([path, body, (await server.request(method, path, body, asAgent)).status]).toEqual([
        path,
        body,
        403,
      ]);
    }
    await expect(server.post("/envs/counter/grade", { episode_id }, asAgent)).rejects.toThrow("409");
    await expect(server.post(`/episodes/${episode_id}/fork`)).rejects.toThrow("403");
    await expect(server.ok("DELETE", `/episodes/${episode_id}`)).rejects.toThrow("403");
    expect((await server.get(`/runs/${run_id}`)).pending).toBe(1);
  });

  it("plays each item once, scores an abandoned episode 0, and leaves a fault out", async () => {
    const run_id = await seal();
    const ids = [];
    for (let count = 0; count < 6; count++) ids.push((await begin(run_id)).episode_id);
    await expect(begin(run_id)).rejects.toThrow("409");
    for (const id of ids.slice(2)) await finish(id);
    await server.post("/envs/counter/step", { episode_id: ids[0], action: { add: 1 } });
    await server.request("POST", "/envs/counter/step", { episode_id: ids[1], action: { fail: "throw" } });
    const summary = await server.post(`/runs/${run_id}/close`);
    expect(summary).toMatchObject({
      status: "complete",
      finished: 4,
      abandoned: 1,
      failed: 1,
      mean_score: 0.2,
    });
    const { episodes } = await server.get(`/runs/${run_id}/episodes`);
    expect(new Set(episodes.map(({ item_id }) => item_id)).size).toBe(6);
  });

  it("is ranked once complete, and only against equal settings", async () => {
    const play = async (name, episodes, played, add, reset = {}) => {
      const run_id = await seal({ env: "other", name, episodes, reset });
      for (let count = 0; count < played; count++) {
        const { episode_id } = await server.post("/envs/other/reset", { run_id });
        const { metadata } = await server.post("/envs/other/step", {
          episode_id,
          action: { add, stop: true },
        });
        expect(metadata.item_id).toMatch(/^test:\w+:[0-9a-f]{32}$/);
      }
      await server.post(`/runs/${run_id}/close`);
      return run_id;
    };
    await play("worse", 2, 2, 0);
    await play("better", 2, 2, 1, { task_id: "near", prompt: true });
    await play("cut short", 2, 1, 1);
    const faulty = await seal({ env: "other", name: "mostly failed", episodes: 2, reset: {} });
    for (const action of [{ add: 1, stop: true }, { fail: "throw" }]) {
      const { episode_id } = await server.post("/envs/other/reset", { run_id: faulty });
      await server.request("POST", "/envs/other/step", { episode_id, action });
    }
    expect(await server.post(`/runs/${faulty}/close`)).toMatchObject({ status: "complete", failed: 1 });
    await play("other task", 2, 2, 1, { task_id: "far" });
    await server.ok("DELETE", `/runs/${await play("deleted", 2, 2, 1)}`);
    const { boards } = await server.get("/leaderboard?env=other", asAgent);
    expect(boards.map(({ entries }) => entries.map(({ rank, name }) => `${rank} ${name}`))).toEqual([
      ["1 other task"],
      ["1 better", "2 worse"],
    ]);
  });
});

it("logs episodes by id, and never a key", async () => {
  const { episode_id } = await server.post("/envs/counter/reset");
  await expect.poll(() => server.log.find((line) => line.includes(episode_id))).toContain('"event":"reset"');
  expect(server.log.join()).not.toMatch(/(admin|agent|other)-secret/);
});
