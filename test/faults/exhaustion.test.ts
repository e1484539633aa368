import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { RIGGED, TestServer } from "../server.ts";

async function started(options) {
  const server = await new TestServer({ entry: RIGGED, ...options }).start();
  const step = (episode_id, request_id) =>
    server.request("POST", "/envs/counter/step", {
      episode_id,
      request_id,
      action: { add: 1, echo: "x".repeat(20_000) },
    });
  return { server, step };
}

describe.each(["0", "2"])("with HOST_POOL=%s", (HOST_POOL) => {
  it("a full disk gives 503 and no false acknowledgement, and the server recovers", async () => {
    const disk = mkdtempSync(join(tmpdir(), "edge-gym-disk-"));
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=8m", "tmpfs", disk]);
    const { server, step } = await started({ stateDir: join(disk, "state"), settings: { HOST_POOL } });
    onTestFinished(async () => {
      await server.stop();
      execFileSync("umount", [disk]);
      rmdirSync(disk);
    });
    const episodes = await Promise.all([1, 2, 3, 4].map(() => server.post("/envs/counter/reset")));
    writeFileSync(join(disk, "ballast"), Buffer.alloc(6 * 2 ** 20));

    const acknowledged = await Promise.all(
      episodes.map(async ({ episode_id }) => {
        for (let taken = 0; taken < 100; taken++) {
          const reply = await step(episode_id, `${taken}`);
          if (reply.status === 200) continue;
          expect([reply.status, reply.headers.get("retry-after")]).toEqual([503, "1"]);
          return taken;
        }
        throw new Error("The disk never filled");
      }),
    );
    const large = { item: { target: 1, note: "x".repeat(900_000) } };
    expect((await server.request("POST", "/envs/counter/reset", large)).status).toBe(503);

    rmSync(join(disk, "ballast"));
    for (const [place, { episode_id }] of episodes.entries()) {
      const retried = await step(episode_id, `${acknowledged[place]}`);
      expect(retried.body.observation.total).toBe(acknowledged[place] + 1);
    }
    await server.restart();
    for (const [place, { episode_id }] of episodes.entries()) {
      expect((await server.get(`/episodes/${episode_id}`)).steps).toHaveLength(acknowledged[place] + 1);
    }
  });
});

describe("with no file descriptor left", () => {
  async function starved(settings, spare) {
    const { server, step } = await started({ settings });
    onTestFinished(() => server.stop());
    const { episode_id } = await server.post("/envs/counter/reset");
    const { pid } = server.runtime.process;
    const limit = (count) => execFileSync("prlimit", [`--pid=${pid}`, `--nofile=${count}:`]);
    limit(readdirSync(`/proc/${pid}/fd`).length + spare);
    return { server, step, episode_id, relieve: () => limit(1024) };
  }

  it("a new episode gets 503, an open one goes on, and the server recovers", async () => {
    const { server, step, episode_id, relieve } = await starved({}, 12);
    const replies = [];
    for (let count = 0; count < 12; count++)
      replies.push(await server.request("POST", "/envs/counter/reset"));
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 503]));
    expect((await step(episode_id)).status).toBe(200);
    relieve();
    expect((await server.request("POST", "/envs/counter/reset")).status).toBe(200);
    await server.restart();
    for (const { status, body } of replies)
      if (status === 200) expect((await step(body.episode_id)).status).toBe(200);
  });
});
