import type { ItemTotals } from "../../core/run-totals.ts";
import type { PendingRunEpisode, RunEpisode } from "../../core/wire.ts";
import { PART_CHARS, tablesIn } from "../sql.ts";
import type { Picked } from "./admission.ts";
import type { EpisodeFilter } from "./episode-filter.ts";
import { EpisodeList } from "./episode-list.ts";
import { PendingEpisodes } from "./pending.ts";
import { RUN_FORMATS, TABLES } from "./schema.ts";
import { readTrajectory, writeTrajectory } from "./trajectories.ts";

const EXPORT_PAGE_CHARS = 3_000_000;

type ListedEpisode = RunEpisode | PendingRunEpisode;

export interface EpisodePage {
  episodes: ListedEpisode[];
  next_cursor: number | null;
}

/** The JSON documents in the table `sheets`. */
type Sheet = "settings" | "progress";

/** A run's SQL. Callers' text is stored as JSON, because SQLite would corrupt a lone surrogate. */
export class RunStore {
  readonly pending: PendingEpisodes;
  readonly episodes: EpisodeList;
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    this.pending = new PendingEpisodes(sql);
    this.episodes = new EpisodeList(sql);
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

  /** Whether this draw is the first to ask for the source. Asking again gives the same answer. */
  claimSource(source: string, draw: number): boolean {
    this.#sql.exec("INSERT OR IGNORE INTO sources VALUES (?, ?)", source, draw);
    return this.#sql.exec("SELECT draw FROM sources WHERE source = ?", source).one().draw === draw;
  }

  /** The first episode of the reset that made this claim. */
  claimant(claim: string): { number: number; episode_id: string } | undefined {
    const query = "SELECT number, episode_id FROM claims WHERE claim = ?";
    return this.#sql.exec<{ number: number; episode_id: string }>(query, claim).toArray()[0];
  }

  saveClaim(claim: string, number: number, episodeId: string): void {
    this.#sql.exec("INSERT OR REPLACE INTO claims VALUES (?, ?, ?)", claim, number, episodeId);
  }

  picked(item: number): Picked | undefined {
    return this.#json<Picked>("SELECT body FROM picks WHERE item = ?", item)[0];
  }

  savePicked(item: number, picked: Picked): void {
    this.#sql.exec("INSERT INTO picks VALUES (?, ?)", item, JSON.stringify(picked));
  }

  /** As JSON, because SQLite would corrupt a lone surrogate. */
  batchDigest(requestId: string): string | undefined {
    const query = "SELECT digest FROM batches WHERE request = ?";
    return this.#sql.exec<{ digest: string }>(query, JSON.stringify(requestId)).toArray()[0]?.digest;
  }

  saveBatch(requestId: string, digest: string): void {
    this.#sql.exec("INSERT INTO batches VALUES (?, ?)", JSON.stringify(requestId), digest);
  }

  item(key: string): ItemTotals {
    return this.#json<ItemTotals>("SELECT body FROM items WHERE item = ?", key)[0] ?? {};
  }

  saveItem(key: string, totals: ItemTotals): void {
    this.#sql.exec("INSERT OR REPLACE INTO items VALUES (?, ?)", key, JSON.stringify(totals));
  }

  addEpisode(episode: RunEpisode, trajectory: string): void {
    const fitsRow = trajectory.length <= PART_CHARS;
    this.episodes.add(episode, fitsRow ? trajectory : null);
    if (!fitsRow) writeTrajectory(this.#sql, episode.number, trajectory);
  }

  page(filter: EpisodeFilter, limit: number): EpisodePage {
    const found: ListedEpisode[] =
      filter.status === "pending"
        ? this.pending.list(filter, limit + 1)
        : this.episodes.page(filter, limit + 1);
    const episodes = found.slice(0, limit);
    return { episodes, next_cursor: found.length > limit ? (episodes.at(-1)?.number ?? null) : null };
  }

  exportPage(filter: EpisodeFilter, limit: number): { lines: string; next_cursor: number | null } {
    const page = this.page(filter, limit);
    let lines = "";
    for (const episode of page.episodes) {
      lines += `${episode.status === "pending" ? JSON.stringify(episode) : this.exportLine(episode)}\n`;
      if (lines.length > EXPORT_PAGE_CHARS) return { lines, next_cursor: episode.number };
    }
    return { lines, next_cursor: page.next_cursor };
  }

  /** One JSON object: the episode's entry in the run's list, merged with its trajectory. */
  exportLine(episode: RunEpisode): string {
    const trajectory = this.episodes.trajectory(episode.number) ?? readTrajectory(this.#sql, episode.number);
    if (!trajectory) return JSON.stringify(episode);
    // The trajectory has these already, the usages unless they are null.
    const { episode_id: _id, step_count: _steps, usage, judge_usage, ...rest } = episode;
    const listed = { ...rest, usage: usage && undefined, judge_usage: judge_usage && undefined };
    return `${JSON.stringify(listed).slice(0, -1)},${trajectory.slice(1)}`;
  }
}
