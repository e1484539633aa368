import { CsvError, type Options, parse } from "csv-parse/sync";
import type { ColumnScore, Table } from "../rows.ts";
import { HEADER_WITHIN_LINES, type Header, type Line, likeliestHeader, rowsOfGrid } from "./grid.ts";

const SEPARATORS = new Map([
  [",", "commas"],
  [";", "semicolons"],
  ["\t", "tabs"],
  ["|", "bars"],
]);

function headerCandidates(lines: string[], delimiters: string[]): (Header & { delimiter: string })[] {
  return lines.slice(0, HEADER_WITHIN_LINES).flatMap((text, line) =>
    delimiters.map((delimiter) => {
      const options = { delimiter, trim: true, relax_quotes: true, skip_records_with_error: true };
      const [names = []] = parse(text, options);
      return { delimiter, line, names };
    }),
  );
}

function recordsWithInnerQuotes(text: string, options: Options): string[][] {
  // Relaxing forgives a bad closing quote too, so that one is looked for first.
  const on_skip = (error: CsvError | undefined): undefined => {
    if (error && error.code !== "INVALID_OPENING_QUOTE") throw error;
  };
  recordsOf(text, { ...options, skip_records_with_error: true, on_skip });
  return recordsOf(text, { ...options, relax_quotes: true });
}

function recordsOf(text: string, options: Options): string[][] {
  try {
    return parse(text, options) as string[][];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // A quote within a cell, as in 5" disk, can mean only one thing. One that opens a cell may swallow rows.
    if (error.code === "INVALID_OPENING_QUOTE") return recordsWithInnerQuotes(text, options);
    throw new Error(
      `${error.message}. A cell that begins with a quote must end with one, and double those in it`,
    );
  }
}

function numbered(records: string[][]): Line[] {
  let next = 1;
  return records.map((cells) => {
    const place = `line ${next}`;
    next += cells.join("").split("\n").length;
    return { place, cells };
  });
}

export function readDelimited(
  saved: string,
  given: { delimiter?: string; header: boolean },
  score: ColumnScore,
): Table {
  const lines = saved.split(/\r\n?|\n/);
  const delimiters = given.delimiter === undefined ? [...SEPARATORS.keys()] : [given.delimiter];
  const header = likeliestHeader(headerCandidates(lines, delimiters), given.header ? score : () => 0);
  if (!header) return { rows: [], layout: "empty" };
  const { delimiter } = header;
  const start = given.header ? header.line + 1 : 0;
  // Spaces may be a cell's own, as in code, so they are padding only if the header has them too.
  const trim = given.header && (lines[header.line] ?? "").includes(`${delimiter} `);
  const body = lines.map((text, line) => (line < start ? "" : text)).join("\n");
  const records = recordsOf(body, { delimiter, trim, relax_column_count: true, record_delimiter: "\n" });
  const rows = rowsOfGrid(numbered(records), given.header ? header.names : undefined);
  const [short, ...otherShort] = rows.filter(({ note }) => note);
  const isCutOff = rows.length > 1 && short === rows.at(-1) && otherShort.length === 0 && lines.at(-1) !== "";
  const separated = `separated by ${SEPARATORS.get(delimiter) ?? JSON.stringify(delimiter)}`;
  return {
    rows,
    delimiter,
    isGrid: true,
    layout: `${separated}, ${given.header ? `header on line ${start}` : "no header"}`,
    damage: isCutOff ? `it ends in the middle of ${short?.place}` : undefined,
  };
}
