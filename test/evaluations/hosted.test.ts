import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Evaluation } from "../../src/core/wire/evaluations.ts";
import { TestServer } from "../server.ts";
import { delta, events, says, sends } from "../support/mock-endpoint.ts";
import { AGENT, addOnes, MODEL_KEY, TURNS, until, useEvaluations } from "./rig.ts";

const rig = useEvaluations();
const counter = (episodes, reset = undefined) => [{ env: "counter", episodes, reset }];
const itemsOf = async (run) => (await rig.episodesOf(run)).map(({ item_id }) => item_id);

/** Holds every request until `open` is called. */
function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  rig.mock.answer = (request) => opened.then(() => addOnes(request));
  return open;
}

describe("an evaluation", () => {
  test("plays a suite, and records what was asked and what it cost", async () => {
    const sampling = { temperature: 0, max_tokens: 9 };
    const suite = [...counter(3), { env: "other", episodes: 2, reset: { task_id: "far" } }];
    const done = Evaluation.parse(
      await rig.evaluate({ suite, epochs: 2, system: "Count.", sampling, name: "both" }),
    );
    const replies = 10 * TURNS;
    expect(done).toMatchObject({
      status: "complete",
      progress: { episodes: 10, ended: 10, playing: 0 },
      usage: { input_tokens: 10 * replies, output_tokens: 2 * replies, usd: 0.0006 },
      warnings: [],
    });
    const common = {
      status: "complete",
      name: "both",
      model: "mock-1",
      system: "Count.",
      sampling,
      epochs: 2,
    };
    expect(done.runs).toMatchObject([
      { ...common, env: "counter", finished: 6, items: 3, mean_score: 0.25, usage: { input_tokens: 180 } },
      {
        ...common,
        env: "other",
        finished: 4,
        items: 2,
        by_task: { far: { count: 4 } },
        usage_claimed: false,
      },
    ]);
    expect(rig.mock.requests).toHaveLength(replies);
    expect(rig.mock.requests[0]).toMatchObject({
      authorization: `Bearer ${MODEL_KEY}`,
      body: {
        model: "mock-1",
        ...sampling,
        messages: [{ role: "system", content: "Count." }, { role: "user" }],
      },
    });
    const { steps } = await rig.server.get(`/runs/${done.runs[0].run_id}/episodes/0`);
    expect(steps[0]).toMatchObject({ finish_reason: "stop", usage: { input_tokens: 10 } });
  });

  test("names another model of an endpoint, which has not the entry's price", async () => {
    const done = await rig.evaluate({ model: "mock/org/other-7b", suite: counter(1) });
    expect(rig.mock.requests[0].body.model).toBe("org/other-7b");
    expect(done).toMatchObject({ usage: { usd: null }, runs: [{ model: "org/other-7b" }] });
  });

  test("plays a policy, with its tasks in turn", async () => {
    const suite = [{ env: "counter", episodes: 6, tasks: ["near", "far"] }];
    const { runs } = await rig.evaluate({ policy: "oracle", suite, tools: true });
    expect(runs).toMatchObject([{ model: "policy:oracle", mean_score: 1, by_task: { near: { count: 3 } } }]);
  });

  test("plays by tools", async () => {
    const call = { index: 0, id: "a", function: { name: "act", arguments: '{"add": 1, "stop": true}' } };
    rig.mock.answer = () => events(delta({ tool_calls: [call] }, "tool_calls"), "[DONE]");
    expect((await rig.evaluate({ tools: true })).runs[0].mean_score).toBe(0.25);
    expect(rig.mock.requests[0].body.tools[0].function.name).toBe("act");
  });

  test("is made once for a request id, listed, and deleted with its runs", async () => {
    const request = { policy: "random", request_id: "once" };
    const [first, again] = await Promise.all([rig.start(request), rig.start(request)]);
    expect(again.evaluation_id).toBe(first.evaluation_id);
    await expect(rig.start({ ...request, epochs: 2 })).rejects.toThrow("409");
    const { runs } = await rig.stopped(first);
    const page = await rig.server.get("/evaluations?limit=1");
    expect(page.evaluations).toMatchObject([{ evaluation_id: first.evaluation_id, runs }]);
    const next = await rig.server.get(`/evaluations?limit=1&cursor=${page.next_cursor}`);
    expect(next.evaluations[0].evaluation_id).not.toBe(first.evaluation_id);

    await rig.server.ok("DELETE", `/evaluations/${first.evaluation_id}`);
    await expect(rig.read(first)).rejects.toThrow("404");
    await expect(rig.server.get(`/runs/${runs[0].run_id}`)).rejects.toThrow("404");
    expect((await rig.server.get("/evaluations?limit=1")).evaluations).toEqual(next.evaluations);
    expect((await rig.evaluate(request)).runs[0].finished).toBe(4);
  });

  test("pauses on request once its calls have returned, and asks for none of them again", async () => {
    const open = gate();
    const started = await rig.start({ suite: counter(6), concurrency: 2 });
    await until(() => rig.mock.requests.length === 2);
    const pause = () => rig.server.post(`/evaluations/${started.evaluation_id}/pause`);
    const reason = "It was paused on request";
    expect(await pause()).toMatchObject({ status: "running", reason });
    open();
    expect(await rig.stopped(started)).toMatchObject({ status: "paused", reason });
    expect(rig.mock.requests).toHaveLength(2);
    expect(await rig.resume(started)).toMatchObject({ status: "complete", runs: [{ finished: 6 }] });
    expect(rig.mock.requests).toHaveLength(6 * TURNS);
    expect((await pause()).status).toBe("complete");
  });

  test("is cancelled at once, and asks for nothing more", async () => {
    const open = gate();
    const started = await rig.start({ suite: counter(50), concurrency: 2 });
    await until(() => rig.mock.requests.length === 2);
    const path = `/evaluations/${started.evaluation_id}`;
    expect(await rig.server.post(`${path}/cancel`)).toMatchObject({
      status: "cancelled",
      runs: [{ status: "closed", abandoned: 2, pending: 0 }],
    });
    open();
    await expect.poll(async () => (await rig.read(started)).usage.input_tokens).toBe(20);
    expect(rig.mock.requests).toHaveLength(2);
    await expect(rig.server.post(`${path}/resume`)).rejects.toThrow("409");
  });

  test("goes on after the server is killed, and asks again only for what was in flight", async () => {
    rig.mock.answer = (request) => (rig.mock.requests.length > 10 ? new Promise(() => {}) : addOnes(request));
    const started = await rig.start({ suite: counter(8), concurrency: 2 });
    await until(() => rig.mock.requests.length === 12);
    rig.mock.answer = addOnes;
    await rig.server.restart();
    await until(() => rig.mock.requests.length === 8 * TURNS + 2);
    expect(await rig.stopped(started)).toMatchObject({
      usage: { input_tokens: 240 },
      runs: [{ finished: 8 }],
    });
    expect(rig.mock.requests).toHaveLength(8 * TURNS + 2);
  });

  test("keeps a reply whose step could not be taken, and does not ask for it again", async () => {
    const open = gate();
    const started = await rig.start({ suite: counter(1) });
    await until(() => rig.mock.requests.length === 1);
    const { episodes } = await rig.server.get(`/runs/${started.runs[0].run_id}/episodes?status=pending`);
    await rig.server.post("/rig", { id: episodes[0].episode_id, failForMs: 60_000 });
    open();
    await until(() => rig.server.log.some((line) => line.includes("planted outage")));
    await rig.server.restart();
    expect((await rig.stopped(started)).runs[0].finished).toBe(1);
    expect(rig.mock.requests).toHaveLength(TURNS);
  });

  test("has 64 episodes in flight, though the endpoint sends no headers until it has answered", async () => {
    const open = gate();
    const started = await rig.start({ suite: counter(64), concurrency: 64 });
    await until(() => rig.mock.requests.length === 64);
    open();
    expect((await rig.stopped(started)).runs[0].finished).toBe(64);
  });

  test("keeps within an invocation's 50 outside requests, also where each call takes three", async () => {
    rig.mock.answer = (request) => {
      const { stream, stream_options } = request.body;
      if (!stream) return addOnes(request);
      return sends(400, {
        error: { message: `Unknown field: ${stream_options ? "stream_options" : "stream"}` },
      });
    };
    expect((await rig.evaluate({ suite: counter(12), concurrency: 1 })).status).toBe("complete");
    expect(await rig.server.get("/rig/peaks")).toMatchObject({ outside: 48, outsideWaiting: 1 });
  });
});

