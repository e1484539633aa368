import { describe, expect, it } from "vitest";
import { builtInEnvironments } from "../../src/environments/index.ts";
import { RIGGED, useServer } from "../server.ts";
import { connect } from "./mcp-client.ts";

const MCP = "/envs/counter/mcp";

describe("standard MCP on the built-in environments", () => {
  const server = useServer();

  it.each(builtInEnvironments.map((env) => [env.id, env]))("plays %s to the oracle's score", async (id) => {
    const { tools, data } = await connect(server, `/envs/${id}/mcp?seed=3`);
    const { act } = await tools();
    expect(act.inputSchema.type).toBe("object");
    expect(Object.keys(act.inputSchema)).not.toEqual(expect.arrayContaining([expect.stringMatching(/Of$/)]));
    expect(JSON.stringify(act)).not.toMatch(/tokens_used|judge_answer/);

    let shown = await data("start_episode");
    const { episode_id } = shown;
    while (!shown.done) {
      const { action } = await server.post(`/episodes/${episode_id}/suggest`, { policy: "oracle" });
      expect(Object.keys(act.inputSchema.properties)).toEqual(expect.arrayContaining(Object.keys(action)));
      shown = await data("act", { episode_id, ...action });
    }
    const { reset, steps } = await server.get(`/episodes/${episode_id}`);
    const actions = steps.map(({ action }) => action);
    const { rollouts } = await server.post(`/envs/${id}/rollouts`, { rollouts: [{ reset, actions }] });
    expect(shown).toMatchObject({ passed: true, score: rollouts[0].score, return: rollouts[0].return });
    expect(shown.score).toBeCloseTo(1);
  });

  it("puts a union's alternatives into one object, and says which fields go together", async () => {
    const { act } = await (await connect(server, "/envs/calibration/mcp")).tools();
    expect(Object.keys(act.inputSchema.properties)).toEqual([
      "episode_id",
      "answer",
      "confidence",
      "samples",
    ]);
    expect(act.inputSchema.required).toEqual(["episode_id"]);
    expect(act.description).toContain("one of {answer, confidence}, {samples}");
  });
});

describe("a sealed run of a built-in environment, through an admin's key", () => {
  const server = useServer({ key: "boss", settings: { ADMIN_KEYS: "boss", AGENT_KEYS: "hand" } });

  it.each(builtInEnvironments.map(({ id }) => id))(
    "shows a model of %s only what an agent key sees",
    async (env) => {
      const { run_id } = await server.post("/runs", { env, sealed: true, episodes: 1 });
      const { data } = await connect(server, `/envs/${env}/mcp?run_id=${run_id}`);
      const seen = [await data("start_episode")];
      const [{ episode_id }] = seen;
      let action = {};
      while (!seen.at(-1).done) {
        ({ action } = await server.post(`/episodes/${episode_id}/suggest`, { policy: "heuristic" }));
        seen.push(await data("act", { episode_id, ...action }));
      }
      const { initial, steps } = await server.get(`/episodes/${episode_id}`, { key: "hand" });
      expect(seen.map(({ observation }) => observation)).toEqual(
        [initial, ...steps].map(({ observation }) => observation),
      );
      expect(await data("observe", { episode_id })).toEqual(seen.at(-1));
      expect(JSON.stringify(seen)).not.toContain((await server.get(`/episodes/${episode_id}`)).reset.seed);
      await expect(data("act", { episode_id, ...action })).rejects.toThrow("The episode is finished");
      await expect(data("start_episode")).rejects.toThrow(/run/);
    },
  );

  it("keeps a private bank's answer, which an unsealed episode shows at its end", async () => {
    await server.ok(
      "PUT",
      "/envs/calibration/banks/private",
      '{"question": "The password?", "answer": "swordfish"}',
    );
    const settings = { env: "calibration", sealed: true, episodes: 1, reset: { bank: "private" } };
    const { run_id } = await server.post("/runs", settings);
    const played = async (query) => {
      const { data, call } = await connect(server, `/envs/calibration/mcp?${query}`);
      const { episode_id } = await data("start_episode");
      const wrong = { episode_id, answer: "trout", confidence: 50 };
      return JSON.stringify([await data("act", wrong), await call("observe", { episode_id })]);
    };
    expect(await played("bank=private")).toContain("swordfish");
    expect(await played(`run_id=${run_id}`)).not.toContain("swordfish");
  });
});

