import { reported } from "../../core/estimates.ts";
import { canonicalJson } from "../../core/json.ts";
import { Formats, upgradeDatabase } from "../formats.ts";

/** Format 1. A new catalogue is made like this, and then migrated like any other. */
const TABLES = `
  CREATE TABLE IF NOT EXISTS runs (
    place INTEGER PRIMARY KEY AUTOINCREMENT, run_id TEXT UNIQUE NOT NULL, env TEXT NOT NULL,
    created_at INTEGER NOT NULL, settings TEXT, score REAL, entry TEXT);
  CREATE TABLE IF NOT EXISTS banks (
    env TEXT, name TEXT, version INTEGER, count INTEGER NOT NULL, created_at TEXT NOT NULL,
    digest TEXT NOT NULL, object TEXT, PRIMARY KEY (env, name, version)) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS about AS SELECT 1 AS format;`;

function addRevisionToBoards(sql: SqlStorage): void {
  const query = "SELECT run_id, settings FROM runs WHERE settings NOTNULL";
  for (const { run_id, settings } of sql.exec<{ run_id: string; settings: string }>(query).toArray()) {
    const revised = canonicalJson({ ...JSON.parse(settings), revision: 1 });
    sql.exec("UPDATE runs SET settings = ? WHERE run_id = ?", revised, run_id);
  }
}

function rankFailedEpisodesAsZero(sql: SqlStorage): void {
  const query = "SELECT run_id, entry FROM runs WHERE entry NOTNULL";
  for (const row of sql.exec<{ run_id: string; entry: string }>(query).toArray()) {
    const entry = JSON.parse(row.entry);
    const scored = entry.finished + entry.abandoned;
    entry.ranked_score = reported((entry.mean_score * scored) / (scored + entry.failed));
    const changed = [entry.ranked_score, JSON.stringify(entry), row.run_id];
    sql.exec("UPDATE runs SET score = ?, entry = ? WHERE run_id = ?", ...changed);
  }
}

const FORMATS = new Formats("catalogue", [addRevisionToBoards, rankFailedEpisodesAsZero]);

export function openCatalogue(storage: DurableObjectStorage): SqlStorage {
  storage.sql.exec(TABLES);
  upgradeDatabase(storage, FORMATS);
  return storage.sql;
}
