import { describe, expect, test } from "vitest";
import WebSocket from "ws";
import { GymClient, isFailure } from "../../src/client/node.ts";
import { RIGGED, useServer } from "../server.ts";

const KEY = "k/e:y";
const server = useServer({ entry: RIGGED, settings: { ADMIN_KEYS: KEY, HOST_POOL: "2" } });
const clientWith = (options = {}) => new GymClient({ url: server.url, key: KEY, ...options });

/** The server does each request's work, but the first answer to each is lost. */
function losingFirstAnswers() {
  let calls = 0;
  return async (url, init) => {
    const response = await fetch(url, init);
    if (calls++ % 2 === 0) throw new TypeError("fetch failed");
    return response;
  };
}

describe("over HTTP", () => {
  test("every method reaches its route", async () => {
    const gym = new GymClient({ url: `${server.url.replace("//", `//key:${encodeURIComponent(KEY)}@`)}/` });
    expect(await gym.health()).toEqual({ status: "healthy" });
    expect(await gym.whoami()).toEqual({ role: "admin" });
    expect((await gym.environments())[0]).toEqual(await gym.environment("counter"));
    expect((await gym.metadata("counter")).name).toBe("counter");
    expect((await gym.tasks("counter"))[0].action_schema).toEqual((await gym.schemas("counter")).action);
    expect((await gym.openApi("counter")).paths).toHaveProperty(["/reset"]);
    expect(await gym.request("GET", "/envs/counter/hello", { query: { name: "a&b" } })).toEqual({
      hello: "a&b",
    });
    expect(await gym.splits("counter")).toContain("test");
    expect(await gym.taskRange("counter", { split: "test", start: 2, stop: 3 })).toMatchObject([{ seed: 2 }]);
    expect((await gym.baseline("counter", { policy: "oracle", episodes: 1 })).mean_score).toBe(1);
    const rollout = { reset: { item: { target: 2 } }, actions: [{ add: 2, stop: true }] };
    expect((await gym.rollouts("counter", [rollout])).rollouts).toMatchObject([{ score: 1 }]);

    const bank = await gym.uploadBank("counter", "b", [{ target: 4, note: "é😀" }]);
    expect(await gym.banks("counter")).toEqual([bank]);
    expect((await gym.bank("counter", "b@1")).versions).toEqual([bank]);
    expect(await gym.taskCount("counter", { split: "train", bank: "b" })).toBe(1);
    expect((await gym.bankItems("counter", "b").next()).value).toEqual({ target: 4, note: "é😀" });

    const { run_id } = await gym.createRun({ env: "counter", reset: { bank: "b" } });
    const id = "a/b?c #d";
    await gym.reset("counter", { run_id, episode_id: id });
    const last = await gym.step("counter", id, await gym.suggest(id, "oracle"));
    expect(await gym.resume("counter", id)).toEqual(last);
    expect(await gym.settle(id)).toEqual(await gym.grade("counter", id));
    expect(await gym.closeRun(run_id)).toEqual(await gym.run(run_id));
    expect((await gym.runs({ env: "counter", limit: 1 })).runs).toMatchObject([{ run_id, mean_score: 1 }]);
    expect((await gym.runEpisodes(run_id, { status: "finished" })).episodes).toMatchObject([
      { episode_id: id },
    ]);
    expect(await gym.runEpisode(run_id, 0)).toMatchObject(await gym.trajectory(id));
    expect(await gym.leaderboard("counter")).toEqual({ boards: [] });

    await gym.deleteRun(run_id);
    await gym.deleteBank("counter", "b");
    await expect(gym.run(run_id)).rejects.toMatchObject({ status: 404, code: "not_found" });
    expect(await gym.banks("counter")).toEqual([]);
  });

  test("a lost answer does no work twice", async () => {
    const gym = clientWith({ fetch: losingFirstAnswers() });
    const { run_id } = await gym.createRun({ env: "other" });
    const { episode_id } = await gym.reset("other", { run_id });
    await gym.step("other", episode_id, { add: 1 });
    const { group_id } = await gym.createGroup("other", { size: 2, reset: { run_id } });
    const { results } = await gym.stepGroup(group_id, [{ add: 1 }, { add: "x" }]);
    expect(results.map((result) => (isFailure(result) ? result.code : result.step))).toEqual([1, "invalid"]);
    expect((await gym.state("other", episode_id)).step_count).toBe(1);
    expect((await gym.runs({ env: "other" })).runs).toMatchObject([{ pending: 3 }]);
    const [fork] = await gym.fork(episode_id);
    await gym.deleteEpisode(fork.episode_id);
    await expect(gym.uploadBank("other", "once", '{"target":1}')).rejects.toMatchObject({
      code: "unreachable",
    });
    expect(await clientWith().banks("other")).toMatchObject([{ version: 1 }]);
  });

  test("a refusal is not retried, and a wait that the server asks for is kept", async () => {
    const delays = [];
    const busy = [
      Response.json({ code: "rate_limited", detail: "" }, { status: 429, headers: { "retry-after": "0.3" } }),
    ];
    const gym = clientWith({
      fetch: (url, init) => busy.pop() ?? fetch(url, init),
      onRetry: (_, ms) => delays.push(ms),
    });
    await expect(gym.reset("counter", { task_id: "mid" })).rejects.toMatchObject({
      status: 422,
      message: expect.stringContaining('task_id: Unknown task "mid"'),
      detail: [{ loc: ["task_id"] }],
    });
    expect(delays).toEqual([300]);
  });

  test("silence, a stranger's page and an abort each end a call with their cause", async () => {
    const silent = (_url, { signal }) =>
      new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    await expect(clientWith({ fetch: silent, timeoutMs: 5, retryForMs: 0 }).health()).rejects.toThrow(
      "over 5 ms",
    );
    await expect(clientWith({ fetch: async () => new Response("<html>") }).health()).rejects.toMatchObject({
      code: "bad_reply",
    });
    await expect(
      clientWith({ fetch: silent, signal: AbortSignal.timeout(5) }).health(),
    ).rejects.toMatchObject({ name: "TimeoutError" });
    expect(() => new GymClient({ url: "localhost:8787" })).toThrow("starts with http://");
    expect(() => clientWith().trajectory("..")).toThrow("cannot be an id");
  });

  test("an export that is cut goes on where it stopped", async () => {
    const { run_id } = await clientWith().createRun({ env: "counter" });
    await clientWith().createGroup("counter", { size: 3, reset: { run_id } });
    await clientWith().closeRun(run_id);
    const cutting = async (url, init) => {
      const text = await (await fetch(url, init)).text();
      return new Response(text.slice(0, text.indexOf("\n") + 10));
    };
    const numbers = [];
    for await (const { number } of clientWith({ fetch: cutting }).exportRun(run_id)) numbers.push(number);
    expect(numbers).toEqual([0, 1, 2]);
  });
});

describe("a session", () => {
  test("answers calls in order, each with its own reply, through a server's restart", async () => {
    const session = clientWith().session("counter");
    const first = session.reset({ item: { target: 30 } });
    const steps = Array.from({ length: 30 }, (_, at) =>
      session.step({ add: 1, echo: `${at}`, stop: at === 29 }),
    );
    await steps[9];
    await server.restart();
    const seen = (await Promise.all(steps)).map(({ observation }) => [observation.total, observation.echo]);
    expect(seen).toEqual(steps.map((_, at) => [at + 1, `${at}`]));
    expect(await session.grade()).toMatchObject({ episode_id: (await first).episode_id, score: 1 });
    await server.restart();
    expect((await session.reset()).observation.played).toBe(1);
    session.close();
    await expect(session.state()).rejects.toThrow("closed");
  });

  test("steps once when the socket breaks between the step and its reply", async () => {
    const lost = new Set();
    const openSocket = (url, headers) => {
      const socket = new WebSocket(url, { headers });
      const emit = socket.emit.bind(socket);
      socket.emit = (event, ...args) => {
        const id = event === "message" && JSON.parse(args[0]).request_id;
        return id && !lost.has(id) ? lost.add(id) && socket.terminate() : emit(event, ...args);
      };
      return socket;
    };
    const session = clientWith({ openSocket }).session("counter");
    await session.resume((await clientWith().reset("counter")).episode_id);
    expect((await session.step({ add: 1 })).step).toBe(1);
    await expect(session.step({ add: "x" })).rejects.toMatchObject({ status: 422, code: "invalid" });
    const { group_id } = await session.createGroup({ size: 2 });
    expect((await session.stepGroup(group_id, [{ add: 1 }, null])).results).toMatchObject([
      { step: 1 },
      null,
    ]);
    expect((await session.state()).step_count).toBe(1);
    expect(lost.size).toBe(4);
    session.close();
  });

  test("names the cause of a refused handshake at once", async () => {
    await expect(clientWith({ key: "wrong" }).session("counter").reset()).rejects.toMatchObject({
      status: 401,
    });
    await expect(clientWith().session("none").reset()).rejects.toThrow('Unknown environment "none"');
  });
});