describe("standard MCP", () => {
  const server = useServer({
    entry: RIGGED,
    key: "boss",
    settings: { ADMIN_KEYS: "boss", AGENT_KEYS: "hand" },
  });
  const started = async (query = "", options = undefined) => {
    const mcp = await connect(server, MCP + query, options);
    const { episode_id } = await mcp.data("start_episode");
    return { ...mcp, episode_id, record: () => server.get(`/episodes/${episode_id}`) };
  };

  it.each([undefined, "2026-07-28"])("plays across a restart (revision %s)", async (pin) => {
    const { data, call, episode_id } = await started("", { pin });
    expect(await data("act", { episode_id, add: 2 })).toMatchObject({ step: 1, reward: -0.125, done: false });
    await server.restart();
    expect(await data("observe", { episode_id })).toMatchObject({ step: 1, observation: { total: 2 } });
    const last = await call("act", { episode_id, add: 3, stop: true });
    expect(last.structuredContent).toMatchObject({ observation: { total: 5 }, done: true, score: 0.25 });
    expect(last.content[0].text).toContain("Reward: -0.125. The episode is done. Score: 0.25.");
  });

  it("needs a key", async () => {
    await expect(connect(server, MCP, { key: null })).rejects.toThrow(/Send a key|Unauthorized/);
  });

  it("lets a model pick the task and nothing else", async () => {
    const { data } = await connect(server, MCP);
    const { episode_id } = await data("start_episode", { task_id: "far" });
    expect((await server.get(`/episodes/${episode_id}`)).reset.task_id).toBe("far");
    for (const args of [{ seed: 1 }, { rules: "reference" }, { item: { target: 0 } }, { split: "test" }]) {
      await expect(data("start_episode", args)).rejects.toThrow("Unrecognized key");
    }
  });

  it("takes reset options from the URL, out of the model's reach", async () => {
    const { tools, data, record } = await started("?task_id=far&seed=12&start=-4&tags=a,b&tags=7&split=test");
    expect((await record()).reset).toMatchObject({
      task_id: "far",
      seed: 12,
      start: -4,
      tags: ["a", "b", "7"],
    });
    expect((await tools()).start_episode.inputSchema.properties).toEqual({});
    await expect(data("start_episode", { task_id: "near" })).rejects.toThrow("Unrecognized key");
  });

  it("gives the URL no more reach than its key", async () => {
    await expect(started("?split=test", { key: "hand" })).rejects.toThrow("needs an admin key");
  });

  it.each([
    ["runid=x", "Unknown option"],
    ["constructor=x", "Unknown option"],
    ["request_id=x", "Unknown option"],
    ["task_id=nowhere", "Unknown task"],
    ["seed=1.5", "A seed is"],
    ["run_id=", "Too small"],
    ["seed=1&seed=2", "Give it once"],
    ["episode_id=e&seed=2", "give no others"],
  ])("refuses the query %s", async (query, cause) => {
    const { status, text } = await server.request("POST", `${MCP}?${query}`, {});
    expect([status, text]).toEqual([422, expect.stringContaining(cause)]);
  });

  it("plays only the episode that the URL names", async () => {
    await server.post("/envs/counter/reset", { episode_id: "mine" });
    const { tools, data, call } = await connect(server, `${MCP}?episode_id=mine`);
    expect(Object.keys(await tools())).toEqual(["act", "observe"]);
    expect(await data("act", { add: 4 })).toMatchObject({ observation: { total: 4 } });
    await expect(call("start_episode")).rejects.toMatchObject({ code: -32602 });
  });

  it("does not let a model guess its way to a named episode", async () => {
    await server.post("/envs/counter/reset", { episode_id: "theirs" });
    const { data } = await connect(server, MCP);
    await expect(data("act", { episode_id: "theirs", add: 1 })).rejects.toThrow("No episode has this id");
  });

  it("scores malformed arguments, unless the URL says not to", async () => {
    const scored = await started();
    const reply = await scored.data("act", { episode_id: scored.episode_id, add: "two" });
    expect(reply).toMatchObject({ step: 1, reward: -0.5 });
    const { data, episode_id, record } = await started("?on_invalid=error");
    await expect(data("act", { episode_id, add: "two" })).rejects.toThrow("action.add");
    expect((await record()).step_count).toBe(0);
  });

  it("drops a trainer's field that the model writes", async () => {
    const { data, episode_id, record } = await started();
    expect((await data("act", { episode_id, add: 1, tokens_used: 1024 })).reward).toBe(-0.125);
    expect((await record()).steps[0].action).toEqual({ add: 1 });
  });

  it("reports a fault of ours to the client, and never as a result", async () => {
    const { call, episode_id } = await started();
    await expect(call("act", { episode_id, fail: "throw" })).rejects.toMatchObject({ code: -32603 });
  });

  it.each(["boss", "hand"])("shows no truth, seed or second try in a sealed run (key %s)", async (key) => {
    const { run_id } = await server.post("/runs", { env: "counter", sealed: true, episodes: 2 });
    const { call, data } = await connect(server, `${MCP}?run_id=${run_id}`, { key });
    const first = await call("start_episode");
    const { episode_id } = first.structuredContent;
    const seen = [
      first,
      await call("act", { episode_id, stop: true }),
      await call("observe", { episode_id }),
    ];
    await expect(data("act", { episode_id, stop: true })).rejects.toThrow("The episode is finished");

    const { reset, steps } = await server.get(`/episodes/${episode_id}`);
    const secrets = [reset.seed, steps[0].observation.target];
    expect(secrets).toEqual([expect.any(String), expect.any(Number)]);
    for (const secret of secrets) expect(JSON.stringify(seen)).not.toContain(String(secret));

    const second = await data("start_episode");
    expect((await server.get(`/episodes/${second.episode_id}`)).reset.seed).not.toBe(reset.seed);
    await expect(data("start_episode")).rejects.toThrow("The run takes 2 episodes");
  });
});
