import { addPassHatK, type ItemTotals } from "../../core/run-totals.ts";
import { Formats } from "../formats.ts";
import { readTrajectory, removeTrajectory, writeTrajectory } from "./trajectories.ts";
/** Format 1. A new run is made like this, and then migrated like any other. */
export const TABLES = `
  CREATE TABLE sheets (name TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE pending (
    number INTEGER PRIMARY KEY, host TEXT NOT NULL, episode_id TEXT NOT NULL, draw INTEGER NOT NULL, claim TEXT);
  CREATE INDEX pending_claims ON pending (claim) WHERE claim NOTNULL;
  CREATE TABLE episodes (number INTEGER PRIMARY KEY, status TEXT NOT NULL, task_id TEXT, body TEXT NOT NULL);
  CREATE TABLE tagged (tag TEXT, number INTEGER, PRIMARY KEY (tag, number)) WITHOUT ROWID;
  CREATE TABLE trajectories (key INTEGER PRIMARY KEY, text TEXT NOT NULL);
  CREATE TABLE sources (source TEXT PRIMARY KEY, draw INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE items (item TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID;`;

function addRevision(sql: SqlStorage): void {
  sql.exec(`
    UPDATE sheets SET body = json_insert(body, '$.revision', 1) WHERE name = 'settings';
    UPDATE sheets SET name = 'counters' WHERE name = 'intake';
    UPDATE sheets SET name = 'totals' WHERE name = 'standing';`);
}

function addPendingDetails(sql: SqlStorage): void {
  sql.exec(`
    ALTER TABLE pending ADD COLUMN task_id TEXT;
    ALTER TABLE pending ADD COLUMN tags TEXT NOT NULL DEFAULT '[]';`);
}

/** In format 3 a sealed run lists an abandoned episode with 0, but its trajectory has the environment's grade. */
function zeroAbandonedGrades(sql: SqlStorage): void {
  const query = `SELECT number FROM episodes WHERE status = 'abandoned'
    AND (SELECT body ->> 'sealed' FROM sheets WHERE name = 'settings')`;
  for (const { number } of sql.exec<{ number: number }>(query).toArray()) {
    const trajectory = JSON.parse(readTrajectory(sql, number));
    for (const graded of [trajectory.grade, trajectory.settlement.metadata])
      Object.assign(graded, { score: 0, passed: false });
    removeTrajectory(sql, number);
    writeTrajectory(sql, number, JSON.stringify(trajectory));
  }
}

function addPendingLevel(sql: SqlStorage): void {
  sql.exec("ALTER TABLE pending ADD COLUMN level INTEGER");
}

function sumPassHatK(sql: SqlStorage): void {
  const [sheet] = sql.exec<{ body: string }>("SELECT body FROM sheets WHERE name = 'totals'").toArray();
  if (!sheet) return;
  const runTotals = JSON.parse(sheet.body);
  runTotals.totals.passHat = [];
  for (const { body } of sql.exec<{ body: string }>("SELECT body FROM items")) {
    const { all }: ItemTotals = JSON.parse(body);
    if (all) addPassHatK(runTotals.totals, all.count, all.passes, 1);
  }
  sql.exec("UPDATE sheets SET body = ? WHERE name = 'totals'", JSON.stringify(runTotals));
}

function addPicks(sql: SqlStorage): void {
  sql.exec("CREATE TABLE IF NOT EXISTS picks (item INTEGER PRIMARY KEY, body TEXT NOT NULL)");
}

function addBatches(sql: SqlStorage): void {
  sql.exec("CREATE TABLE batches (request TEXT PRIMARY KEY, digest TEXT NOT NULL) WITHOUT ROWID");
}

/** Each row written is billed, so what is written together shares one. */
function joinRows(sql: SqlStorage): void {
  sql.exec(`
    ALTER TABLE episodes ADD COLUMN trajectory TEXT;
    UPDATE sheets SET name = 'progress', body = format('{"runTotals":%s,"counters":%s}',
      body, (SELECT body FROM sheets WHERE name = 'counters')) WHERE name = 'totals';
    DELETE FROM sheets WHERE name = 'counters';`);
}

function addClaims(sql: SqlStorage): void {
  sql.exec(`
    CREATE TABLE claims (claim TEXT PRIMARY KEY, number INTEGER NOT NULL, episode_id TEXT NOT NULL) WITHOUT ROWID;
    UPDATE sheets SET body = json_set(body, '$.claims_hosts', json('true')) WHERE name = 'settings';`);
}

/** A run's format is in its settings, where every release looks for it. */
export const RUN_FORMATS = new Formats("run", [
  addRevision,
  addPendingDetails,
  zeroAbandonedGrades,
  addPendingLevel,
  sumPassHatK,
  addPicks,
  addBatches,
  joinRows,
  addClaims,
]);
