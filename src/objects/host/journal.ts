import type { GymError } from "../../core/errors.ts";
import { unavailable } from "../failures.ts";
import { tablesIn } from "../sql.ts";
import {
  blockRange,
  cohortOfKey,
  keyOf,
  MAX_ENTRY_CHARS,
  PARTS,
  STEP_STRIDE,
  STEP_WIDTH,
  stepOfKey,
} from "./row-keys.ts";
import { type Entry, type Mark, markOf, WriteBatch } from "./write-batch.ts";

/** Six parameters a row stay within SQLite's 100. */
const ROWS_PER_INSERT = 16;
const GATHER_TURNS = 8;
const GATHER_ENTRIES = 128;
const RECORDS = `CREATE TABLE records (
  key INTEGER PRIMARY KEY, at INTEGER NOT NULL, members INTEGER NOT NULL, request TEXT,
  body TEXT NOT NULL, state TEXT NOT NULL)`;
const RECEIPTS = `CREATE TABLE receipts (
  cohort INTEGER, request TEXT, body TEXT NOT NULL, PRIMARY KEY (cohort, request)) WITHOUT ROWID`;
const INSERTS = Array.from({ length: ROWS_PER_INSERT + 1 }, (_, rows) => {
  const tuples = Array(rows).fill("(?, ?, ?, ?, ?, ?)").join();
  return `INSERT OR REPLACE INTO records (at, key, members, request, body, state) VALUES ${tuples}`;
});

/** The rows of the cohort whose first key is bound. Its steps have no gaps, so the walk ends at the first one with no row. */
const COHORT_ROWS = `WITH RECURSIVE steps (first) AS (
    VALUES (CAST(? AS INTEGER)) UNION ALL SELECT first + ${STEP_STRIDE} FROM steps
    WHERE EXISTS (SELECT 1 FROM records WHERE key BETWEEN first AND first + ${STEP_WIDTH - 1}))
  SELECT key, at FROM steps CROSS JOIN records ON key BETWEEN first AND first + ${STEP_WIDTH - 1}`;

type EntryRow = { index: number; key: number; members: number; line: number; text: string };

export function fitsRows({ body, state }: Entry): boolean {
  return Math.max(body.length, state.length) <= MAX_ENTRY_CHARS;
}

/**
 * A host's SQL. Writes wait in memory so that steps that arrive together commit together; nothing may
 * be answered before `written()`, after which the runtime's output gate holds the reply until it is durable.
 */
export class Journal {
  readonly #storage: DurableObjectStorage;
  readonly #onWriteFailed: () => void;
  #tables: Set<string>;
  #batch: WriteBatch | undefined;
  #scheduled = false;
  #lastWriter: unknown;

  /** `onWriteFailed` must drop whatever is cached, since the cache already holds the failed writes. */
  constructor(storage: DurableObjectStorage, onWriteFailed: () => void) {
    this.#storage = storage;
    this.#onWriteFailed = onWriteFailed;
    this.#tables = tablesIn(storage.sql);
  }

  append(key: number, entry: Entry, request: string | null = null): void {
    this.#batch ??= new WriteBatch();
    this.#batch.add(key, entry, request);
  }

  /** As `append`, for a step that may share its row with the neighbouring members'. `at` replaces the time. */
  appendMember(key: number, entry: Entry, at?: number): void {
    this.#batch ??= new WriteBatch();
    this.#batch.addMember(key, entry, at);
  }

  /** Marks a member for the outbox. `chars` is about the length of its trajectory. */
  appendMark(cohort: number, member: number, chars: number): void {
    this.#batch ??= new WriteBatch();
    this.#batch.addMark(cohort, member, chars);
  }

  appendReceipt(cohort: number, request: string, body: string): void {
    this.#batch ??= new WriteBatch();
    this.#batch.receipts.push([cohort, request, body]);
  }

