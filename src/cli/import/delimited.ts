import { CsvError, type Options, parse } from "csv-parse/sync";
import { type ColumnScore, type Row, type Table, wordKey } from "./rows.ts";

const SEPARATORS = new Map([
  [",", "commas"],
  [";", "semicolons"],
  ["\t", "tabs"],
  ["|", "bars"],
]);
/** A title and notes may stand above the header. */
const HEADER_WITHIN_LINES = 30;
const TOTAL = /^(grand|sub)?(totals?|sum)$/;

interface Header {
  delimiter: string;
  /** From 0. */
  line: number;
  names: string[];
  score: number;
}

function filled(cells: string[]): string[] {
  return cells.filter((cell) => cell.trim() !== "");
}

/** The line, and the separator, that give the most known names; then the most names; then the first. */
function findHeader(lines: string[], delimiters: string[], score: ColumnScore): Header | undefined {
  const candidates = lines.slice(0, HEADER_WITHIN_LINES).flatMap((text, line) =>
    delimiters.map((delimiter): Header => {
      const options = { delimiter, trim: true, relax_quotes: true, skip_records_with_error: true };
      const [names = []] = parse(text, options);
      return { delimiter, line, names, score: filled(names).length > 1 ? score(names) : 0 };
    }),
  );
  const tabular = candidates.filter(({ names }) => filled(names).length > 1);
  const best = Math.max(0, ...tabular.map((header) => header.score));
  const likely = tabular.filter((header) => header.score === best);
  const firsts = likely.filter(({ line }) => line === likely[0]?.line);
  const [widest] = firsts.sort((one, other) => other.names.length - one.names.length);
  return widest ?? candidates.find(({ names }) => filled(names).length > 0);
}

function recordsOf(text: string, options: Options): string[][] {
  try {
    return parse(text, options) as string[][];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // A quote within a cell, as in 5" disk, can mean only one thing. One that opens a cell may swallow rows.
    if (error.code === "INVALID_OPENING_QUOTE") return recordsOf(text, { ...options, relax_quotes: true });
    throw new Error(
      `${error.message}. A cell that begins with a quote must end with one, and double those in it`,
    );
  }
}

function rowOf(names: string[], record: string[], line: number): Row {
  const cells = new Map<string, unknown>();
  for (const [column, name] of names.entries()) {
    const cell = record[column] ?? "";
    // Jira repeats a column for each label or component.
    if (name !== "") cells.set(name, cells.has(name) ? [cells.get(name), cell].flat() : cell);
  }
  const row: Row = { place: `line ${line}`, cells };
  if (filled(record.slice(names.length)).length > 0)
    row.problem = "it has more cells than the header; quote a cell that holds the separator";
  else if (names.every((name, column) => name === (record[column] ?? "").trim()))
    row.problem = "it repeats the header";
  else if (record.length < names.findLastIndex(Boolean) + 1)
    row.note = "cells: fewer than the header has, so the last columns were taken as blank";
  return row;
}

/** Only the last row can be a spreadsheet's totals, and not if "sum" is a word that other rows begin with. */
function endsInTotals(records: string[][]): boolean {
  const [last = "", ...others] = records
    .map((record) => wordKey(filled(record)[0] ?? ""))
    .filter(Boolean)
    .reverse();
  return TOTAL.test(last) && !others.includes(last);
}

export function readDelimited(
  saved: string,
  given: { delimiter?: string; header: boolean },
  score: ColumnScore,
): Table {
  const lines = saved.split(/\r\n?|\n/);
  const delimiters = given.delimiter === undefined ? [...SEPARATORS.keys()] : [given.delimiter];
  const header = findHeader(lines, delimiters, given.header ? score : () => 0);
  if (!header) return { rows: [], layout: "empty" };
  const { delimiter } = header;
  const start = given.header ? header.line + 1 : 0;
  // Spaces may be a cell's own, as in code, so they are padding only if the header has them too.
  const trim = given.header && (lines[header.line] ?? "").includes(`${delimiter} `);
  const body = lines.map((text, line) => (line < start ? "" : text)).join("\n");
  const records = recordsOf(body, { delimiter, trim, relax_column_count: true, record_delimiter: "\n" });
  const names = given.header
    ? header.names
    : (records.find((record) => filled(record).length > 1) ?? [""]).map((_, column) => String(column + 1));
  const rows: Row[] = [];
  let line = 1;
  for (const record of records) {
    if (filled(record).length > 0) rows.push(rowOf(names, record, line));
    line += record.join("").split("\n").length;
  }
  const last = rows.at(-1);
  if (last && endsInTotals(records)) last.problem = "it is a row of totals";
  const separated = `separated by ${SEPARATORS.get(delimiter) ?? JSON.stringify(delimiter)}`;
  return {
    rows,
    delimiter,
    layout: `${separated}, ${given.header ? `header on line ${start}` : "no header"}`,
  };
}