describe("items", () => {
  test("are the same in every epoch and in an evaluation that is like it, secret ones too", async () => {
    const first = await rig.evaluate({ sealed: true, epochs: 2, system: "Count.", suite: counter(3) });
    const items = await itemsOf(first.runs[0]);
    expect(items.slice(3)).toEqual(items.slice(0, 3));
    expect(new Set(items).size).toBe(3);

    const second = await rig.evaluate({ like: first.evaluation_id, model: "free" });
    expect(second).toMatchObject({ sealed: true, epochs: 2, system: "Count.", runs: [{ sealed: true }] });
    expect(await itemsOf(second.runs[0])).toEqual(items);
    const unlike = await rig.evaluate({ sealed: true, epochs: 2, policy: "random", suite: counter(3) });
    expect(await itemsOf(unlike.runs[0])).not.toContain(items[0]);
    const { boards } = await rig.server.get("/leaderboard");
    expect(boards).toMatchObject([{ settings: { epochs: 2 }, entries: { length: 3 } }]);
    const regraded = await rig.server.post(`/runs/${first.runs[0].run_id}/regrade`);
    expect(regraded).toMatchObject({ episodes: 6, epochs: 2 });
    await expect(rig.start({ like: first.evaluation_id, sealed: false })).rejects.toThrow("leave it out");
  });

  test("of a bank keep to the version that the first evaluation had", async () => {
    const lines = (first) =>
      Array.from({ length: 30 }, (_, at) => `{"id": "i${first + at}", "target": 1}\n`).join("");
    await rig.server.ok("PUT", "/envs/counter/banks/private", lines(0));
    const first = await rig.evaluate({
      policy: "random",
      sealed: true,
      suite: counter(5, { bank: "private" }),
    });
    await rig.server.ok("PUT", "/envs/counter/banks/private", lines(100));
    const second = await rig.evaluate({ policy: "heuristic", like: first.evaluation_id, epochs: 2 });
    const items = await itemsOf(first.runs[0]);
    expect(await itemsOf(second.runs[0])).toEqual([...items, ...items]);
  });

  test("hear nothing of the episodes before them", async () => {
    const { runs } = await rig.evaluate({ suite: counter(6), concurrency: 1 });
    const { initial } = await rig.server.get(`/runs/${runs[0].run_id}/episodes/5`);
    expect(initial.observation.played).toBe(0);
  });
});