  /**
   * Resolves when all that was appended is in SQLite. It commits at once if the last write had the same
   * `writer`: no one else is likely to join.
   */
  written(writer?: unknown): Promise<void> | undefined {
    const batch = this.#batch;
    if (!batch || this.#scheduled) return batch?.written;
    const isAlone = writer === undefined || this.#lastWriter === undefined || writer === this.#lastWriter;
    this.#lastWriter = writer ?? this.#lastWriter;
    if (isAlone) {
      this.#flush();
    } else {
      this.#scheduled = true;
      this.#gather(0, 0);
    }
    return batch.written;
  }

  /** The runtime reads few sockets in one turn of its event loop, so wait until a turn adds no more writes. */
  #gather(turns: number, seen: number): void {
    const waiting = this.#batch?.entries ?? 0;
    if (waiting > seen && waiting < GATHER_ENTRIES && turns < GATHER_TURNS) {
      setTimeout(() => this.#gather(turns + 1, waiting), 0);
      return;
    }
    this.#scheduled = false;
    this.#flush();
  }

  #flush(): GymError | undefined {
    const batch = this.#batch;
    if (!batch) return undefined;
    this.#batch = undefined;
    try {
      // One statement is atomic by itself, and a transaction would add two.
      const isOneStatement = batch.rows.length <= ROWS_PER_INSERT && batch.receipts.length === 0;
      if (isOneStatement) this.#insert(batch);
      else this.#storage.transactionSync(() => this.#insert(batch));
      batch.resolve();
      return undefined;
    } catch (error) {
      const failure = unavailable(error);
      this.#onWriteFailed();
      batch.reject(failure);
      this.#tables = tablesIn(this.#storage.sql);
      return failure;
    }
  }

  #ensure(table: string, definition: string): void {
    if (this.#tables.has(table)) return;
    this.#storage.sql.exec(definition);
    this.#tables.add(table);
  }

