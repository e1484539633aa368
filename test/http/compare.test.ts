import { describe, expect, it } from "vitest";
import { RIGGED, useServer } from "../server.ts";

const settings = { ADMIN_KEYS: "admin", AGENT_KEYS: "agent", HOST_POOL: "2" };
const server = useServer({ entry: RIGGED, key: "admin", settings });
const compare = (a, b) => server.get(`/compare?a=${a}&b=${b}`);

/** A closed run. Each play is a reset's options and what is added; null leaves the episode abandoned. */
async function runOf(plays, body = {}) {
  const { run_id } = await server.post("/runs", { env: "counter", ...body });
  for (const [options, add] of plays) {
    const { episode_id } = await server.post("/envs/counter/reset", { run_id, ...options });
    if (add !== null) await server.post("/envs/counter/step", { episode_id, action: { add, stop: true } });
  }
  await server.post(`/runs/${run_id}/close`);
  return run_id;
}
const on = (target, passes, task_id = "near") => [{ item: { target }, task_id }, passes ? target : 0];

describe("GET /compare", () => {
  it("pairs by item, whatever the order, and names the episodes that flipped", async () => {
    const a = await runOf([
      on(1, false),
      on(2, true),
      on(3, true, "far"),
      on(4, false),
      on(4, false),
      on(5, true),
    ]);
    const b = await runOf([on(4, false), on(4, true), on(3, true, "far"), on(2, false), on(1, true)]);
    const compared = await compare(a, b);
    expect(compared).toMatchObject({
      pairs: 4,
      difference: 0.125,
      wins: 2,
      losses: 1,
      ties: 1,
      by_task: { near: { pairs: 3, wins: 2 }, far: { pairs: 1, difference: 0 } },
      warnings: [expect.stringContaining("Too few pairs"), expect.stringContaining("1 of 6 episodes")],
    });
    const flips = compared.flipped.map((flip) => [flip.difference, flip.a.number, flip.b.number]);
    expect(flips).toEqual([
      [-1, 1, 3],
      [1, 0, 4],
      [0.5, 3, 1],
    ]);
    const { item_id, b: loser } = compared.flipped[0];
    expect(await server.get(`/runs/${b}/episodes/3`)).toMatchObject({
      item_id,
      episode_id: loser.episode_id,
    });
    expect(await compare(b, a)).toMatchObject({ difference: -0.125, wins: 1, p_value: compared.p_value });
  });

  it("does not pair the items of different banks", async () => {
    const runs = [];
    for (const bank of ["one", "one", "two"]) {
      await server.ok("PUT", `/envs/counter/banks/${bank}`, '{"target": 1}\n');
      runs.push(await runOf([[{}, 1]], { reset: { bank } }));
    }
    expect((await compare(runs[0], runs[1])).pairs).toBe(1);
    const apart = await compare(runs[0], runs[2]);
    expect(apart).toMatchObject({ pairs: 0, difference: null, p_value: null });
    expect(apart.warnings[0]).toContain("share no item");
  });

  it("refuses an agent key, an unknown run and runs of two environments", async () => {
    const a = await runOf([[{}, 1]], { sealed: true, episodes: 1 });
    await expect(server.get(`/compare?a=${a}&b=${a}`, { key: "agent" })).rejects.toThrow("403");
    await expect(compare(a, "run_0")).rejects.toThrow("404");
    await expect(server.get(`/compare?a=${a}`)).rejects.toThrow("422");
    await expect(compare(a, await runOf([], { env: "other" }))).rejects.toThrow(/422.*one environment/s);
  });

  it("warns of unequal settings and revisions, abandoned episodes and unfinished runs", async () => {
    const a = await runOf([on(1, true), [{ item: { target: 2 } }, null]], { sampling: { temperature: 0 } });
    await server.restart({ entry: "test/support/worker-next-revision.ts" });
    const b = await runOf([on(1, true), on(2, true)], {
      episodes: 3,
      system: "Hi",
      reset: { start: 0, split: "train" },
    });
    expect((await compare(a, b)).warnings.slice(1)).toEqual([
      expect.stringMatching(/revision 1 .* revision 2/),
      "Unequal settings: sampling.temperature is 0 in a and not set in b",
      'Unequal settings: the system message is not set in a and "Hi" in b',
      "Unequal settings: start is not set in a and 0 in b",
      expect.stringContaining("Run a abandoned 1"),
      expect.stringContaining("Run b is unfinished: 1"),
    ]);
  });
});
