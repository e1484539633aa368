/** A row holds two such parts, which fit Cloudflare's 2 MB even at three bytes a character. */
export const PART_CHARS = 300_000;

/** Cuts text to fit rows, never inside a surrogate pair, which SQLite would corrupt. */
export function splitForRows(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  do {
    let end = start + PART_CHARS;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end -= 1;
    parts.push(text.slice(start, end));
    start = end;
  } while (start < text.length);
  return parts;
}

/** Objects make their tables at the first write, so that a request for an unknown id stores nothing. */
export function tablesIn(sql: SqlStorage): Set<string> {
  const rows = sql.exec<{ name: string }>("SELECT name FROM sqlite_master WHERE type = 'table'").toArray();
  return new Set(rows.map(({ name }) => name));
}
