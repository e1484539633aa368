import { LIMITS } from "../../core/limits.ts";
import type { PendingRunEpisode } from "../../core/wire.ts";
import type { Deal } from "./counters.ts";
import type { EpisodeFilter } from "./episode-filter.ts";

export interface PendingEpisode {
  number: number;
  host: string;
  episode_id: string;
}

/** What the run knows of an episode when it admits it. */
export type PendingDetails = Pick<PendingRunEpisode, "task_id" | "level" | "tags">;

export type Numbered = Pick<PendingEpisode, "number" | "episode_id">;

type Row = {
  number: number;
  host: string;
  /** JSON: the members' ids, with null for one that has arrived. Release 0.1.0 stored one id, in no list. */
  episode_id: string;
  draw: number;
  task_id: string | null;
  level: number | null;
  tags: string;
};

function idsOf({ episode_id }: Row): (string | null)[] {
  return [JSON.parse(episode_id)].flat();
}

function dealOf(row: Row): Deal {
  return { first: row.number, size: idsOf(row).length, draw: row.draw };
}

/** Episodes that a run has admitted and not yet received. One row holds all those of a reset. */
export class PendingEpisodes {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  #select(where: string, ...bound: unknown[]): Iterable<Row> {
    return this.#sql.exec<Row>(`SELECT * FROM pending WHERE ${where}`, ...bound);
  }

  /** The first `limit` episodes beyond `cursor`, among the rows that meet the condition. */
  #page(
    { order, cursor }: Pick<EpisodeFilter, "order" | "cursor">,
    limit: number,
    condition = "TRUE",
    ...bound: unknown[]
  ): (Row & Numbered)[] {
    const isDescending = order === "desc";
    const from = cursor ?? (isDescending ? Number.MAX_SAFE_INTEGER : -1);
    const [beyond, direction] = isDescending ? ["<", "DESC"] : [">", "ASC"];
    // A row that begins before the cursor may have members after it, and the cursor's own row may have none left.
    const slack = isDescending ? 0 : LIMITS.groupMembers;
    const where = `${condition} AND number ${beyond} ? ORDER BY number ${direction} LIMIT ?`;
    const rows = [...this.#select(where, ...bound, from - slack, limit + slack + 1)];
    const episodes = rows.flatMap((row) => {
      const members = idsOf(row).flatMap((episode_id, member) =>
        episode_id === null ? [] : [{ ...row, number: row.number + member, episode_id }],
      );
      return isDescending ? members.reverse() : members;
    });
    return episodes.filter(({ number }) => (isDescending ? number < from : number > from)).slice(0, limit);
  }

  after(cursor: number, limit: number): PendingEpisode[] {
    return this.#page({ order: "asc", cursor }, limit);
  }

  /** The deals whose first number is `first` or higher. */
  dealsFrom(first: number): Deal[] {
    return Array.from(this.#select("number >= ? ORDER BY number", first), dealOf);
  }

  /** The deal of a claimed host. Release 0.1.0 stored a row for each member. */
  claimedBy(host: string): Deal | undefined {
    const deals = Array.from(this.#select("claim = ? ORDER BY number", host), dealOf);
    return deals[0] && { ...deals[0], size: deals.reduce((sum, { size }) => sum + size, 0) };
  }

  /** The deal that begins with this episode, if that has yet to arrive. */
  dealOf({ number, episode_id }: Numbered): Deal | undefined {
    const [row] = this.#select("number = ?", number);
    return row && idsOf(row)[0] === episode_id ? dealOf(row) : undefined;
  }

  /** Replaces whatever was pending under the deal's numbers. */
  add(
    { first, size, draw }: Deal,
    host: string,
    ids: string[],
    claimed: boolean,
    details: PendingDetails,
  ): void {
    if (size > 1) this.#sql.exec("DELETE FROM pending WHERE number > ? AND number < ?", first, first + size);
    // Ids are stored as JSON, because SQLite would corrupt a lone surrogate.
    const row = [first, host, JSON.stringify(ids), draw, claimed ? host : null];
    const query = "INSERT OR REPLACE INTO pending VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    this.#sql.exec(query, ...row, details.task_id, JSON.stringify(details.tags), details.level ?? null);
  }

  /** Gives those of the episodes that were pending, which they no longer are: one that arrives twice is counted once. */
  take<Episode extends Numbered>(episodes: Episode[]): Episode[] {
    const left = new Map<number, (string | null)[]>();
    const taken = episodes.filter(({ number, episode_id }) => {
      const [row] = this.#select("number <= ? ORDER BY number DESC LIMIT 1", number);
      if (!row) return false;
      const ids = left.get(row.number) ?? idsOf(row);
      if (ids[number - row.number] !== episode_id) return false;
      left.set(row.number, ids.with(number - row.number, null));
      return true;
    });
    for (const [first, ids] of left) {
      if (ids.every((id) => id === null)) this.#sql.exec("DELETE FROM pending WHERE number = ?", first);
      else this.#sql.exec("UPDATE pending SET episode_id = ? WHERE number = ?", JSON.stringify(ids), first);
    }
    return taken;
  }

  list(filter: EpisodeFilter, limit: number): PendingRunEpisode[] {
    const { tag, task_id, level, passed, min_score, max_score, unreadable, cut_off } = filter;
    // The run knows nothing of an episode's replies or score until it has ended.
    if ((passed ?? min_score ?? max_score) !== undefined || unreadable || cut_off || filter.unfollowed)
      return [];
    const matches = `(?1 ISNULL OR task_id = ?1) AND (?2 ISNULL OR level = ?2)
      AND (?3 ISNULL OR ?3 IN (SELECT value FROM json_each(tags)))`;
    return this.#page(filter, limit, matches, task_id ?? null, level ?? null, tag ?? null).map((row) => ({
      number: row.number,
      episode_id: row.episode_id,
      task_id: row.task_id,
      level: row.level ?? undefined,
      tags: JSON.parse(row.tags),
      status: "pending",
    }));
  }
}
