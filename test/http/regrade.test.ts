import { afterAll, describe, expect, it } from "vitest";
import { useCommandLine } from "../cli/command-line.ts";
import { RIGGED, useServer } from "../server.ts";
import { says, sends, startMockEndpoint } from "../support/mock-endpoint.ts";

const NEXT_RELEASE = "test/support/worker-regraded.ts";
const settings = { ADMIN_KEYS: "admin", AGENT_KEYS: "agent", HOST_POOL: "2" };
const usage = { input_tokens: 7, output_tokens: 1, reasoning_tokens: 0, usd: null };

function regrading(server) {
  const ended = async (run_id) => {
    await expect.poll(async () => (await server.get(`/runs/${run_id}`)).pending, { timeout: 60_000 }).toBe(0);
    return server.get(`/runs/${run_id}`);
  };
  return {
    ended,
    regrade: async (run_id, body) => ended((await server.post(`/runs/${run_id}/regrade`, body)).run_id),
    exported: async (run_id, query = "") =>
      (await server.get(`/runs/${run_id}/export${query}`)).split("\n").filter(Boolean).map(JSON.parse),
    /** A closed run with an episode for each list of actions. */
    async runOf(env, plays, body = {}) {
      const { run_id } = await server.post("/runs", { env, episodes: plays.length, ...body });
      for (const actions of plays) {
        const { episode_id } = await server.post(`/envs/${env}/reset`, { run_id });
        for (const action of actions)
          await server.request("POST", `/envs/${env}/step`, { episode_id, action, usage });
      }
      await server.post(`/runs/${run_id}/close`);
      return run_id;
    },
  };
}

describe("a regrade under unchanged graders", () => {
  const server = useServer({ settings: { HOST_POOL: "2" } });
  const { regrade, exported, ended } = regrading(server);

  async function play(env, run_id, tools) {
    let { episode_id, done } = await server.post(`/envs/${env}/reset`, { run_id });
    while (!done) {
      const { action } = await server.post(`/episodes/${episode_id}/suggest`, { policy: "heuristic", tools });
      ({ done } = await server.post(`/envs/${env}/step`, { episode_id, action, usage }));
    }
  }

  it.each([
    ["calibration", {}],
    ["bug-triage", { prompt: true, level: "1-10" }],
    ["code-review", { chat: true }],
    ["osint", { chat: true }],
    ["schema-drift", {}],
  ])("gives every episode of %s again, to the letter", async (env, reset) => {
    const { run_id } = await server.post("/runs", { env, episodes: 3, reset: { seed: 0, ...reset } });
    for (let played = 0; played < 3; played++) {
      await play(env, run_id, reset.chat);
      // So that the next one starts from this one's history.
      await ended(run_id);
    }
    const again = await regrade(run_id);
    expect(again).toMatchObject({ status: "complete", regrade: { of: run_id, unfollowed: 0 } });
    const textOf = async (id) =>
      (await exported(id)).map(({ ended_at: _at, ...episode }) =>
        JSON.parse(JSON.stringify(episode).replaceAll(id, "")),
      );
    expect(await textOf(again.run_id)).toEqual(await textOf(run_id));
  });
});

