import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { TestServer } from "../server.ts";
import { documentBreaks } from "./compatibility.ts";
import { corrected } from "./corrections.ts";
import { RELEASES, SETTINGS, surfaceOf } from "./surface.ts";

describe.each(readdirSync(RELEASES))("release %s", (version) => {
  const folder = join(RELEASES, version);
  const unpack = (name) => JSON.parse(gunzipSync(readFileSync(join(folder, name))));
  const stateDir = mkdtempSync(join(tmpdir(), "edge-gym-release-"));
  const server = new TestServer({ settings: SETTINGS, key: SETTINGS.ADMIN_KEYS, stateDir });
  let today = {};
  beforeAll(async () => {
    execFileSync("tar", ["-xzf", join(folder, "state.tar.gz"), "-C", stateDir]);
    today = await surfaceOf(await server.start());
  });
  afterAll(() => server.stop());

  it("has episodes, groups, runs and banks that still open whole and go on", async () => {
    const calls = unpack("calls.json.gz");
    expect(calls.length).toBeGreaterThan(0);
    for (const { call, reply } of calls)
      expect([call, corrected(await server.ok(...call))]).toMatchObject([call, corrected(reply)]);
  });

  it("has runs whose figures of today are null where the release kept too little", async () => {
    const { runs } = await server.get("/runs");
    const stored = runs.filter(({ count, mean_turns }) => count > 0 && mean_turns === null);
    expect(stored.length).toBeGreaterThan(0);
    for (const { run_id, pass_at_k, ...summary } of stored) {
      expect(summary).toMatchObject({
        usage: null,
        system: null,
        unreadable_share: null,
        reward_breakdown: null,
      });
      expect(summary.pass_hat_k[1]).toBeCloseTo(pass_at_k[1], 8);
      const { episodes } = await server.get(`/runs/${run_id}/episodes?order=highest_score`);
      expect(episodes).toContainEqual(expect.objectContaining({ turns: null, usage: null }));
      expect((await server.get(`/compare?a=${run_id}&b=${run_id}`)).ties).toBeGreaterThan(0);
    }
  });

  it("has runs that can be regraded, although it stored no history", async () => {
    const { runs } = await server.get("/runs");
    for (const source of runs.filter(({ count }) => count > 0)) {
      await server.post(`/runs/${source.run_id}/close`);
      const { run_id } = await server.post(`/runs/${source.run_id}/regrade`);
      await expect
        .poll(async () => (await server.get(`/runs/${run_id}`)).pending, { timeout: 30_000 })
        .toBe(0);
      const { episodes } = await server.get(`/runs/${run_id}/episodes`);
      expect([source.env, episodes.filter(({ unfollowed }) => unfollowed)]).toEqual([source.env, []]);
    }
  });

  it("has no export, flag, task or policy that is gone", () => {
    const released = readFileSync(join(folder, "names.txt"), "utf8").trim().split("\n");
    expect(released.filter((name) => !today.names.includes(name))).toEqual([]);
  });

  it("has no route or field that is gone or narrower", () => {
    for (const [path, released] of Object.entries(unpack("openapi.json.gz")))
      expect([path, documentBreaks(released, today.documents[path])]).toEqual([path, []]);
  });

  const bodyOf = (operation) => operation.post.requestBody.content["application/json"].schema;
  const replyOf = (operation) => operation.post.responses[200].content["application/json"].schema;
  it.each([
    ["post /grader: is gone", (paths) => delete paths["/grader"]],
    ["post /step body: needs request_id", (paths) => bodyOf(paths["/step"]).required.push("request_id")],
    ["post /reset body.split: refuses test", (paths) => bodyOf(paths["/reset"]).properties.split.enum.pop()],
    ["post /groups body.size: maximum", (paths) => bodyOf(paths["/groups"]).properties.size.maximum--],
    ["post /grade reply.score: is gone", (paths) => delete replyOf(paths["/grade"]).properties.score],
  ])("would be broken by this: %s", (fault, spoil) => {
    const released = unpack("openapi.json.gz")["/envs/bug-triage/openapi.json"];
    const spoiled = structuredClone(released);
    spoil(spoiled.paths);
    expect(documentBreaks(released, spoiled)).toEqual([fault]);
  });
});
