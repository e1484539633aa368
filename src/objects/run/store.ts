import * as z from "zod";
import type { ItemTotals } from "../../core/run-totals.ts";
import { EPISODE_STATUSES, type RunEpisode } from "../../core/wire.ts";
import { splitForRows, tablesIn } from "../sql.ts";
import { RUN_FORMATS, TABLES } from "./schema.ts";

const TRAJECTORY_PARTS = 256;

export interface PendingEpisode {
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

/** The JSON documents in the table `sheets`. */
type Sheet = "settings" | "counters" | "totals";

/** A run's SQL. Callers' text is stored as JSON, because SQLite would corrupt a lone surrogate. */
export class RunStore {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  exists(): boolean {
    return tablesIn(this.#sql).has("sheets");
  }

  create(): void {
    this.#sql.exec(TABLES);
    RUN_FORMATS.upgrade(this.#sql, 1);
  }

  /** Call it in a transaction. */
  upgrade(): void {
    if (!RUN_FORMATS.upgrade(this.#sql, this.read<{ format: number }>("settings").format)) return;
    this.write("settings", { ...this.read<object>("settings"), format: RUN_FORMATS.current });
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

  #pending(where: string, ...bound: unknown[]): PendingEpisode[] {
    const query = `SELECT number, host, episode_id, draw FROM pending ${where}`;
    const rows = this.#sql
      .exec<{ [Key in keyof PendingEpisode]: PendingEpisode[Key] }>(query, ...bound)
      .toArray();
    return rows.map((row) => ({ ...row, episode_id: JSON.parse(row.episode_id) }));
  }

  firstPending(limit: number): PendingEpisode[] {
    return this.#pending("ORDER BY number LIMIT ?", limit);
  }

  claimedBy(host: string): PendingEpisode[] {
    return this.#pending("WHERE claim = ? ORDER BY number", host);
  }

  addPending({ number, host, episode_id, draw }: PendingEpisode, claimed: boolean): void {
    const row = [number, host, JSON.stringify(episode_id), draw, claimed ? host : null];
    this.#sql.exec("INSERT OR REPLACE INTO pending VALUES (?, ?, ?, ?, ?)", ...row);
  }

  /** True only the first time, so an episode that is delivered twice is counted once. */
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

  /** One JSON object: the episode's entry in the run's list, merged with its trajectory. */
  exportLine(episode: RunEpisode): string {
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
