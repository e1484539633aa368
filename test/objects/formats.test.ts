import { expect, it } from "vitest";
import { corrected } from "../releases/corrections.ts";
import { RIGGED, useServer } from "../server.ts";

const server = useServer({ entry: RIGGED });

/** Rewrites an object as an earlier or later release would have left it. */
async function rewrite(id, ...statements) {
  for (const sql of statements) await server.post("/rig", { id, sql });
  await server.post("/rig", { id, crash: true });
}

async function sealedRun(actions) {
  const { run_id } = await server.post("/runs", { env: "counter", sealed: true, episodes: actions.length });
  for (const action of actions) {
    const { episode_id } = await server.post("/envs/counter/reset", { run_id });
    await server.request("POST", "/envs/counter/step", { episode_id, action });
  }
  await server.post(`/runs/${run_id}/close`);
  return run_id;
}

it("migrates a format 1 run, and gives its abandoned sealed episode one score", async () => {
  const run_id = await sealedRun([{ add: 1 }]);
  const read = () => Promise.all(["", "/episodes/0"].map((path) => server.get(`/runs/${run_id}${path}`)));
  const before = await read();
  await rewrite(
    run_id,
    "UPDATE sheets SET body = json_remove(json_set(body, '$.format', 1), '$.revision') WHERE name = 'settings'",
    "INSERT INTO sheets SELECT 'intake', body -> 'counters' FROM sheets WHERE name = 'progress'",
    "UPDATE sheets SET name = 'standing', body = body -> 'runTotals' WHERE name = 'progress'",
    "INSERT INTO trajectories SELECT number, trajectory FROM episodes",
    "ALTER TABLE episodes DROP COLUMN trajectory",
    "DROP TABLE claims",
    "DROP TABLE batches",
    "ALTER TABLE pending DROP COLUMN task_id",
    "ALTER TABLE pending DROP COLUMN tags",
    "ALTER TABLE pending DROP COLUMN level",
    "DROP INDEX IF EXISTS episodes_by_score",
    "UPDATE sheets SET body = json_remove(body, '$.totals.passHat') WHERE name = 'standing'",
    "UPDATE trajectories SET text = json_set(text, '$.grade.score', 0.25, '$.settlement.metadata.score', 0.25)",
  );
  expect(await read()).toEqual(before);
  await rewrite(run_id);
  expect(await read()).toEqual(before);
  expect(before[1]).toMatchObject({ score: 0, grade: { score: 0 } });
});

it("migrates a format 1 leaderboard, on which a failed episode raised a rank", async () => {
  await sealedRun([...Array(9).fill({ add: 1, stop: true }), { fail: "throw" }]);
  const before = await server.get("/leaderboard");
  await rewrite(
    "catalogue",
    "DROP TABLE about",
    `UPDATE runs SET score = entry ->> 'mean_score', entry = json_remove(entry, '$.ranked_score'),
       settings = json_remove(settings, '$.revision')`,
  );
  const after = await server.get("/leaderboard");
  expect(corrected(after)).toEqual(corrected(before));
  // Clopper and Pearson's, for a mean of 0.25 over 9.
  expect(after.boards.flatMap(({ entries }) => entries).map(({ ci95 }) => ci95)).toContainEqual([
    expect.closeTo(0.037, 2),
    expect.closeTo(0.626, 2),
  ]);
  expect(before.boards.flatMap(({ entries }) => entries)).toContainEqual(
    expect.objectContaining({ mean_score: 0.25, ranked_score: 0.225 }),
  );
});

it("refuses a run, a bank and the catalogue of a newer format by name", async () => {
  const { run_id } = await server.post("/runs", { env: "counter" });
  await rewrite(run_id, "UPDATE sheets SET body = json_set(body, '$.format', 99) WHERE name = 'settings'");
  await expect(server.get(`/runs/${run_id}`)).rejects.toThrow(/409.*run was stored in format 99/);

  await server.ok("PUT", "/envs/counter/banks/later", '{"target":1}');
  const { rows } = await server.post("/rig", { id: "catalogue", sql: "SELECT object FROM banks" });
  await rewrite(`bank_${rows[0].object}`, "UPDATE about SET format = 99");
  await expect(server.get("/envs/counter/banks/later/items")).rejects.toThrow(
    /409.*bank was stored in format 99/,
  );

  await rewrite("catalogue", "UPDATE about SET format = 99");
  await expect(server.get("/leaderboard")).rejects.toThrow(/409.*catalogue was stored in format 99/);
});
