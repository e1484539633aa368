import { splitText } from "../core/json.ts";

/** A row holds two such parts, which fit Cloudflare's 2 MB even at three bytes a character. */
export const PART_CHARS = 300_000;

/** Cuts text to fit rows, never inside a surrogate pair, which SQLite would corrupt. */
export function splitForRows(text: string): string[] {
  return splitText(text, PART_CHARS);
}

/** Objects make their tables at the first write, so that a request for an unknown id stores nothing. */
export function tablesIn(sql: SqlStorage): Set<string> {
  const rows = sql.exec<{ name: string }>("SELECT name FROM sqlite_master WHERE type = 'table'").toArray();
  return new Set(rows.map(({ name }) => name));
}
