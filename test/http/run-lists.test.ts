import { beforeAll, describe, expect, it } from "vitest";
import { Random } from "../../src/core/random.ts";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED, settings: { HOST_POOL: "2" } });
const createRun = async (body = {}) => (await server.post("/runs", { env: "counter", ...body })).run_id;
const rig = (id, sql, ...bound) => server.post("/rig", { id, sql, bound });
const ORDERS = {
  asc: (a, b) => a.number - b.number,
  desc: (a, b) => b.number - a.number,
  lowest_score: (a, b) => (a.score ?? 2) - (b.score ?? 2) || a.number - b.number,
  highest_score: (a, b) => (b.score ?? -1) - (a.score ?? -1) || a.number - b.number,
};

/** Lists made-up episodes in a run, far faster than they could be played. */
async function runWith(count) {
  const random = new Random("lists", count);
  const episodes = Array.from({ length: count }, (_, number) => {
    const score = random.pick([0, 0, 1, 1, 1 / 3, null, random.int(0, 997) / 997]);
    const [unreadable, cut_off] = [random.int(0, 2), random.pick([null, 0, 1])];
    const passed = score === null ? null : score >= 0.5;
    return { number, score, passed, level: random.int(1, 2), turns: 2, unreadable, cut_off };
  });
  const id = await createRun();
  const rows = "SELECT key, 'finished', 'near', value, NULL FROM json_each(?)";
  await rig(id, `INSERT INTO episodes ${rows}`, JSON.stringify(episodes));
  await rig(id, `INSERT INTO tagged SELECT '"even"', number FROM episodes WHERE number % 2 = 0`);
  return { id, episodes };
}

describe("a run's list of episodes", () => {
  let small = null;
  beforeAll(async () => {
    small = await runWith(60);
  });

  it.each([
    ["", () => true],
    ["tag=even&passed=false", (each) => each.number % 2 === 0 && each.passed === false],
    ["level=2&unreadable=true", (each) => each.level === 2 && each.unreadable > 0],
    ["cut_off=false&min_score=0", (each) => !each.cut_off && each.score !== null],
    ["min_score=0.1&max_score=0.99", (each) => each.score >= 0.1 && each.score <= 0.99],
  ])("pages through ?%s in every order", async (query, keep) => {
    for (const [order, compare] of Object.entries(ORDERS)) {
      const numbers = [];
      for (let cursor = ""; cursor !== null; ) {
        const page = await server.get(
          `/runs/${small.id}/episodes?${query}&order=${order}&limit=4&cursor=${cursor}`,
        );
        numbers.push(...page.episodes.map(({ number }) => number));
        cursor = page.next_cursor;
      }
      const expected = small.episodes.filter(keep).sort(compare);
      expect(numbers.length).toBeGreaterThan(4);
      expect(numbers, order).toEqual(expected.map(({ number }) => number));
    }
  });

  it("reads about a page of rows from 10,000 episodes, in every order and at any depth", async () => {
    const { id, episodes } = await runWith(10_000);
    const rowsRead = async () => (await rig(id)).used.rowsRead;
    const indexes = async () =>
      (await rig(id, "SELECT name FROM sqlite_master WHERE name = 'episodes_by_score'")).rows;
    expect(await indexes()).toEqual([]);
    await server.get(`/runs/${id}/episodes?order=lowest_score&limit=1`);
    expect(await indexes()).toHaveLength(1);
    for (const [order, compare] of Object.entries(ORDERS)) {
      const sorted = episodes.toSorted(compare).map(({ number }) => number);
      for (const depth of [0, 2000, 5000, 9000]) {
        const before = await rowsRead();
        const page = await server.get(
          `/runs/${id}/episodes?order=${order}&limit=50&cursor=${sorted[depth - 1] ?? ""}`,
        );
        expect(page.episodes.map(({ number }) => number)).toEqual(sorted.slice(depth, depth + 50));
        expect((await rowsRead()) - before, `${order} at ${depth}`).toBeLessThan(150);
      }
    }
  });

  it("refuses a cursor that no page gave, and a score that is no number", async () => {
    await expect(server.get(`/runs/${small.id}/export?order=lowest_score&cursor=99`)).rejects.toThrow("422");
    await expect(server.get(`/runs/${small.id}/episodes?min_score=high`)).rejects.toThrow("422");
  });
});

describe("pass^k", () => {
  it("is the chance that k tries of an item all pass", async () => {
    const run_id = await createRun();
    for (const adds of [
      [1, 1, 0],
      [2, 2, 2],
    ]) {
      const { group_id } = await server.post("/envs/counter/groups", {
        size: 3,
        reset: { run_id, item: { target: adds[0] } },
      });
      await server.post(`/groups/${group_id}/step`, { actions: adds.map((add) => ({ add, stop: true })) });
    }
    const { pass_hat_k } = await server.post(`/runs/${run_id}/close`);
    expect(pass_hat_k).toEqual({ 1: expect.closeTo(5 / 6, 8), 2: expect.closeTo(2 / 3, 8), 3: 0.5 });
  });
});
