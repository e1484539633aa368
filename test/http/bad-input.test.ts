import { request } from "node:http";
import { beforeAll, describe, expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED });
const deep = `${"[".repeat(70)}${"]".repeat(70)}`;
let id = "";
beforeAll(async () => {
  id = (await server.post("/envs/counter/reset")).episode_id;
});

describe("a bad request", () => {
  const step = (action) => () => ({ episode_id: id, action });
  const withId = (change) => () => ({ episode_id: change(id), action: {} });
  it.each([
    ["not JSON", "/envs/counter/step", () => "{nope", 400, "not JSON"],
    ["not an object", "/envs/counter/reset", () => "[1]", 422, "JSON object"],
    ["no episode", "/envs/counter/step", () => ({ action: {} }), 422, "episode_id"],
    ["no action", "/envs/counter/step", () => ({ episode_id: id }), 422, "action"],
    ["a wrong type", "/envs/counter/step", step({ add: "x" }), 422, '["action","add"]'],
    ["an unknown field", "/envs/counter/step", step({ ad: 1 }), 422, "ad"],
    ["a bad trainer field", "/envs/counter/step", step({ tokens_used: -4 }), 422, "tokens_used"],
    ["another task", "/envs/counter/step", step({ task_id: "far" }), 422, "task is near"],
    [
      "long text",
      "/envs/counter/rollouts",
      () => ({ rollouts: [{ reset: { seed: 0 }, actions: [{ text: "é".repeat(600_000) }] }] }),
      413,
      "1 MB",
    ],
    ["a large body", "/envs/counter/step", step({ echo: "x".repeat(1_100_000) }), 413, "1 MB"],
    ["deep JSON", "/envs/counter/step", () => `{"episode_id":"${id}","action":${deep}}`, 413, "64"],
    ["an unknown name", "/envs/counter/step", withId(() => "nobody"), 404, "No episode"],
    [
      "a wrong secret",
      "/envs/counter/step",
      withId((own) => own.slice(0, -24) + "0".repeat(24)),
      404,
      "No episode",
    ],
    [
      "a made-up host",
      "/envs/counter/step",
      withId((own) => `ep_${"0".repeat(64)}${own.slice(67)}`),
      404,
      "No episode",
    ],
    ["another environment", "/envs/other/step", step({}), 404, "belongs to the environment counter"],
    ["an unknown environment", "/envs/nope/reset", () => ({}), 404, "this server has counter"],
    ["an unknown task", "/envs/counter/reset", () => ({ task_id: "x" }), 422, "near, far"],
    [
      "a reset option beside a group's size",
      "/envs/counter/groups",
      () => ({ size: 2, seed: 7 }),
      422,
      "seed",
    ],
    ["a misspelt setting of a run", "/runs", () => ({ env: "counter", seald: true }), 422, "seald"],
    ["a negative seed", "/envs/counter/reset", () => ({ seed: -1 }), 422, "seed"],
    ["a fractional seed", "/envs/counter/reset", () => ({ seed: 1.5 }), 422, "seed"],
    ["a word as seed", "/envs/counter/reset", () => ({ seed: "abc" }), 422, "A seed is"],
    ["a bad own option", "/envs/counter/reset", () => ({ start: "x" }), 422, "start"],
    ["a bad item", "/envs/counter/reset", () => ({ item: {} }), 422, '["item","target"]'],
    ["two picks", "/envs/counter/reset", () => ({ item: { target: 1 }, index: 1 }), 422, "give one"],
    ["auto outside a run", "/envs/counter/reset", () => ({ task_id: "auto" }), 422, "run_id"],
    ["an unknown run", "/envs/counter/reset", () => ({ run_id: "run_1" }), 404, "No run"],
    ["an unknown bank", "/envs/counter/reset", () => ({ bank: "b" }), 404, "no bank"],
    ["a generated id as name", "/envs/counter/reset", () => ({ episode_id: id }), 422, "resume"],
    ["resume of nothing", "/envs/counter/reset", () => ({ resume: true }), 422, "episode_id"],
    ["an unknown group", "/groups/grp_1/step", () => ({ actions: [] }), 404, "No group"],
    ["a large group", "/envs/counter/groups", () => ({ size: 257 }), 422, "256"],
    ["a large baseline", "/envs/counter/baseline", () => ({ episodes: 600 }), 422, "1024"],
    ["an unknown policy", "/envs/counter/baseline", () => ({ policy: "constructor" }), 422, "oracle"],
    ["an unknown route", "/nowhere", () => ({}), 404, "/docs"],
    ["a wrong method", "/health", () => ({}), 405, "GET"],
  ])("with %s names the cause and spends no step", async (_name, path, body, status, cause) => {
    const reply = await server.request("POST", path, body());
    expect([reply.status, Object.keys(reply.body)]).toEqual([status, ["code", "detail"]]);
    expect(reply.text).toContain(cause);
    expect((await server.get(`/envs/counter/state?episode_id=${id}`)).step_count).toBe(0);
  });

  it("is refused when too large even if it does not state its length", async () => {
    const body = new Blob(["x".repeat(1_100_000)]).stream();
    const reply = await fetch(`${server.url}/envs/counter/reset`, { method: "POST", body, duplex: "half" });
    expect(reply.status).toBe(413);
  });
});

describe("a server with no key", () => {
  const statusFor = (path, headers) =>
    new Promise((resolve, reject) => {
      request(server.url + path, { headers }, (reply) => resolve(reply.resume().statusCode))
        .on("error", reject)
        .end();
    });

  it("serves only requests addressed to localhost, apart from discovery", async () => {
    expect(await statusFor("/runs", { host: "localhost:8787" })).toBe(200);
    for (const host of ["gym.example", "localhost.example", "127.0.0.1.example"]) {
      expect(await statusFor("/runs", { host })).toBe(401);
    }
    expect(await statusFor("/envs/counter/schema", { host: "gym.example" })).toBe(200);
  });

  it("serves no page of another site, and says how to set a key", async () => {
    for (const origin of ["https://site.example", "null"]) {
      const reply = await server.request("POST", "/envs/counter/reset", {}, { headers: { origin } });
      expect([reply.status, reply.headers.get("access-control-allow-origin")]).toEqual([401, null]);
      expect(reply.text).toContain("ADMIN_KEYS");
      await expect(server.socket("/envs/counter/ws", { headers: { origin } })).rejects.toThrow("401");
    }
    const local = await server.request("GET", "/runs", undefined, {
      headers: { origin: "http://localhost:5173" },
    });
    expect(local.headers.get("access-control-allow-origin")).toBe("http://localhost:5173");
  });
});
