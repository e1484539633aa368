import { invalid } from "../../core/errors.ts";
import type { ScoredEpisode } from "../../core/pairing.ts";
import type { RunEpisode } from "../../core/wire.ts";
import type { EpisodeFilter } from "./episode-filter.ts";
import { listedReplies } from "./totals.ts";

/** SQLite uses the index of scores only where this is spelled exactly so. */
const SCORE = "(body ->> 'score')";

/** SQL conditions with one parameter each. Those whose parameter is undefined do not apply. */
type Conditions = Record<string, string | number | boolean | null | undefined>;

/** A `+` keeps SQLite from taking the index of scores where it would then have to sort. */
function conditionsOf(filter: EpisodeFilter): Conditions {
  return {
    "task_id = ?": filter.task_id,
    "status = ?": filter.status,
    "body ->> 'level' = ?": filter.level,
    "body ->> 'passed' = ?": filter.passed,
    "(coalesce(body ->> 'unreadable', 0) > 0) = ?": filter.unreadable,
    "(coalesce(body ->> 'cut_off', 0) > 0) = ?": filter.cut_off,
    "(body -> 'unfollowed' NOTNULL) = ?": filter.unfollowed,
    [`+${SCORE} >= ?`]: filter.min_score,
    [`+${SCORE} <= ?`]: filter.max_score,
  };
}

/** A run's ended episodes. */
export class EpisodeList {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  add(episode: RunEpisode, trajectory: string | null): void {
    const { number, status, task_id, tags } = episode;
    this.#sql.exec(
      "INSERT INTO episodes VALUES (?, ?, ?, ?, ?)",
      number,
      status,
      task_id,
      JSON.stringify(episode),
      trajectory,
    );
    for (const tag of tags)
      this.#sql.exec("INSERT OR IGNORE INTO tagged VALUES (?, ?)", JSON.stringify(tag), number);
  }

  #select(from: string, conditions: Conditions, order: string, limit: number): RunEpisode[] {
    const given = Object.entries(conditions).filter(([, value]) => value !== undefined);
    const rows = this.#sql.exec<{ body: string }>(
      `SELECT body FROM ${from} WHERE ${["TRUE", ...given.map(([condition]) => condition)].join(" AND ")}
       ORDER BY ${order} LIMIT ?`,
      ...given.map(([, value]) => (typeof value === "boolean" ? Number(value) : value)),
      limit,
    );
    // Those that release 0.1.0 stored lack the counts of their replies.
    return [...rows]
      .map(({ body }) => JSON.parse(body))
      .map((episode) => ("turns" in episode ? episode : { ...episode, ...listedReplies() }));
  }

  get(number: number): RunEpisode | undefined {
    return this.#select("episodes", { "number = ?": number }, "number", 1)[0];
  }

  /** Undefined if the trajectory has rows of its own. */
  trajectory(number: number): string | undefined {
    const query = "SELECT trajectory FROM episodes WHERE number = ? AND trajectory NOTNULL";
    return this.#sql.exec<{ trajectory: string }>(query, number).toArray()[0]?.trajectory;
  }

  page(filter: EpisodeFilter, limit: number): RunEpisode[] {
    const { order, cursor } = filter;
    const tag = filter.tag === undefined ? undefined : JSON.stringify(filter.tag);
    if (order === "lowest_score" || order === "highest_score") return this.#pageByScore(filter, tag, limit);
    const number = tag === undefined ? "episodes.number" : "tagged.number";
    return this.#select(
      tag === undefined ? "episodes" : "tagged CROSS JOIN episodes USING (number)",
      { ...conditionsOf(filter), "tag = ?": tag, [`${number} ${order === "asc" ? ">" : "<"} ?`]: cursor },
      `${number} ${order}`,
      limit,
    );
  }

  /**
   * Equal scores go by number, and episodes with no score come last. An index costs a written row for every
   * episode, so one serves both orders, and it is made only once somebody asks for them.
   */
  #pageByScore(filter: EpisodeFilter, tag: string | undefined, limit: number): RunEpisode[] {
    const { cursor, min_score, max_score } = filter;
    const last = cursor === undefined ? undefined : this.get(cursor);
    if (cursor !== undefined && !last)
      throw invalid(["cursor"], `The run has no ended episode numbered ${cursor}`);
    this.#sql.exec(`CREATE INDEX IF NOT EXISTS episodes_by_score ON episodes (${SCORE})`);
    const descending = filter.order === "highest_score";
    const isTagged = "EXISTS (SELECT 1 FROM tagged WHERE tag = ? AND tagged.number = episodes.number)";
    const select = (conditions: Conditions, order: string, most: number): RunEpisode[] =>
      this.#select(
        "episodes INDEXED BY episodes_by_score",
        { ...conditionsOf(filter), [isTagged]: tag, ...conditions },
        order,
        most,
      );
    // Scores are taken from the stored rows, so that SQLite compares numbers that it has parsed itself.
    const scoreOfEpisode = `(SELECT ${SCORE} FROM episodes WHERE number = ?)`;
    const tiedWith = (number: number, after: number, most: number): RunEpisode[] =>
      select({ [`${SCORE} IS ${scoreOfEpisode}`]: number, "number > ?": after }, "number", most);

    const page = last ? tiedWith(last.number, last.number, limit) : [];
    if (last?.score === null) return page;

    const [start, end] = descending ? ["<", ">"] : [">", "<"];
    const [from, to] = descending ? [max_score ?? 1, min_score ?? 0] : [min_score ?? 0, max_score ?? 1];
    const range = last
      ? { [`${SCORE} ${start} ${scoreOfEpisode}`]: last.number }
      : { [`${SCORE} ${start}= ?`]: from };
    const order = descending ? `${SCORE} DESC, number DESC` : `${SCORE}, number`;
    const beyond = select({ ...range, [`${SCORE} ${end}= ?`]: to }, order, limit - page.length);
    const edge = beyond.at(-1);
    if (descending && edge) {
      // Read backwards, the index gives equal scores from their last number, and the limit may cut them short.
      const above = beyond.filter(({ score }) => score !== edge.score);
      page.push(...above.sort((a, b) => Number(b.score) - Number(a.score) || a.number - b.number));
      page.push(...tiedWith(edge.number, -1, limit - page.length));
    } else page.push(...beyond);
    return [...page, ...select({ [`${SCORE} IS ?`]: null }, "number", limit - page.length)];
  }

  /** An item is named with its bank, but not the bank's version. Release 0.1.0 listed no bank: it is the run's. */
  scored(runBank: string | undefined): ScoredEpisode[] {
    const query = `SELECT body -> '$.bank.name' AS bank, body -> 'item_id' AS item, number, task_id, ${SCORE} AS score
      FROM episodes WHERE status != 'failed' AND task_id NOTNULL ORDER BY number`;
    type Row = { bank: string | null; item: string; number: number; task_id: string; score: number };
    const usual = runBank === undefined ? "" : JSON.stringify(runBank);
    return Array.from(this.#sql.exec<Row>(query), ({ bank, item, number, task_id, score }) => [
      number,
      (bank ?? usual) + item,
      task_id,
      score,
    ]);
  }
}