describe("a budget", () => {
  test.each([
    [{ tokens: 120 }, "120 tokens"],
    [{ usd: 0.0002 }, "$0.0002"],
  ])(
    "of %j pauses it, passed by no more than the calls in flight, until it is raised",
    async (budget, named) => {
      const paused = await rig.evaluate({ suite: counter(10), concurrency: 4, budget });
      expect(paused).toMatchObject({
        status: "paused",
        reason: expect.stringContaining(`${named} is spent`),
      });
      const asked = rig.mock.requests.length;
      expect(asked).toBeGreaterThanOrEqual(10);
      expect(asked).toBeLessThanOrEqual(10 + 4);
      expect(paused.usage.input_tokens).toBe(10 * asked);
      expect((await rig.resume(paused)).status).toBe("paused");

      const done = await rig.resume(paused, { budget: { tokens: 360, usd: null } });
      expect(done).toMatchObject({ status: "complete", budget: { tokens: 360 }, runs: [{ finished: 10 }] });
      expect(rig.mock.requests).toHaveLength(10 * TURNS);
    },
  );

  test("that cannot be kept pauses it", async () => {
    expect((await rig.evaluate({ model: "free", budget: { usd: 1 } })).reason).toContain("no price");
    rig.mock.answer = () => events(delta({ content: "{}" }, "stop"), "[DONE]");
    expect((await rig.evaluate({ budget: { tokens: 1000 } })).reason).toContain("reports no usage");
  });
});

