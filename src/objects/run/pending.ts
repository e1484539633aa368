import type { PendingRunEpisode } from "../../core/wire.ts";
import type { EpisodeFilter } from "./episode-list.ts";

export interface PendingEpisode {
  number: number;
  host: string;
  episode_id: string;
  draw: number;
}

/** What the run knows of an episode when it admits it. */
export type PendingDetails = Pick<PendingRunEpisode, "task_id" | "level" | "tags">;

/** Episodes that a run has admitted and not yet received. Ids are stored as JSON, like all callers' text. */
export class PendingEpisodes {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  #select(where: string, ...bound: unknown[]): PendingEpisode[] {
    const query = `SELECT number, host, episode_id, draw FROM pending WHERE ${where}`;
    const rows = this.#sql.exec<{ [Key in keyof PendingEpisode]: PendingEpisode[Key] }>(query, ...bound);
    return [...rows].map((row) => ({ ...row, episode_id: JSON.parse(row.episode_id) }));
  }

  after(number: number, limit: number): PendingEpisode[] {
    return this.#select("number > ? ORDER BY number LIMIT ?", number, limit);
  }

  claimedBy(host: string): PendingEpisode[] {
    return this.#select("claim = ? ORDER BY number", host);
  }

  add({ number, host, episode_id, draw }: PendingEpisode, claimed: boolean, details: PendingDetails): void {
    const row = [number, host, JSON.stringify(episode_id), draw, claimed ? host : null];
    const query = "INSERT OR REPLACE INTO pending VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    this.#sql.exec(query, ...row, details.task_id, JSON.stringify(details.tags), details.level ?? null);
  }

  /** Gives the episode's draw, but only the first time: one that is delivered twice is counted once. */
  take(number: number, episodeId: string): { draw: number } | undefined {
    const query = "DELETE FROM pending WHERE number = ? AND episode_id = ? RETURNING draw";
    return this.#sql.exec<{ draw: number }>(query, number, JSON.stringify(episodeId)).toArray()[0];
  }

  list(filter: EpisodeFilter, limit: number): PendingRunEpisode[] {
    const { tag, task_id, level, order, cursor, passed, min_score, max_score, unreadable, cut_off } = filter;
    // The run knows nothing of an episode's replies or score until it has ended.
    if ((passed ?? min_score ?? max_score) !== undefined || unreadable || cut_off || filter.unfollowed)
      return [];
    const [beyond, direction] = order === "desc" ? ["<", "DESC"] : [">", "ASC"];
    type Row = {
      number: number;
      episode_id: string;
      task_id: string | null;
      level: number | null;
      tags: string;
    };
    const rows = this.#sql.exec<Row>(
      `SELECT number, episode_id, task_id, level, tags FROM pending
       WHERE number ${beyond} ?1 AND (?2 ISNULL OR task_id = ?2) AND (?3 ISNULL OR level = ?3)
         AND (?4 ISNULL OR ?4 IN (SELECT value FROM json_each(tags)))
       ORDER BY number ${direction} LIMIT ?5`,
      cursor ?? (order === "desc" ? Number.MAX_SAFE_INTEGER : -1),
      ...[task_id ?? null, level ?? null, tag ?? null, limit],
    );
    return [...rows].map((row) => ({
      ...row,
      status: "pending",
      level: row.level ?? undefined,
      episode_id: JSON.parse(row.episode_id),
      tags: JSON.parse(row.tags),
    }));
  }
}
