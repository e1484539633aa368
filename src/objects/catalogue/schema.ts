import { boundedIntervalOf, reported } from "../../core/estimates.ts";
import { canonicalJson } from "../../core/json.ts";
import type { Leaderboard } from "../../core/wire.ts";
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

type Entry = Leaderboard["boards"][number]["entries"][number];

function rankedEntries(sql: SqlStorage): { run_id: string; entry: Entry }[] {
  const rows = sql.exec<{ run_id: string; entry: string }>(
    "SELECT run_id, entry FROM runs WHERE entry NOTNULL",
  );
  return rows.toArray().map(({ run_id, entry }) => ({ run_id, entry: JSON.parse(entry) }));
}

function rankFailedEpisodesAsZero(sql: SqlStorage): void {
  for (const { run_id, entry } of rankedEntries(sql)) {
    const scored = entry.finished + entry.abandoned;
    entry.ranked_score = reported(((entry.mean_score ?? 0) * scored) / (scored + entry.failed));
    const changed = [entry.ranked_score, JSON.stringify(entry), run_id];
    sql.exec("UPDATE runs SET score = ?, entry = ? WHERE run_id = ?", ...changed);
  }
}

/** An entry keeps no spread, so it gets the interval of the widest one: scores of only 0 and 1. */
function widenIntervals(sql: SqlStorage): void {
  for (const { run_id, entry } of rankedEntries(sql)) {
    const count = entry.finished + entry.abandoned;
    const sum = (entry.mean_score ?? 0) * count;
    const sums = { count, clusters: count, countSquares: count, sum, sumSquares: sum, countTimesSum: sum };
    const widened = { ...entry, ci95: boundedIntervalOf(sums, [0, 1]) };
    sql.exec("UPDATE runs SET entry = ? WHERE run_id = ?", JSON.stringify(widened), run_id);
  }
}

function addEvaluations(sql: SqlStorage): void {
  sql.exec(`CREATE TABLE IF NOT EXISTS evaluations (
    position INTEGER PRIMARY KEY AUTOINCREMENT, evaluation_id TEXT UNIQUE NOT NULL)`);
}

const FORMATS = new Formats("catalogue", [
  addRevisionToBoards,
  rankFailedEpisodesAsZero,
  widenIntervals,
  addEvaluations,
]);

export function openCatalogue(storage: DurableObjectStorage): SqlStorage {
  storage.sql.exec(TABLES);
  upgradeDatabase(storage, FORMATS);
  return storage.sql;
}