describe("a regrade under other graders", () => {
  const server = useServer({ entry: RIGGED, key: "admin", settings });
  const { regrade, exported, runOf, ended } = regrading(server);
  const cli = useCommandLine({ inProcess: true });
  const stop = { add: 1, stop: true };
  const runs = {};

  it("refuses an agent key, an unfinished or empty run, and a judge that the server lacks", async () => {
    const { run_id } = await server.post("/runs", { env: "counter" });
    await expect(regrade(run_id)).rejects.toThrow(/409.*no episodes/s);
    await server.post("/envs/counter/reset", { run_id });
    await expect(regrade(run_id)).rejects.toThrow(/409.*have not ended/s);
    await server.post(`/runs/${run_id}/close`);
    await expect(server.post(`/runs/${run_id}/regrade`, {}, { key: "agent" })).rejects.toThrow("403");
    await expect(regrade(run_id, { judge: "nobody" })).rejects.toThrow(/422.*nobody/s);
    await expect(regrade("run_0")).rejects.toThrow("404");
    const [first, retried] = [
      await regrade(run_id, { request_id: "r" }),
      await regrade(run_id, { request_id: "r" }),
    ];
    expect(retried.run_id).toBe(first.run_id);
    await expect(server.post("/envs/counter/reset", { run_id: first.run_id })).rejects.toThrow("409");
  });

  it("scores what it can follow, and counts the rest as 0 with the reason", async () => {
    await server.ok("PUT", "/envs/counter/banks/b", '{"target": 5}\n{"target": 6, "id": "six"}\n');
    const plays = [
      [stop],
      [{ ...stop, echo: "old" }],
      [{ add: 1, echo: "shorter" }, stop],
      [{ echo: "old" }, stop],
      [{ ...stop, echo: "longer" }],
      [{}, { ...stop, echo: "throws" }],
      [{ add: 1 }],
      [{ fail: "throw" }],
    ];
    runs.mixed = await runOf("counter", plays, { reset: { bank: "b" } });
    runs.sealed = await runOf("counter", [[stop], plays[3], [{ add: 1 }]], { sealed: true });
    await server.restart({ entry: NEXT_RELEASE });

    const again = await regrade(runs.mixed);
    expect(again).toMatchObject({
      revision: 2,
      count: 6,
      mean_score: 0.5,
      failed: 1,
      regrade: { unfollowed: 3 },
    });
    expect(
      (await exported(again.run_id)).map(({ status, score, unfollowed }) => [status, score, unfollowed]),
    ).toEqual([
      ["finished", 1, undefined],
      ["finished", 1, undefined],
      ["finished", 1, undefined],
      ["abandoned", 0, { step: 1, reason: expect.stringContaining("step 1 differs") }],
      ["abandoned", 0, { step: 1, reason: expect.stringContaining("past the model's last reply") }],
      ["abandoned", 0, { step: 2, reason: expect.stringContaining("server failed") }],
      ["abandoned", 1, undefined],
      ["failed", null, undefined],
    ]);
    expect((await exported(again.run_id, "?unfollowed=true")).map(({ number }) => number)).toEqual([3, 4, 5]);
    expect((await server.get(`/compare?a=${runs.mixed}&b=${again.run_id}`)).pairs).toBe(2);
    expect(await regrade(again.run_id)).toMatchObject({ mean_score: 0.5, regrade: { unfollowed: 3 } });
  });

  it("ranks a sealed run under the new revision, and the command says what was not followed", async () => {
    const said = await cli.ok(["regrade", runs.sealed, "--url", server.url, "--key", "admin"]);
    expect(said).toMatch(
      /was 0\.167, and is 0\.333\n\n1 of the episodes went differently.*\n.*\n +1 +1 +The result of step 1/,
    );
    const { boards } = await server.get("/leaderboard");
    expect(
      boards.map(({ settings: { revision }, entries: [entry] }) => [
        revision,
        entry.ranked_score,
        entry.regrade_of,
      ]),
    ).toEqual([
      [1, expect.closeTo(1 / 6), undefined],
      [2, expect.closeTo(1 / 3), runs.sealed],
    ]);
  });

  describe("and another judge", async () => {
    const mock = await startMockEndpoint(() => says("1"));
    afterAll(() => mock.stop());
    const endpoint = (model) => ({ base_url: mock.url, model });
    const judging = (answer) => Object.assign(mock, { answer, requests: [] });
    const essays = (count) =>
      Array(count)
        .fill(0)
        .map((_, index) => [{ essay: `e${index}` }, { essay: "", by: "nobody" }, { essay: "end" }]);

    it("asks again only the endpoints that it is told to, or whose model has changed", async () => {
      await server.restart({ endpoints: { judge: endpoint("kind"), strict: endpoint("strict") } });
      runs.judged = await runOf("essay", essays(2), { sealed: true });
      judging(() => says("0.5"));
      expect(await regrade(runs.judged)).toMatchObject({
        mean_score: expect.closeTo(2 / 3),
        judge_usage: null,
      });
      expect(mock.requests).toEqual([]);

      const strict = await regrade(runs.judged, { judge: "strict" });
      expect(strict).toMatchObject({
        mean_score: expect.closeTo(1 / 3),
        judge_usage: { input_tokens: 40 },
        usage: { input_tokens: 42 },
        regrade: { asked: 4 },
      });
      expect(mock.requests.map(({ body }) => body.model)).toEqual(Array(4).fill("strict"));
      const { boards } = await server.get("/leaderboard?env=essay");
      expect(boards.map(({ settings: { endpoints } }) => endpoints)).toContainEqual({ judge: "strict" });

      await server.restart({ endpoints: { judge: endpoint("newer"), strict: endpoint("strict") } });
      expect((await regrade(runs.judged)).mean_score).toBeCloseTo(1 / 3);
    });

    it("waits out a dead judge without scoring, and gives up only an episode that it cannot judge", async () => {
      judging(({ body }) => sends(500, { error: body.messages[0].content }));
      const { run_id } = await server.post(`/runs/${runs.judged}/regrade`);
      const seen = () => server.get(`/runs/${run_id}`, { key: "agent" });
      await expect
        .poll(async () => (await seen()).regrade.error, { timeout: 30_000 })
        .toContain("answered 500");
      expect(await seen()).toMatchObject({ status: "open", pending: 2, count: 0 });
      expect(JSON.stringify(await seen())).not.toContain("secret-");
      judging(({ body }) => says(body.messages[0].content.endsWith("e0") ? "junk" : "1"));
      const { regrade: outcome, mean_score } = await ended(run_id);
      expect([outcome.unfollowed, outcome.error, mean_score]).toEqual([1, undefined, expect.closeTo(1 / 3)]);
    });

    it("goes on through a kill -9 with no client connected, and stops when it is closed", async () => {
      judging(() => says("1"));
      const { run_id: source } = await server.post("/runs", { env: "essay" });
      const { group_id } = await server.post("/envs/essay/groups", { size: 120, reset: { run_id: source } });
      for (const by of ["nobody", "nobody", "judge"])
        await server.post(`/groups/${group_id}/step`, { actions: Array(120).fill({ essay: "e", by }) });
      await server.post(`/runs/${source}/close`);

      const stalling = (from) => judging(() => (mock.requests.length > from ? () => {} : says("0.5")));
      stalling(40);
      const { run_id } = await server.post(`/runs/${source}/regrade`, { judge: "strict" });
      await expect.poll(() => mock.requests.length, { timeout: 30_000 }).toBe(48);
      judging(() => says("0.5"));
      await server.restart();
      // Only the pass that was in flight is asked for again.
      await expect.poll(() => mock.requests.length, { timeout: 60_000 }).toBe(120 - 32);
      expect(await ended(run_id)).toMatchObject({
        status: "complete",
        finished: 120,
        mean_score: expect.closeTo(1 / 6),
      });

      stalling(16);
      const stopped = await server.post(`/runs/${source}/regrade`, { judge: "strict" });
      await expect.poll(() => mock.requests.length, { timeout: 30_000 }).toBe(32);
      expect(await server.post(`/runs/${stopped.run_id}/close`)).toMatchObject({
        status: "closed",
        finished: 16,
        pending: 0,
      });
    });
  });
});
