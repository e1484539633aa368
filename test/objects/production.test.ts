import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/core/limits.ts";
import { limitsBeyondKeys } from "../../src/objects/host/row-keys.ts";
import { RIGGED, useServer } from "../server.ts";
import { PRODUCTION_LIMITS } from "../support/limits.ts";

describe("the test server", () => {
  const server = useServer({ entry: "test/support/worker-careless.ts" });

  it.each(Object.entries(PRODUCTION_LIMITS))("notices the use of more %s than %i", async (limit, most) => {
    const margin = limit === "rpcBytes" ? 1024 : 0;
    await server.post("/", { limit, count: most - margin });
    await server.post("/", { limit, count: most + margin + 1 });
    await expect.poll(() => server.breaches().map((line) => JSON.parse(line).limit)).toEqual([limit]);
    expect(JSON.parse(server.log.splice(0).find((line) => line.includes(limit))).used).toBeGreaterThan(most);
  });
});

describe("within production's limits", () => {
  const server = useServer({ entry: RIGGED, settings: { HOST_POOL: "200", LOG_LEVEL: "error" } });

  it("a run closes 5,000 open episodes on 200 hosts", { tags: "scale" }, async () => {
    const { run_id } = await server.post("/runs", { env: "counter" });
    for (let group = 0; group < 200; group++)
      await server.post("/envs/counter/groups", { size: 25, reset: { run_id } });
    expect(await server.post(`/runs/${run_id}/close`)).toMatchObject({
      status: "closed",
      abandoned: 5000,
      failed: 0,
    });
    expect((await server.get("/rig/peaks")).depth).toBeLessThanOrEqual(4);
  });

  it("a page of runs is listed", async () => {
    for (let count = 0; count < 8; count++) await server.post("/runs", { env: "other" });
    expect((await server.get("/runs?env=other")).runs).toHaveLength(8);
  });

  it("a group takes 16 MB of actions with a character beyond Latin-1", { tags: "scale" }, async () => {
    const { group_id } = await server.post("/envs/counter/groups", { size: 4 });
    const actions = Array(4).fill({ echo: `я${"x".repeat(4 * 2 ** 20 - 30)}` });
    const { results } = await server.post(`/groups/${group_id}/step`, { actions });
    expect(results.every(({ observation }) => observation.echo === actions[0].echo)).toBe(true);
  });
});

describe("a refusal", () => {
  const server = useServer({ entry: RIGGED });

  async function refusalWith(failure) {
    const { episode_id: id } = await server.post("/envs/counter/reset");
    const { run_id } = await server.post("/runs", { env: "counter" });
    for (const failing of [id, run_id])
      await server.post("/rig", { id: failing, failForMs: 60_000, failure });
    const { status, headers, body } = await server.request("GET", `/episodes/${id}`);
    // This one passes through a host first.
    const frame = await (await server.socket("/envs/counter/ws")).send({ type: "reset", data: { run_id } });
    const relayed = await server.request("POST", "/envs/counter/reset", { run_id });
    expect([status, frame.data.status, relayed.status]).toEqual([503, 503, 503]);
    const waits = [headers.get("retry-after"), relayed.headers.get("retry-after"), frame.data.retry_after];
    return { detail: body.detail, waits: waits.map(Number) };
  }

  it("by an overloaded object asks for a longer wait", async () => {
    const { detail, waits } = await refusalWith({ overloaded: true });
    expect(detail).toContain("overloaded");
    expect(Math.min(...waits)).toBeGreaterThanOrEqual(10);
  });

  it("for a spent daily quota says so, and asks to wait until 00:00 UTC", async () => {
    const { detail, waits } = await refusalWith({
      message: "Exceeded allowed rows written in Durable Objects free tier.",
    });
    expect(detail).toContain("daily quota");
    for (const wait of waits) expect((Date.now() / 1000 + wait + 60) % 86_400).toBeLessThan(120);
  });

  it.each([
    ["POST", "/envs/counter/rollouts", 413, "16 MB"],
    ["POST", "/envs/counter/reset", 413, "1 MB"],
    ["POST", "/envs/unknown/reset", 404, "Unknown environment"],
    ["POST", "/nowhere", 404, "No route"],
    ["PUT", "/envs/counter/banks/bad", 413, "Line 1"],
  ])(
    "of a 17 MB body by %s %s reaches a client that sends it all first",
    async (method, path, status, cause) => {
      const body = Buffer.alloc(17 * 2 ** 20, "x");
      for (const chunked of [false, true]) {
        const reply = await server.sendThenRead(method, path, body, { chunked });
        expect(reply).toMatch(new RegExp(`^HTTP/1.1 ${status}.*${cause}`, "s"));
      }
    },
  );

  it("of another site's page by /mcp is a 403, unless it has a valid key", async () => {
    const message = { jsonrpc: "2.0", id: 1, method: "tools/list" };
    const statusFrom = async (origin, key = null) =>
      (await server.request("POST", "/envs/counter/mcp", message, { key, headers: { origin } })).status;
    expect([await statusFrom("https://site.example"), await statusFrom("http://localhost:5173")]).toEqual([
      403, 200,
    ]);
    await expect(
      server.socket("/envs/counter/mcp", { headers: { origin: "https://site.example" } }),
    ).rejects.toThrow("403");
    await server.restart({ settings: { AGENT_KEYS: "agent" } });
    expect([
      await statusFrom("https://site.example"),
      await statusFrom("https://site.example", "agent"),
    ]).toEqual([403, 200]);
  });
});

it("does not have Cloudflare log every invocation", () => {
  expect(parse(readFileSync("wrangler.toml", "utf8")).observability.logs.invocation_logs).toBe(false);
});

it("knows which limits the row keys have no room for", () => {
  expect(limitsBeyondKeys({ ...LIMITS, episodeSteps: 1022 })).toEqual([]);
  expect(limitsBeyondKeys({ groupMembers: 257, episodeSteps: 1023, episodeBytes: 1e7 })).toEqual([
    "groupMembers",
    "episodeSteps",
    "episodeBytes",
  ]);
});
