import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { perform, replyTo } from "./calls.ts";
import { documentBreaks } from "./compatibility.ts";
import { corrected } from "./corrections.ts";
import { extract, RELEASES, readRecorded, VERSION } from "./files.ts";
import { playRounds } from "./selfplay.ts";
import { ReleaseServer } from "./server.ts";
import { surfaceOf } from "./surface.ts";

const FIRST = "0.1.0";
const versions = readdirSync(RELEASES);
const unpack = (version, name) => JSON.parse(readRecorded(version, name));

it("has a recording of this version", () => {
  expect(versions).toContain(VERSION);
});

/** The same for every release, so the first server gives it. */
let today = null;

describe.each(versions)("release %s", (version) => {
  const server = new ReleaseServer();
  const countedRuns = async () => (await server.get("/runs")).runs.filter(({ count }) => count > 0);
  beforeAll(async () => {
    server.stateDir = extract(version, "state.tar");
    await server.start();
    today ??= await surfaceOf(server);
  });
  afterAll(() => server.stop());

  it("stored what still opens whole and goes on, and no model is asked twice", async () => {
    const comparable = version === FIRST ? corrected : (entry) => entry;
    const calls = unpack(version, "calls.json");
    expect(calls.length).toBeGreaterThan(0);
    for (const recorded of calls) {
      const { call, reply, asked = 0 } = recorded;
      expect(comparable(await perform(server, call)), JSON.stringify(call)).toMatchObject(
        comparable({ reply, asked }),
      );
    }
  });

  if (version === FIRST) {
    it("has runs whose figures of today are null where the release kept too little", async () => {
      const stored = (await countedRuns()).filter(({ mean_turns }) => mean_turns === null);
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
  } else {
    it("has runs that know their turns and rewards, and can be compared", async () => {
      const runs = await countedRuns();
      expect(runs.length).toBeGreaterThan(0);
      for (const { run_id, mean_turns, reward_breakdown } of runs) {
        expect(mean_turns).toBeGreaterThan(0);
        expect(reward_breakdown).not.toBeNull();
        expect((await server.get(`/compare?a=${run_id}&b=${run_id}`)).ties).toBeGreaterThan(0);
      }
    });

    // test/cli/selfplay-library.test.ts does this for the first release.
    it("has a self-play folder that goes on with its round unchanged", async () => {
      const folder = extract(version, "selfplay.tar");
      onTestFinished(() => rmSync(folder, { recursive: true }));
      const read = (name) => readFileSync(join(folder, "run", name), "utf8");
      const [{ rounds }, bank] = [JSON.parse(read("self_play_summary.json")), read("bank.jsonl")];
      expect((await playRounds(folder, 2)).rounds).toMatchObject([...rounds, { round: 2 }]);
      expect(read("bank.jsonl").slice(0, bank.length)).toBe(bank);
    });
  }

  it("has runs that can be regraded from their stored replies and verdicts", async () => {
    const before = server.mock.requests.length;
    const regrade = async (source) => {
      await server.post(`/runs/${source.run_id}/close`);
      const { run_id } = await server.post(`/runs/${source.run_id}/regrade`);
      await replyTo(server, ["UNTIL", `/runs/${run_id}`, { pending: 0 }]);
      const { episodes } = await server.get(`/runs/${run_id}/episodes`);
      expect(episodes.length).toBeGreaterThanOrEqual(source.count);
      expect([source.env, episodes.filter(({ unfollowed }) => unfollowed)]).toEqual([source.env, []]);
    };
    // A regrade's own regrade would ask its judge afresh.
    await Promise.all((await countedRuns()).filter((run) => !run.regrade).map(regrade));
    expect(server.mock.requests.slice(before)).toEqual([]);
  });

  it("has no export, command, flag, task, policy or tool that is gone", () => {
    const released = String(readRecorded(version, "names.txt")).trim().split("\n");
    expect(released.filter((name) => !today.names.includes(name))).toEqual([]);
  });

  it("has no route or field that is gone or narrower", () => {
    for (const [path, released] of Object.entries(unpack(version, "openapi.json")))
      expect([path, documentBreaks(released, today.documents[path])]).toEqual([path, []]);
  });
});
