import { beforeAll, describe, expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

const [ADMIN, AGENT] = ["admin-secret", "agent-secret"];
const server = useServer({ entry: RIGGED, key: ADMIN, settings: { ADMIN_KEYS: ADMIN, AGENT_KEYS: AGENT } });
const lone = useServer({ entry: "test/support/worker-lone.ts" });
beforeAll(() =>
  server.ok("PUT", "/envs/counter/banks/private", '{"id":"secret-id","target":777001}\n{"target":777002}'),
);

/** As the released clients read a stream: they strip each piece's leading white space. */
function eventsIn(text) {
  return [...text.matchAll(/^event: (\w+)\ndata:(.*)\n\n/gm)].map(([, name, data]) => [
    name,
    data.trimStart(),
  ]);
}

async function newSession(key = AGENT) {
  const send = (method, path, body, sid) =>
    server.request(method, path, body, {
      key: null,
      headers: { "x-api-key": key, ...(sid && { "x-session-id": sid }) },
    });
  const [[, sid], end] = eventsIn((await send("POST", "/create_session")).text);
  expect(end).toEqual(["end", ""]);
  const post = (path, body) => send("POST", path, body, sid);
  const call = async (name, input, task_id) => {
    const { status, text } = await post("/counter/call", { name, input, task_id });
    const [[, id] = [], ...events] = eventsIn(text);
    const joined = events.map(([, data]) => data).join("");
    return { status, id, events, ...(events.at(-1)?.[0] === "end" && JSON.parse(joined)) };
  };
  return { sid, post, call, get: (path) => send("GET", path, undefined, sid) };
}

async function started(task_spec = { item: { target: 5 } }, key = AGENT) {
  const session = await newSession(key);
  const { status, body } = await session.post("/create", { env_name: "Counter", task_spec });
  expect([status, body.sid]).toEqual([200, session.sid]);
  return { ...session, episode: () => server.get(`/episodes/${body.episode_id}`) };
}

describe("a session", () => {
  it("is an episode, which outlives a restart and takes a resumed call once", async () => {
    const { call, get, post, episode } = await started();
    const [prompt] = (await get("/counter/prompt")).body;
    expect(prompt.text).toBe((await episode()).initial.metadata.messages[0].content);
    const first = await call("act", { add: 2 });
    expect(first).toMatchObject({ ok: true, output: { reward: -0.125, finished: false } });

    await server.restart();
    expect((await post("/ping")).body).toEqual({ status: "ok" });
    expect(await call("act", { add: 2 }, first.id)).toEqual(first);
    expect((await get("/prompt")).body).toEqual([prompt]);
    // The first try at this one was lost before its step.
    const { output } = await call("act", { add: 3, stop: true }, "never-taken");
    expect(output).toMatchObject({ reward: 0.875, finished: true, metadata: { score: 1, step: 2 } });
    expect(await call("act", {})).toMatchObject({ ok: false, reason: "episode_finished" });
  });

  it("scores an unknown tool, wrong arguments and a trainer's field, and says what was wrong", async () => {
    const { call } = await started();
    for (const [name, input, said] of [
      ["jump", {}, 'Unknown tool "jump"'],
      ["act", { add: "many" }, "Wrong arguments"],
      ["act", { tokens_used: 0 }, 'no argument "tokens_used"'],
    ]) {
      const { output } = await call(name, input);
      expect([output.reward, output.blocks[0].text]).toEqual([-0.5, expect.stringContaining(said)]);
    }
  });

  it("sends a long result in pieces that lose no space and split no character", async () => {
    const { call, episode } = await started();
    const { events, output } = await call("act", { echo: `${" ".repeat(9000)}${"\u2003🙂".repeat(3000)}` });
    expect(events.length).toBeGreaterThan(5);
    expect(events.every(([, data]) => /^[ -~]{1,4101}$/.test(data))).toBe(true);
    expect(output.blocks[0].text).toBe((await episode()).steps[0].metadata.messages[0].content);
  });

  it("makes a fault an error, and never a reward", async () => {
    const { call, episode } = await started();
    expect((await call("act", { fail: "throw" })).events).toEqual([
      ["error", expect.stringContaining("server failed")],
    ]);
    expect((await episode()).step_count).toBe(0);
  });

  it("lets a client go on after an outage: the stream stops, and a later try gets a status", async () => {
    const { call, episode } = await started();
    const { episode_id: id } = await episode();
    // The session is still found, and then its step fails.
    const fail = (failForMs) => server.post("/rig", { id, failForMs, failure: { afterCalls: 1 } });
    await fail(60_000);
    const cut = await call("act", { add: 1 });
    expect([cut.status, cut.events]).toEqual([200, []]);
    await fail(60_000);
    expect((await call("act", { add: 1 }, cut.id)).status).toBe(503);
    await fail(0);
    expect((await call("act", { add: 1 }, cut.id)).output.metadata.step).toBe(1);
  });

  it("pays for the ending once through the terminal tool, so that the rewards add up to the return", async () => {
    const { call, get, episode } = await started();
    const { name, arg } = (await get("/task_tools")).body.terminal_tool;
    const replies = await Promise.all([1, 2, 3].map(() => call(name, { [arg]: "I give up." })));
    const { grade, settlement } = await episode();
    expect(settlement.reward).toBe(-2);
    expect(replies.reduce((sum, { output }) => sum + (output?.reward ?? 0), 0)).toBe(grade.return);
    const last = replies.find(({ output }) => output?.finished);
    expect(await call(name, { [arg]: "I give up." }, last.id)).toEqual(last);
  });

  it("is settled by its deletion, and gone after it", async () => {
    const { post, call, episode, sid } = await started();
    for (const path of ["/delete", "/delete", "/delete_session"])
      expect((await post(path)).body).toEqual({ sid });
    expect([(await post("/ping")).status, (await call("act", {})).status]).toEqual([410, 410]);
    expect((await episode()).grade.return).toBe(-2);
  });

  it("has one task, which may be sent again", async () => {
    const { post } = await newSession();
    const create = (index) => post("/create", { env_name: "counter", split: "train", index });
    expect((await create(1)).body).toEqual((await create(1)).body);
    expect((await create(2)).body.detail).toContain("another task");
  });

  it("starts a listed task in the environment that is named first, as ors-sdk needs", async () => {
    const { post, get } = await newSession();
    const create = async (index) => (await post("/create", { split: "validation", index })).status;
    expect([await create(3), await create(3), await create(4)]).toEqual([200, 200, 409]);
    expect([(await post("/ping")).status, (await get("/prompt")).status]).toEqual([200, 404]);
    const [first, second] = await Promise.all([get("/other/prompt"), get("/other/prompt")]);
    expect(first.body).toEqual(second.body);
    const episode = `/episodes/${first.body[0].detail.episode_id}`;
    expect(await server.get(episode)).toMatchObject({
      env: "other",
      reset: { split: "validation", seed: 3 },
    });
    await server.ok("DELETE", episode);
    expect((await get("/other/prompt")).status).toBe(404);

    const held = await newSession();
    await held.post("/create", { split: "test", index: 0 });
    expect((await held.get("/counter/prompt")).status).toBe(403);
    await held.post("/delete");
    expect((await held.post("/ping")).status).toBe(404);
  });

  it("refuses what is missing or wrong with its cause", async () => {
    const { post, get } = await newSession();
    const replies = [
      [await server.request("POST", "/ping"), 400, "X-Session-ID"],
      [await post("/ping"), 404, "No session"],
      [await post("/delete"), 200, "sid"],
      [await post("/create", { env_name: "counter", split: "train" }), 422, "both split and index"],
      [await post("/create", { task_spec: {} }), 404, "counter, other"],
      [await post("/create", { env_name: "counter", task_spec: 3 }), 422, "task_spec"],
      [await post("/create", { env_name: "counter", split: "dev", index: 0 }), 422, "bank:NAME"],
      [await post("/create", { env_name: "counter", split: "train", index: -1 }), 400, "from 0"],
      [await post("/create", { env_name: "counter", task_spec: { resume: true } }), 422, "leave this out"],
      [await get("/nope/tools"), 404, "Unknown environment"],
      [await (await started()).get("/other/prompt"), 404, "belongs to"],
    ];
    for (const [{ status, text }, ...expected] of replies)
      expect([status, text]).toEqual([expected[0], expect.stringContaining(expected[1])]);
  });
});

describe("keys", () => {
  it("keep the test split and banks from an agent, and a session from another key", async () => {
    const { post, sid } = await started();
    for (const split of ["test", "bank:private", "bank:absent"]) {
      expect((await post("/counter/num_tasks", { split })).status).toBe(403);
      expect(
        (await (await newSession()).post("/create", { env_name: "counter", split, index: 0 })).status,
      ).toBe(403);
    }
    for (const task_spec of [{ split: "test" }, { bank: "private" }, { item_id: "test:near:1" }])
      expect((await (await newSession()).post("/create", { env_name: "counter", task_spec })).status).toBe(
        403,
      );
    expect(
      (await server.request("GET", "/prompt", undefined, { headers: { "x-session-id": sid } })).status,
    ).toBe(404);
    expect((await server.post("/counter/tasks", { split: "bank:private" })).tasks[1]).toEqual({
      bank: "private@1",
      index: 1,
    });
  });

  it.each([AGENT, ADMIN])("show no model a sealed run's truth: %s", async (key) => {
    const { run_id } = await server.post("/runs", {
      env: "counter",
      sealed: true,
      reset: { bank: "private" },
    });
    const { tasks } = (await (await newSession(key)).post("/counter/tasks", { split: `run:${run_id}` })).body;
    expect(tasks).toEqual([{ run_id }, { run_id }]);
    for (const task of tasks) {
      const { get, call } = await started(task, key);
      const shown = [(await get("/prompt")).body, await call("act", { add: 1, stop: true })];
      expect(JSON.stringify(shown)).not.toMatch(/\b77700[0-2]\b|secret-id|private|"seed|missed_by/);
    }
    expect(await server.post(`/runs/${run_id}/close`)).toMatchObject({ finished: 2, mean_score: 0.25 });
  });
});

describe("names", () => {
  it("come from the path or X-Deployment, and lose to the server's own routes", async () => {
    expect(await server.get("/list_environments")).toEqual(["counter", "other"]);
    const task = await server.post(
      "/task",
      { split: "train", index: 0 },
      { headers: { "x-deployment": "me/other" } },
    );
    expect(task.env_name).toBe("other");
    expect(await server.get("/health")).toEqual({ status: "healthy" });
    expect((await server.request("GET", "/runs/tools")).text).toContain("No run");
  });

  it("may be left out for a lone environment, and a split may spell levels", async () => {
    const levelsOf = async (split) =>
      (await lone.post("/task_range", { split, stop: 40 })).tasks.map(({ level }) => level);
    expect(new Set(await levelsOf("train@3"))).toEqual(new Set([3]));
    expect(new Set(await levelsOf("test@2-4"))).toEqual(new Set([2, 3, 4]));
    await expect(levelsOf("train@11")).rejects.toThrow("from 1 to 10");
  });
});
