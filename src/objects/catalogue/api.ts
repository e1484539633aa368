import { GymError } from "../../core/errors.ts";
import { canonicalJson, type JsonObject } from "../../core/json.ts";
import type { BankInfo, Leaderboard } from "../../core/wire.ts";
import { withRankRanges } from "./ranks.ts";
import { openCatalogue } from "./schema.ts";

const BANK_COLUMNS = "name, version, count, created_at, object, digest";
const ENTRIES_PER_BOARD = 100;

type Board = Leaderboard["boards"][number];
export type UnrankedEntry = Omit<Board["entries"][number], "rank" | "rank_range">;
type Row<Fields> = { [Key in keyof Fields]: Fields[Key] };

export interface RunsQuery {
  env?: string;
  cursor?: number;
  limit: number;
}

/** One version of a bank, and the object that holds it. */
export interface BankEntry extends BankInfo {
  object: string;
  digest: string;
}

/** The lists that no single run or bank can give: all runs, the leaderboard, and banks by name. */
export class CatalogueApi {
  readonly #storage: DurableObjectStorage;
  #opened: SqlStorage | undefined;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
  }

  /** Opened at the first call and not in the constructor, so that a refused format reaches the caller. */
  get #sql(): SqlStorage {
    this.#opened ??= openCatalogue(this.#storage);
    return this.#opened;
  }

  addRun(runId: string, env: string, createdAt: number): void {
    this.#sql.exec(
      "INSERT OR IGNORE INTO runs (run_id, env, created_at) VALUES (?, ?, ?)",
      runId,
      env,
      createdAt,
    );
  }

  removeRun(runId: string): void {
    this.#sql.exec("DELETE FROM runs WHERE run_id = ?", runId);
  }

  /** A page of runs, the newest first. */
  listRuns({ env, cursor, limit }: RunsQuery): { run_ids: string[]; next_cursor: number | null } {
    const rows = this.#sql
      .exec<{ position: number; run_id: string }>(
        `SELECT place AS position, run_id FROM runs
         WHERE (?1 ISNULL OR env = ?1) AND place < ?2 ORDER BY place DESC LIMIT ?3`,
        ...[env ?? null, cursor ?? Number.MAX_SAFE_INTEGER, limit + 1],
      )
      .toArray();
    const page = rows.slice(0, limit);
    return {
      run_ids: page.map(({ run_id }) => run_id),
      next_cursor: rows.length > limit ? (page.at(-1)?.position ?? null) : null,
    };
  }

  rankRun(settings: JsonObject, entry: UnrankedEntry): void {
    const query = "UPDATE runs SET settings = ?, score = ?, entry = ? WHERE run_id = ?";
    this.#sql.exec(query, canonicalJson(settings), entry.ranked_score, JSON.stringify(entry), entry.run_id);
  }

  leaderboard(env: string | undefined): Leaderboard {
    const rows = this.#sql.exec<{ env: string; settings: string; entry: string; rank: number }>(
      `SELECT * FROM (
         SELECT env, settings, entry, place,
           rank() OVER (PARTITION BY env, settings ORDER BY score DESC, entry ->> 'failed') AS rank
         FROM runs WHERE score NOTNULL AND (?1 ISNULL OR env = ?1))
       WHERE rank <= ?2 ORDER BY env, settings, rank, place`,
      env ?? null,
      ENTRIES_PER_BOARD,
    );
    const boards = new Map<string, Board>();
    for (const row of rows) {
      const key = row.env + row.settings;
      const board: Board = boards.get(key) ?? {
        env: row.env,
        settings: JSON.parse(row.settings),
        entries: [],
      };
      board.entries.push({ rank: row.rank, usage: null, claimed_usage: null, ...JSON.parse(row.entry) });
      boards.set(key, board);
    }
    return {
      boards: [...boards.values()].map((board) => ({ ...board, entries: withRankRanges(board.entries) })),
    };
  }

  addEvaluation(evaluationId: string): void {
    this.#sql.exec("INSERT OR IGNORE INTO evaluations (evaluation_id) VALUES (?)", evaluationId);
  }

  removeEvaluation(evaluationId: string): void {
    this.#sql.exec("DELETE FROM evaluations WHERE evaluation_id = ?", evaluationId);
  }

  /** Those before the position `cursor`, the newest first. */
  listEvaluations(cursor: number | undefined, limit: number): { position: number; evaluation_id: string }[] {
    const query = "SELECT * FROM evaluations WHERE position < ? ORDER BY position DESC LIMIT ?";
    return this.#sql
      .exec<{ position: number; evaluation_id: string }>(query, cursor ?? Number.MAX_SAFE_INTEGER, limit)
      .toArray();
  }

  /** Every version that is not deleted, the newest first. */
  bankVersions(env: string, name: string): BankEntry[] {
    const query = `SELECT ${BANK_COLUMNS} FROM banks WHERE env = ? AND name = ? AND object NOTNULL ORDER BY version DESC`;
    return this.#sql.exec<Row<BankEntry>>(query, env, name).toArray();
  }

  bank(env: string, name: string, version?: number): BankEntry {
    const found = this.bankVersions(env, name).find((entry) => entry.version === (version ?? entry.version));
    if (found) return found;
    throw new GymError(
      "not_found",
      `${env} has no bank "${name}"${version === undefined ? "" : ` of version ${version}`}`,
    );
  }

  /** The newest version of each. */
  banks(env: string): BankEntry[] {
    const query = `SELECT name, max(version) AS version, count, created_at, object, digest FROM banks
      WHERE env = ? AND object NOTNULL GROUP BY name ORDER BY name`;
    return this.#sql.exec<Row<BankEntry>>(query, env).toArray();
  }

  /** An upload equal to the newest version is that version, so a retry adds nothing. */
  addBank(env: string, upload: Pick<BankEntry, "name" | "count" | "object" | "digest">): BankEntry {
    const { name, count, object, digest } = upload;
    if (this.bankVersions(env, name)[0]?.digest !== digest) {
      this.#sql.exec(
        "INSERT INTO banks SELECT ?1, ?2, coalesce(max(version), 0) + 1, ?3, ?4, ?5, ?6 FROM banks WHERE env = ?1 AND name = ?2",
        ...[env, name, count, new Date().toISOString(), digest, object],
      );
    }
    return this.bank(env, name);
  }

  /** The row stays, so that a version number is never reused. */
  removeBank(object: string): void {
    this.#sql.exec("UPDATE banks SET object = NULL WHERE object = ?", object);
  }

  listsBank(object: string): boolean {
    return this.#sql.exec("SELECT 1 FROM banks WHERE object = ?", object).toArray().length > 0;
  }
}
