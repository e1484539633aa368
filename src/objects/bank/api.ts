import { bytesToHex } from "@noble/hashes/utils.js";
import type { Environment } from "../../core/environment.ts";
import { GymError, invalid, type Problem, tooLarge } from "../../core/errors.ts";
import { exceedsBytes } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { ReplyBudget } from "../../core/reply-budget.ts";
import { environmentOf, type Gym } from "../bindings.ts";
import type { BankEntry } from "../catalogue/api.ts";
import { catalogueStub } from "../catalogue/stub.ts";
import { logEvent } from "../log.ts";
import { linesOf, readBankLine } from "./lines.ts";
import { createBank, openBank } from "./schema.ts";

/** Items share rows, since rows written are most of the bill; reading one reads only its page. */
const PAGE_CHARS = 32_000;
const DOWNLOAD_CHARS = 16 * PAGE_CHARS;
/** Enough to fill a download, with one that is partly skipped and one that begins the next. */
const PAGES_PER_DOWNLOAD = 18;
const MAX_PROBLEMS = 20;
/** A bank that the catalogue does not list, such as an interrupted upload, deletes itself after this long. */
const ORPHAN_CHECK_MS = 3_600_000;

export type BankPick = { index: number } | { id: string };

/** One version of one bank. It is written once, and is listed only when all of it is stored. */
export class BankApi {
  readonly #gym: Gym;
  readonly #object: string;
  readonly #storage: DurableObjectStorage;

  constructor(gym: Gym, object: string, storage: DurableObjectStorage) {
    this.#gym = gym;
    this.#object = object;
    this.#storage = storage;
  }

  #addItem(env: Environment, line: string, index: number): void {
    if (exceedsBytes(line, LIMITS.bodyBytes)) throw tooLarge("The line", LIMITS.bodyBytes);
    const { id } = readBankLine(env, line);
    if (id === undefined) return;
    const added = this.#storage.sql.exec(
      "INSERT OR IGNORE INTO ids VALUES (?, ?)",
      JSON.stringify(id),
      index,
    );
    if (added.rowsWritten === 0) throw invalid(["id"], `An earlier line has the id "${id}" too`);
  }

  /** Returns the number of items, or throws the problems of the first bad lines. */
  async #store(env: Environment, batches: AsyncIterable<string[]>): Promise<number> {
    const problems: Problem[] = [];
    let [count, lineNumber, pageChars] = [0, 0, 0];
    const page: string[] = [];
    const endPage = (): void => {
      this.#storage.sql.exec(
        "INSERT INTO pages VALUES (?, ?)",
        count - page.length,
        page.splice(0).join("\n"),
      );
      pageChars = 0;
    };
    for await (const lines of batches) {
      for (const line of lines.map((text) => text.trim())) {
        lineNumber += 1;
        if (line === "") continue;
        try {
          this.#addItem(env, line, count);
        } catch (error) {
          if (!(error instanceof GymError)) throw error;
          const found =
            typeof error.detail === "string"
              ? [{ loc: [], msg: error.detail, type: error.code }]
              : error.detail;
          problems.push(
            ...found.map((problem) => ({ ...problem, loc: ["line", lineNumber, ...problem.loc] })),
          );
          if (problems.length >= MAX_PROBLEMS) throw new GymError("invalid", problems);
          continue;
        }
        page.push(line);
        count += 1;
        pageChars += line.length;
        if (pageChars >= PAGE_CHARS) endPage();
      }
      // Unconfirmed writes wait in memory, so the upload goes no faster than storage.
      await this.#storage.sync();
    }
    if (problems.length > 0) throw new GymError("invalid", problems);
    if (count === 0) throw invalid([], "The bank has no items; send JSON Lines, one item a line");
    if (page.length > 0) endPage();
    return count;
  }

  async upload(envId: string, name: string, body: ReadableStream<Uint8Array>): Promise<BankEntry> {
    const env = environmentOf(this.#gym, envId);
    createBank(this.#storage);
    await this.#storage.setAlarm(Date.now() + ORPHAN_CHECK_MS);
    const hashing = new crypto.DigestStream("SHA-256");
    const hasher = hashing.getWriter();
    const count = await this.#store(
      env,
      linesOf(body, (bytes) => hasher.write(bytes)),
    ).catch(async (error: unknown) => {
      await this.#storage.deleteAll();
      throw error;
    });
    await hasher.close();
    const digest = bytesToHex(new Uint8Array(await hashing.digest));
    const entry = await catalogueStub(this.#gym.bindings).addBank(env.id, {
      name,
      count,
      digest,
      object: this.#object,
    });
    await (entry.object === this.#object ? this.#storage.deleteAlarm() : this.#storage.deleteAll());
    logEvent(this.#gym.bindings, "bank_uploaded", { env: env.id, name, version: entry.version, count });
    return entry;
  }

  /** An item with no id of its own is called "#" and its index. */
  #indexOf(sql: SqlStorage, pick: BankPick): number | undefined {
    if ("index" in pick) return pick.index;
    if (/^#\d+$/.test(pick.id)) return Number(pick.id.slice(1));
    return sql
      .exec<{ place: number }>("SELECT place FROM ids WHERE id = ?", JSON.stringify(pick.id))
      .toArray()[0]?.place;
  }

  read(picks: BankPick[]): { index: number; line: string }[] {
    const sql = openBank(this.#storage);
    const budget = new ReplyBudget();
    return picks.map((pick) => {
      const index = this.#indexOf(sql, pick) ?? -1;
      const query = "SELECT first, lines FROM pages WHERE first <= ? ORDER BY first DESC LIMIT 1";
      const [page] = sql.exec<{ first: number; lines: string }>(query, index).toArray();
      const line = page?.lines.split("\n")[index - page.first];
      if (line === undefined)
        throw new GymError("not_found", `The bank has no item ${JSON.stringify(Object.values(pick)[0])}`);
      return { index, line: budget.spend(line) };
    });
  }

  /** Some lines from the item at `cursor` on. */
  download(cursor: number): { lines: string; next_cursor: number | null } {
    const query = `SELECT first, lines FROM pages
      WHERE first >= (SELECT max(first) FROM pages WHERE first <= ?) ORDER BY first LIMIT ?`;
    const pages = openBank(this.#storage).exec<{ first: number; lines: string }>(
      query,
      cursor,
      PAGES_PER_DOWNLOAD,
    );
    let lines = "";
    for (const page of pages) {
      if (lines.length >= DOWNLOAD_CHARS) return { lines, next_cursor: page.first };
      for (const line of page.lines.split("\n").slice(Math.max(0, cursor - page.first))) lines += `${line}\n`;
    }
    return { lines, next_cursor: null };
  }

  async remove(): Promise<void> {
    await this.#storage.setAlarm(Date.now() + ORPHAN_CHECK_MS);
    await catalogueStub(this.#gym.bindings).removeBank(this.#object);
    await this.#storage.deleteAll();
  }

  async removeIfUnlisted(): Promise<void> {
    if (!(await catalogueStub(this.#gym.bindings).listsBank(this.#object))) await this.#storage.deleteAll();
  }
}
