import { GymError } from "../../core/errors.ts";
import { Formats, upgradeDatabase } from "../formats.ts";
import { tablesIn } from "../sql.ts";

/** Format 1. A new bank is made like this, and then migrated like any other. */
const TABLES = `
  CREATE TABLE about (format INTEGER NOT NULL);
  CREATE TABLE pages (first INTEGER PRIMARY KEY, lines TEXT NOT NULL);
  CREATE TABLE ids (id TEXT PRIMARY KEY, place INTEGER NOT NULL) WITHOUT ROWID;`;

const FORMATS = new Formats<SqlStorage>("bank", []);

export function createBank(storage: DurableObjectStorage): void {
  storage.sql.exec(TABLES);
  storage.sql.exec("INSERT INTO about VALUES (1)");
  upgradeDatabase(storage, FORMATS);
}

export function openBank(storage: DurableObjectStorage): SqlStorage {
  if (!tablesIn(storage.sql).has("pages"))
    throw new GymError("not_found", "This version of the bank has been deleted");
  upgradeDatabase(storage, FORMATS);
  return storage.sql;
}