test("no key or address is shown, logged or stored, though the endpoint echoes them", async () => {
  const echo = `${MODEL_KEY} at ${rig.mock.url}/v1`;
  rig.mock.answer = () => sends(401, { error: { message: `Incorrect API key ${echo}` } });
  const paused = await rig.evaluate({ suite: counter(1) });
  expect(paused.reason).toContain("401 Incorrect API key [hidden]");
  rig.mock.answer = () => says(`${echo} {"stop": true}`);
  const done = await rig.resume(paused);
  expect(done.status).toBe("complete");
  const { stateDir, log } = rig.server;
  const files = (await readdir(stateDir, { recursive: true })).filter((name) =>
    /\.sqlite(-wal)?$/.test(name),
  );
  const stored = await Promise.all(
    files.map((name) => readFile(join(stateDir, name), "latin1").catch(() => "")),
  );
  const seen = [JSON.stringify([paused, done]), ...log, ...stored];
  expect(seen.filter((text) => text.includes("[hidden]")).length).toBeGreaterThan(1);
  expect(seen.some((text) => text.includes(MODEL_KEY) || text.includes(rig.mock.host))).toBe(false);
});

test.each([
  [{ model: "gpt" }, 'has no model \\"gpt\\"; it has mock, free'],
  [{ model: "marker" }, "has no model"],
  [{ model: null }, "Give a model or a policy"],
  [{ model: "mock", policy: "random" }, "not both"],
  [{ policy: "best" }, "Unknown policy"],
  [{ policy: "oracle", sealed: true }, "cannot play a sealed run"],
  [{ policy: "random", system: "Count." }, "applies to a model"],
  [{ suite: [] }, '["suite"]'],
  [{ suite: [...counter(1), { env: "nowhere" }] }, "suite.1: Unknown environment"],
  [{ suite: [...counter(1), ...counter(1, { phaze: 1 })] }, '["suite",1,"reset","phaze"]'],
  [{ suite: [{ env: "counter", tasks: ["mid"] }] }, "Unknown task"],
  [{ sampling: { messages: [] } }, "sets this field itself"],
  [{ samples: 3 }, "takes one reply for each step"],
  [{ base_url: "http://localhost/v1" }, "base_url"],
  [{ like: "eval_0" }, "No evaluation has this id"],
])("%j is refused, and makes no run", async (request, cause) => {
  const before = await rig.server.get("/runs?limit=1");
  await expect(rig.start(request)).rejects.toThrow(cause);
  expect((await rig.server.get("/runs?limit=1")).runs[0].run_id).toBe(before.runs[0].run_id);
});

test("an agent key makes none", async () => {
  const reply = await rig.server.request(
    "POST",
    "/evaluations",
    { model: "mock", suite: counter(1) },
    { key: AGENT },
  );
  expect(reply.status).toBe(403);
});

test("a Worker without the class works, and only /evaluations says what to add", async () => {
  const old = await new TestServer({ entry: "test/support/worker-guess.ts" }).start();
  try {
    expect((await old.get("/runs")).runs).toEqual([]);
    for (const [method, body] of [["GET"], ["POST", { policy: "random", suite: counter(1) }]])
      await expect(old.ok(method, "/evaluations", body)).rejects.toThrow(
        /409.*EVALUATIONS.*new_sqlite_classes/,
      );
  } finally {
    await old.stop();
  }
});
