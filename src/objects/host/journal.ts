import { GymError } from "../../core/errors.ts";
import { unavailable } from "../log.ts";
import { splitForRows, tablesIn } from "../sql.ts";
import { Batch, type Entry } from "./batch.ts";
import { blockRange, cohortOfKey, keyOf, PARTS, STEP_STRIDE, STEP_WIDTH, stepOfKey } from "./keys.ts";

/** Five parameters a row and one for the time stay within SQLite's 100. */
const ROWS_PER_INSERT = 19;
const GATHER_TURNS = 8;
const GATHER_ENTRIES = 128;
const RECORDS = `CREATE TABLE records (
  key INTEGER PRIMARY KEY, at INTEGER NOT NULL, members INTEGER NOT NULL, request TEXT,
  body TEXT NOT NULL, state TEXT NOT NULL)`;
const RECEIPTS = `CREATE TABLE receipts (
  cohort INTEGER, request TEXT, body TEXT NOT NULL, PRIMARY KEY (cohort, request)) WITHOUT ROWID`;
const INSERTS = Array.from({ length: ROWS_PER_INSERT + 1 }, (_, rows) => {
  const tuples = Array(rows).fill("(?1, ?, ?, ?, ?, ?)").join();
  return `INSERT OR REPLACE INTO records (at, key, members, request, body, state) VALUES ${tuples}`;
});

/** Binds a cohort's first key. Its steps have no gaps, so the walk ends at the first one with no row. */
const COHORT_ROWS = `WITH RECURSIVE steps (first) AS (
    VALUES (CAST(? AS INTEGER)) UNION ALL SELECT first + ${STEP_STRIDE} FROM steps
    WHERE EXISTS (SELECT 1 FROM records WHERE key BETWEEN first AND first + ${STEP_WIDTH - 1}))
  SELECT key, at FROM steps CROSS JOIN records ON key BETWEEN first AND first + ${STEP_WIDTH - 1}`;

type Held = { place: number; key: number; members: number; line: number; text: string };

export function checkFits({ body, state }: Entry): void {
  if (body.length + state.length < 1_000_000) return;
  if (Math.max(splitForRows(body).length, splitForRows(state).length) > PARTS) {
    throw new GymError("too_large", "One step of this episode is larger than the limit of 8 MB");
  }
}

/**
 * A host's SQL. Writes wait in memory so that steps that arrive together commit together; nothing may
 * be answered before `written()`, after which the runtime's output gate holds the reply until it is durable.
 */
export class Journal {
  readonly #storage: DurableObjectStorage;
  readonly #onLoss: () => void;
  #tables: Set<string>;
  #batch: Batch | undefined;
  #scheduled = false;
  #lastWriter: unknown;

  /** `onLoss` is told when waiting writes failed, so that whatever memory has run ahead can be dropped. */
  constructor(storage: DurableObjectStorage, onLoss: () => void) {
    this.#storage = storage;
    this.#onLoss = onLoss;
    this.#tables = tablesIn(storage.sql);
  }

  append(key: number, entry: Entry, request: string | null = null): void {
    this.#batch ??= new Batch();
    this.#batch.add(key, entry, request);
  }

  /** As `append`, for a step that may share its row with the neighbouring members'. */
  appendMember(key: number, entry: Entry): void {
    this.#batch ??= new Batch();
    this.#batch.addMember(key, entry);
  }

  appendReceipt(cohort: number, request: string, body: string): void {
    this.#batch ??= new Batch();
    this.#batch.receipts.push([cohort, request, body]);
  }

  /** Resolves when all that was appended is in SQLite. One `writer` twice running has nobody to wait for. */
  written(writer?: unknown): Promise<void> | undefined {
    const batch = this.#batch;
    if (!batch || this.#scheduled) return batch?.written;
    const alone = writer === undefined || this.#lastWriter === undefined || writer === this.#lastWriter;
    this.#lastWriter = writer ?? this.#lastWriter;
    if (alone) {
      this.#flush();
    } else {
      this.#scheduled = true;
      this.#gather(0, 0);
    }
    return batch.written;
  }

  /** The runtime reads few sockets in a turn, so the commit waits for a turn in which no write has joined it. */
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
      this.#storage.transactionSync(() => this.#insert(batch));
      batch.resolve();
      return undefined;
    } catch (error) {
      const failure = unavailable(error);
      this.#onLoss();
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

  #insert({ rows, receipts }: Batch): void {
    const { sql } = this.#storage;
    const now = Date.now();
    this.#ensure("records", RECORDS);
    for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
      const some = rows.slice(start, start + ROWS_PER_INSERT);
      const bound: SqlStorageValue[] = [now];
      for (const { key, members, request, body, state } of some)
        bound.push(key, members, request, body, state);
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

  /** The rows that hold these entries. `place` is the entry's among `keys`, and `line` its own in the row. */
  #holding(keys: readonly number[], column: keyof Entry | "NULL"): Held[] {
    return this.#query<Held>(
      "records",
      `SELECT wanted.key AS place, records.key, members, ${column} AS text,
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
    for (const { place, members, line, text } of this.#holding(keys, column))
      texts[place] += members > 1 ? (text.split("\n")[line] as string) : text;
    return texts;
  }

  has(key: number): boolean {
    return this.#holding([key], "NULL").length > 0;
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
    const [header] = highest === undefined ? [] : this.highestKeys(...blockRange(cohortOfKey(highest), 0), 1);
    return header && cohortOfKey(header);
  }

  lastWriteAt(cohort: number): number {
    const query = `SELECT max(at) AS at FROM (${COHORT_ROWS})`;
    return this.#query<{ at: number }>("records", query, keyOf(cohort, 0, 0))[0]?.at ?? 0;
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

  removeEntry(wanted: number): void {
    for (const column of ["body", "state"] as const) {
      for (const { key, members, line, text } of this.#holding([wanted], column)) {
        if (members === 1) this.removeRanges([[key, key]]);
        else {
          const rest = text.split("\n").with(line, "").join("\n");
          this.#query("records", `UPDATE records SET ${column} = ? WHERE key = ?`, rest, key);
        }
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
