import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

const RETENTION_MS = 3000;
const server = useServer({ entry: RIGGED, settings: { RETENTION_DAYS: String(RETENTION_MS / 86_400_000) } });
const hostFiles = () =>
  readdirSync(join(server.stateDir, "edge-gym-EpisodeHost")).filter((name) => /^[0-9a-f]{64}/.test(name));
const statusOf = async (id) => (await server.request("GET", `/episodes/${id}`)).status;

it("makes no file for an unknown name", async () => {
  for (const name of ["one", "two", "three"]) expect(await statusOf(name)).toBe(404);
  expect(hostFiles()).toEqual([]);
});

it("does not count a settlement as a step, so an abandoned episode lasts one retention", async () => {
  const { run_id } = await server.post("/runs", { env: "counter" });
  const [expiring, settled] = await Promise.all(
    [1, 2].map(() => server.post("/envs/counter/reset", { run_id })),
  );
  const madeBy = Date.now();
  await sleep(RETENTION_MS * 0.6);
  await server.post(`/episodes/${settled.episode_id}/settle`);
  const { rows } = await server.post("/rig", {
    id: settled.episode_id,
    sql: "SELECT max(at) AS at FROM records WHERE key >= 0",
  });
  expect(rows[0].at).toBeLessThanOrEqual(madeBy);

  // The episode goes as soon as its run has it, with no second wait.
  await expect.poll(async () => (await server.get(`/runs/${run_id}`)).abandoned).toBe(2);
  await expect.poll(() => statusOf(expiring.episode_id), { timeout: RETENTION_MS * 0.7 }).toBe(404);
  await expect.poll(() => statusOf(settled.episode_id)).toBe(404);
});

it.runIf(process.platform === "linux")(
  "removes expired episodes' files while it runs, and no file that is in use",
  async () => {
    expect(hostFiles().length).toBeGreaterThan(0);
    const { ok } = await server.socket("/envs/counter/ws");
    const { episode_id } = await ok("reset");
    const own = episode_id.split("_")[1];
    // Its host stays open on an empty file, which it then writes to again.
    await server.ok("DELETE", `/episodes/${episode_id}`);
    const othersLeft = async () => {
      await ok("state").catch(() => {});
      return hostFiles().filter((name) => !name.startsWith(own));
    };
    await expect.poll(othersLeft, { timeout: 90_000, interval: 500 }).toEqual([]);
    const next = await ok("reset");
    await server.restart({ settings: {} });
    expect(await statusOf(next.episode_id)).toBe(200);
  },
);

it("removes empty files when it starts", async () => {
  const before = hostFiles().filter((name) => name.endsWith(".sqlite"));
  await server.post("/envs/counter/reset", { episode_id: "brief" });
  await server.ok("DELETE", "/episodes/brief");
  await server.restart();
  expect(hostFiles().filter((name) => name.endsWith(".sqlite"))).toEqual(before);
  expect((await server.post("/envs/counter/reset", { episode_id: "brief" })).step).toBe(0);
  expect(await statusOf("brief")).toBe(200);
});
