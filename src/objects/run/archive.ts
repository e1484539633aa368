import * as z from "zod";
import type { Rules } from "../../core/environment.ts";
import type { Seed, Verdict } from "../../core/episode.ts";
import type { ItemTotals } from "../../core/run-totals.ts";
import { type BankVersion, EPISODE_STATUSES, type RunEpisode } from "../../core/wire.ts";
import { splitForRows, tablesIn } from "../sql.ts";

const TABLES = `
  CREATE TABLE sheets (name TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE pending (
    number INTEGER PRIMARY KEY, host TEXT NOT NULL, episode_id TEXT NOT NULL, draw INTEGER NOT NULL, claim TEXT);
  CREATE INDEX pending_claims ON pending (claim) WHERE claim NOTNULL;
  CREATE TABLE episodes (number INTEGER PRIMARY KEY, status TEXT NOT NULL, task_id TEXT, body TEXT NOT NULL);
  CREATE TABLE tagged (tag TEXT, number INTEGER, PRIMARY KEY (tag, number)) WITHOUT ROWID;
  CREATE TABLE trajectories (key INTEGER PRIMARY KEY, text TEXT NOT NULL);
  CREATE TABLE sources (source TEXT PRIMARY KEY, draw INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE items (item TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID;`;
const TRAJECTORY_PARTS = 256;

/** An ended episode on its way to its run. With no verdict, it failed through a fault of ours. */
export interface Delivery {
  number: number;
  episode_id: string;
  settled: boolean;
  task_id: string | null;
  rules: Rules;
  item_id: string | null;
  bank?: BankVersion;
  seed: Seed | null;
  tags: string[];
  step_count: number;
  verdict?: Verdict;
  /** JSON. */
  trajectory: string;
}

export interface Pending {
  number: number;
  host: string;
  episode_id: string;
  draw: number;
}

export const EpisodeFilter = z.object({
  tag: z.string().optional(),
  task_id: z.string().optional(),
  status: z.enum(EPISODE_STATUSES).optional(),
  order: z.enum(["asc", "desc"]).default("asc"),
  cursor: z.coerce.number().int().min(0).optional().describe("The last page's `next_cursor`"),
});
export type EpisodeFilter = z.infer<typeof EpisodeFilter>;

type Sheet = "settings" | "intake" | "standing";

/** A run's SQL. Callers' text is stored as JSON, because SQLite would spoil a lone surrogate. */
export class Archive {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  exists(): boolean {
    return tablesIn(this.#sql).has("sheets");
  }

  create(): void {
    this.#sql.exec(TABLES);
  }

  #json<T>(query: string, ...bound: unknown[]): T[] {
    return [...this.#sql.exec<{ body: string }>(query, ...bound)].map(({ body }) => JSON.parse(body));
  }

  read<T>(name: Sheet): T {
    return this.#json<T>("SELECT body FROM sheets WHERE name = ?", name)[0] as T;
  }

  write(name: Sheet, value: unknown): void {
    this.#sql.exec("INSERT OR REPLACE INTO sheets VALUES (?, ?)", name, JSON.stringify(value));
  }

  #pending(where: string, ...bound: unknown[]): Pending[] {
    const query = `SELECT number, host, episode_id, draw FROM pending ${where}`;
    const rows = this.#sql.exec<{ [Key in keyof Pending]: Pending[Key] }>(query, ...bound).toArray();
    return rows.map((row) => ({ ...row, episode_id: JSON.parse(row.episode_id) }));
  }

  firstPending(limit: number): Pending[] {
    return this.#pending("ORDER BY number LIMIT ?", limit);
  }

  claimedBy(host: string): Pending[] {
    return this.#pending("WHERE claim = ? ORDER BY number", host);
  }

  addPending({ number, host, episode_id, draw }: Pending, claimed: boolean): void {
    const row = [number, host, JSON.stringify(episode_id), draw, claimed ? host : null];
    this.#sql.exec("INSERT OR REPLACE INTO pending VALUES (?, ?, ?, ?, ?)", ...row);
  }

  /** True once for each episode, which is how it is counted once. */
  takePending(number: number, episodeId: string): boolean {
    const query = "DELETE FROM pending WHERE number = ? AND episode_id = ? RETURNING number";
    return this.#sql.exec(query, number, JSON.stringify(episodeId)).toArray().length > 0;
  }

  /** Whether this draw is the first to ask for the source. Asking again gives the same answer. */
  claimSource(source: string, draw: number): boolean {
    this.#sql.exec("INSERT OR IGNORE INTO sources VALUES (?, ?)", source, draw);
    return this.#sql.exec("SELECT draw FROM sources WHERE source = ?", source).one().draw === draw;
  }

  item(key: string): ItemTotals {
    return this.#json<ItemTotals>("SELECT body FROM items WHERE item = ?", key)[0] ?? {};
  }

  saveItem(key: string, totals: ItemTotals): void {
    this.#sql.exec("INSERT OR REPLACE INTO items VALUES (?, ?)", key, JSON.stringify(totals));
  }

  addEpisode(episode: RunEpisode, trajectory: string): void {
    const { number, status, task_id, tags } = episode;
    this.#sql.exec(
      "INSERT INTO episodes VALUES (?, ?, ?, ?)",
      number,
      status,
      task_id,
      JSON.stringify(episode),
    );
    for (const tag of tags)
      this.#sql.exec("INSERT OR IGNORE INTO tagged VALUES (?, ?)", JSON.stringify(tag), number);
    for (const [part, text] of splitForRows(trajectory).entries()) {
      this.#sql.exec("INSERT INTO trajectories VALUES (?, ?)", number * TRAJECTORY_PARTS + part, text);
    }
  }

  episodes({ tag, task_id, status, order, cursor }: EpisodeFilter, limit: number): RunEpisode[] {
    const ordered = tag === undefined ? "episodes.number" : "tagged.number";
    const conditions = Object.entries({
      "tag = ?": tag === undefined ? undefined : JSON.stringify(tag),
      "task_id = ?": task_id,
      "status = ?": status,
      [`${ordered} ${order === "asc" ? ">" : "<"} ?`]: cursor,
    }).filter(([, value]) => value !== undefined);
    return this.#json(
      `SELECT body FROM ${tag === undefined ? "episodes" : "tagged CROSS JOIN episodes USING (number)"}
       WHERE ${["TRUE", ...conditions.map(([condition]) => condition)].join(" AND ")}
       ORDER BY ${ordered} ${order === "asc" ? "ASC" : "DESC"} LIMIT ?`,
      ...conditions.map(([, value]) => value),
      limit,
    );
  }

  episode(number: number): RunEpisode | undefined {
    return this.#json<RunEpisode>("SELECT body FROM episodes WHERE number = ?", number)[0];
  }

  /** One JSON object: the episode's line in the list, and its trajectory. */
  whole(episode: RunEpisode): string {
    const first = episode.number * TRAJECTORY_PARTS;
    const query = "SELECT text FROM trajectories WHERE key BETWEEN ? AND ? ORDER BY key";
    const parts = this.#sql.exec<{ text: string }>(query, first, first + TRAJECTORY_PARTS - 1).toArray();
    const trajectory = parts.map(({ text }) => text).join("");
    if (!trajectory) return JSON.stringify(episode);
    // The trajectory has these two already.
    const { episode_id: _id, step_count: _steps, ...listed } = episode;
    return `${JSON.stringify(listed).slice(0, -1)},${trajectory.slice(1)}`;
  }
}