  #insert({ rows, receipts }: WriteBatch): void {
    const { sql } = this.#storage;
    const now = Date.now();
    this.#ensure("records", RECORDS);
    for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
      const some = rows.slice(start, start + ROWS_PER_INSERT);
      const bound: SqlStorageValue[] = [];
      for (const { at = now, key, members, request, body, state } of some)
        bound.push(at, key, members, request, body, state);
      sql.exec(INSERTS[some.length] as string, ...bound);
    }
    for (const receipt of receipts) {
      this.#ensure("receipts", RECEIPTS);
      sql.exec("INSERT OR REPLACE INTO receipts VALUES (?, ?, ?)", ...receipt);
    }
  }

  #query<Found extends Record<string, SqlStorageValue>>(
    table: string,
    query: string,
    ...bound: unknown[]
  ): Found[] {
    const failure = this.#flush();
    if (failure) throw failure;
    return this.#tables.has(table) ? this.#storage.sql.exec<Found>(query, ...bound).toArray() : [];
  }

  /** The rows that hold these entries. `index` is the entry's position in `keys`, and `line` its line in the row. */
  #rowsOf(keys: readonly number[], column: keyof Entry | "NULL"): EntryRow[] {
    return this.#query<EntryRow>(
      "records",
      `SELECT wanted.key AS "index", records.key, members, ${column} AS text,
         members - 1 - (records.key - wanted.value) / ${PARTS} AS line
       FROM json_each(?) wanted CROSS JOIN records ON records.key
         BETWEEN wanted.value AND (SELECT min(key) FROM records WHERE key >= wanted.value) + ${PARTS - 1}
       WHERE line >= 0`,
      JSON.stringify(keys),
    );
  }

  /** One column of each of these entries, its parts joined. */
  #column(column: keyof Entry, keys: readonly number[]): string[] {
    const texts: string[] = keys.map(() => "");
    for (const { index, members, line, text } of this.#rowsOf(keys, column))
      texts[index] += members > 1 ? (text.split("\n")[line] as string) : text;
    return texts;
  }

  has(key: number): boolean {
    return this.#rowsOf([key], "NULL").length > 0;
  }

  bodies(keys: readonly number[]): string[] {
    return this.#column("body", keys);
  }

  entry(key: number): Entry | undefined {
    const [body] = this.#column("body", [key]);
    return body ? { body, state: this.#column("state", [key])[0] ?? "" } : undefined;
  }

  /** The request ids among these keys. */
  requests(keys: readonly number[]): { key: number; request: string }[] {
    return this.#query(
      "records",
      "SELECT key, request FROM records WHERE key IN (SELECT value FROM json_each(?)) AND request NOTNULL",
      JSON.stringify(keys),
    );
  }

  receipt(cohort: number, request: string): string | undefined {
    const query = "SELECT body FROM receipts WHERE cohort = ? AND request = ?";
    return this.#query<{ body: string }>("receipts", query, cohort, request)[0]?.body;
  }

  /** Up to `limit` keys from `first` to `last`, the highest first. */
  highestKeys(first: number, last: number, limit: number): number[] {
    const query = "SELECT key FROM records WHERE key BETWEEN ? AND ? ORDER BY key DESC LIMIT ?";
    return this.#query<{ key: number }>("records", query, first, last, limit).map(({ key }) => key);
  }

  /** The first cohort numbered `from` or higher, and when its header was written. */
  nextCohort(from: number): { cohort: number; at: number } | undefined {
    const query = "SELECT key, at FROM records WHERE key >= ? ORDER BY key LIMIT 1";
    const firstFrom = (key: number): { key: number; at: number } | undefined =>
      this.#query<{ key: number; at: number }>("records", query, key)[0];
    let row = firstFrom(keyOf(from, 0, 0));
    if (row && stepOfKey(row.key) > 0) row = firstFrom(blockRange(from)[1] + 1);
    return row && { cohort: cohortOfKey(row.key), at: row.at };
  }

  lastCohort(): number | undefined {
    const [highest] = this.highestKeys(0, Number.MAX_SAFE_INTEGER, 1);
    if (highest === undefined) return undefined;
    // Release 0.1.0 could leave a row in a block that has no header.
    const [header = highest] = this.highestKeys(...blockRange(cohortOfKey(highest), 0), 1);
    return cohortOfKey(header);
  }

  /** The marks from `first` to `last`, the highest key first. */
  marks(first: number, last: number, limit: number): Mark[] {
    const query = "SELECT key, body FROM records WHERE key BETWEEN ? AND ? ORDER BY key DESC LIMIT ?";
    return this.#query<{ key: number; body: string }>("records", query, first, last, limit).map(markOf);
  }

  lastWriteAt(cohort: number): number {
    const query = `SELECT max(at) AS at FROM (${COHORT_ROWS})`;
    return this.#query<{ at: number }>("records", query, keyOf(cohort, 0, 0))[0]?.at ?? 0;
  }

  /** When the newest cohort was made, or else 0. */
  lastCohortAt(): number {
    return this.nextCohort(this.lastCohort() ?? 0)?.at ?? 0;
  }

  /** When any cohort was last written to. It reads every row. */
  lastWriteAtAll(): number {
    const query = "SELECT max(at) AS at FROM records WHERE key >= 0";
    return this.#query<{ at: number }>("records", query)[0]?.at ?? 0;
  }

  /** Changes an entry's body and keeps its time, by which cohorts expire in order. */
  rewrite(key: number, entry: Entry): void {
    const [row] = this.#query<{ at: number }>("records", "SELECT at FROM records WHERE key = ?", key);
    this.#storage.transactionSync(() => {
      this.removeRanges([[key, key + PARTS - 1]]);
      this.append(key, entry);
      this.#query("records", "UPDATE records SET at = ? WHERE key = ?", row?.at ?? Date.now(), key);
    });
  }

  removeRanges(ranges: readonly (readonly [number, number])[]): void {
    for (const range of ranges)
      this.#query("records", "DELETE FROM records WHERE key BETWEEN ? AND ?", ...range);
  }

  /** A shared row goes with its last member. Left blank beyond a gap in the steps, it would outlive its cohort. */
  removeEntry(wanted: number): void {
    for (const column of ["body", "state"] as const) {
      for (const { key, members, line, text } of this.#rowsOf([wanted], column)) {
        const rest = members === 1 ? "" : text.split("\n").with(line, "").join("\n");
        if (column === "body" && rest.trim() === "") this.removeRanges([[key, key]]);
        else this.#query("records", `UPDATE records SET ${column} = ? WHERE key = ?`, rest, key);
      }
    }
  }

  removeCohort(cohort: number): void {
    const query = `DELETE FROM records WHERE key IN (SELECT key FROM (${COHORT_ROWS}))`;
    this.#query("records", query, keyOf(cohort, 0, 0));
    this.#query("receipts", "DELETE FROM receipts WHERE cohort = ?", cohort);
  }

  /** Frees the object's database, and its alarm with it. */
  async erase(): Promise<void> {
    this.#tables = new Set();
    await this.#storage.deleteAll();
  }
}
