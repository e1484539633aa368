import * as z from "zod";
import type { ItemTotals } from "../../core/run-totals.ts";
import { EPISODE_STATUSES, type RunEpisode } from "../../core/wire.ts";
import { tablesIn } from "../sql.ts";
import { PendingEpisodes } from "./pending.ts";
import { RUN_FORMATS, TABLES } from "./schema.ts";
import { listedReplies } from "./totals.ts";
import { readTrajectory, writeTrajectory } from "./trajectories.ts";

const SCORE = "(body ->> 'score')";

export const EpisodeFilter = z.object({
  tag: z.string().optional(),
  task_id: z.string().optional(),
  status: z
    .enum([...EPISODE_STATUSES, "pending"])
    .optional()
    .describe("By default, all that have ended"),
  passed: z.stringbool().optional(),
  order: z.enum(["asc", "desc", "lowest_score", "highest_score"]).default("asc"),
  cursor: z.coerce.number().int().min(0).optional().describe("The last page's `next_cursor`"),
});
export type EpisodeFilter = z.infer<typeof EpisodeFilter>;

/** The JSON documents in the table `sheets`. */
type Sheet = "settings" | "counters" | "totals";

/** A run's SQL. Callers' text is stored as JSON, because SQLite would corrupt a lone surrogate. */
export class RunStore {
  readonly pending: PendingEpisodes;
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    this.pending = new PendingEpisodes(sql);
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

  /** Those that release 0.1.0 stored lack the counts of their replies. */
  #episodes(query: string, ...bound: unknown[]): RunEpisode[] {
    const stored = this.#json<RunEpisode>(query, ...bound);
    return stored.map((episode) => ("turns" in episode ? episode : Object.assign(episode, listedReplies())));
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
    writeTrajectory(this.#sql, number, trajectory);
  }

  episodes({ tag, task_id, status, passed, order, cursor }: EpisodeFilter, limit: number): RunEpisode[] {
    const number = tag === undefined ? "episodes.number" : "tagged.number";
    // An episode with no score comes last in both orders of score.
    const rank = { lowest_score: `coalesce(${SCORE}, 2)`, highest_score: `coalesce(-${SCORE}, 2)` }[
      order as string
    ];
    const afterCursor = rank
      ? `(${rank}, ${number}) > (SELECT ${rank}, number FROM episodes WHERE number = ?)`
      : `${number} ${order === "asc" ? ">" : "<"} ?`;
    const conditions = Object.entries({
      "tag = ?": tag === undefined ? undefined : JSON.stringify(tag),
      "task_id = ?": task_id,
      "status = ?": status,
      "body ->> 'passed' = ?": passed === undefined ? undefined : Number(passed),
      [afterCursor]: cursor,
    }).filter(([, value]) => value !== undefined);
    return this.#episodes(
      `SELECT body FROM ${tag === undefined ? "episodes" : "tagged CROSS JOIN episodes USING (number)"}
       WHERE ${["TRUE", ...conditions.map(([condition]) => condition)].join(" AND ")}
       ORDER BY ${rank ? `${rank}, ${number}` : `${number} ${order === "asc" ? "ASC" : "DESC"}`} LIMIT ?`,
      ...conditions.map(([, value]) => value),
      limit,
    );
  }

  episode(number: number): RunEpisode | undefined {
    return this.#episodes("SELECT body FROM episodes WHERE number = ?", number)[0];
  }

  /** One JSON object: the episode's entry in the run's list, merged with its trajectory. */
  exportLine(episode: RunEpisode): string {
    const trajectory = readTrajectory(this.#sql, episode.number);
    if (!trajectory) return JSON.stringify(episode);
    // The trajectory has these already, the usages unless they are null.
    const { episode_id: _id, step_count: _steps, usage, judge_usage, ...rest } = episode;
    const listed = { ...rest, usage: usage && undefined, judge_usage: judge_usage && undefined };
    return `${JSON.stringify(listed).slice(0, -1)},${trajectory.slice(1)}`;
  }
}
