import type { ReplyStore, ScheduleState, StepReplies } from "../../engine/state.ts";
import { Formats, upgradeDatabase } from "../formats.ts";
import { splitForRows, tablesIn } from "../sql.ts";
import type { EvaluationSettings } from "./settings.ts";

/** Format 1. */
const TABLES = `
  CREATE TABLE documents (name TEXT, part INTEGER, text TEXT NOT NULL, PRIMARY KEY (name, part)) WITHOUT ROWID;
  CREATE TABLE about AS SELECT 1 AS format;`;
const FORMATS = new Formats<SqlStorage>("evaluation", []);

/** How an evaluation ended, and whether its runs are closed and its lanes dismissed. */
export interface Outcome {
  status: "complete" | "cancelled";
  isClosed: boolean;
}

interface Documents {
  settings: EvaluationSettings;
  state: ScheduleState;
  outcome: Outcome;
  /** One more than the highest lane that was ever woken. */
  lanes: number;
  [replies: `replies ${number}`]: StepReplies;
}

/** An evaluation's JSON documents, each in as many rows as it needs. */
export class EvaluationStore {
  readonly #storage: DurableObjectStorage;

  readonly replies: ReplyStore = {
    get: (number) => this.read(`replies ${number}`),
    set: (number, replies) => this.write(`replies ${number}`, replies),
    delete: (number) => this.#storage.sql.exec("DELETE FROM documents WHERE name = ?", `replies ${number}`),
  };

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
  }

  /** False if no evaluation is stored here. */
  open(): boolean {
    if (!tablesIn(this.#storage.sql).has("documents")) return false;
    upgradeDatabase(this.#storage, FORMATS);
    return true;
  }

  create(): void {
    this.#storage.sql.exec(TABLES);
  }

  read<Name extends keyof Documents>(name: Name): Documents[Name] | undefined {
    const query = "SELECT text FROM documents WHERE name = ? ORDER BY part";
    const parts = this.#storage.sql.exec<{ text: string }>(query, name).toArray();
    return parts.length === 0 ? undefined : JSON.parse(parts.map(({ text }) => text).join(""));
  }

  write<Name extends keyof Documents>(name: Name, value: Documents[Name]): void {
    const { sql } = this.#storage;
    const parts = splitForRows(JSON.stringify(value));
    for (const [part, text] of parts.entries())
      sql.exec("INSERT OR REPLACE INTO documents VALUES (?, ?, ?)", name, part, text);
    sql.exec("DELETE FROM documents WHERE name = ? AND part >= ?", name, parts.length);
  }

  removeReplies(): void {
    this.#storage.sql.exec("DELETE FROM documents WHERE name LIKE 'replies %'");
  }
}
