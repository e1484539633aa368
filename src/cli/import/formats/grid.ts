import { type ColumnScore, type Row, wordKey } from "../rows.ts";

/** A title and notes may stand above the header. */
export const HEADER_WITHIN_LINES = 30;
const TOTAL = /^(grand|sub)?(totals?|sum)$/;

/** One line of a CSV or a sheet. Only a sheet has TRUE and FALSE. */
export interface Line {
  place: string;
  cells: (string | boolean)[];
}

export interface Header {
  /** From 0. */
  line: number;
  names: string[];
}

export function filled(cells: Line["cells"]): string[] {
  return cells.map(String).filter((cell) => cell.trim() !== "");
}

/** The candidate with the most known names; then the first; then the widest. */
export function likeliestHeader<Candidate extends Header>(
  candidates: Candidate[],
  score: ColumnScore,
): Candidate | undefined {
  const tabular = candidates.filter(({ names }) => filled(names).length > 1);
  const scores = tabular.map(({ names }) => score(names));
  const likely = tabular.filter((_, index) => scores[index] === Math.max(...scores));
  const firsts = likely.filter(({ line }) => line === likely[0]?.line);
  const [widest] = firsts.sort((one, other) => other.names.length - one.names.length);
  return widest ?? candidates.find(({ names }) => filled(names).length > 0);
}

function rowOf(names: string[], { place, cells: record }: Line): Row {
  const cells = new Map<string, unknown>();
  for (const [column, name] of names.entries()) {
    const cell = record[column] ?? "";
    // Jira repeats a column for each label or component.
    if (name !== "") cells.set(name, cells.has(name) ? [cells.get(name), cell].flat() : cell);
  }
  const row: Row = { place, cells };
  if (filled(record.slice(names.length)).length > 0)
    row.problem = "it has more cells than the header; quote a cell that holds the separator";
  else if (names.every((name, column) => name === String(record[column] ?? "").trim()))
    row.problem = "it repeats the header";
  else if (record.length < names.findLastIndex(Boolean) + 1)
    row.note = "cells: fewer than the header has, so the last columns were taken as blank";
  return row;
}

/** Only the last row can be a spreadsheet's totals, and not if "sum" is a word that other rows begin with. */
function endsInTotals(lines: Line[]): boolean {
  const firstWord = ({ cells }: Line): string => wordKey(filled(cells)[0] ?? "");
  const last = lines.findLastIndex((line) => firstWord(line) !== "");
  const word = last < 0 ? "" : firstWord(lines[last] as Line);
  return TOTAL.test(word) && lines.findIndex((line) => firstWord(line) === word) === last;
}

/** The rows below a header. Without one, the columns are numbered. */
export function rowsOfGrid(body: Line[], header: string[] | undefined): Row[] {
  const lines = body.filter(({ cells }) => filled(cells).length > 0);
  const first = lines.find(({ cells }) => filled(cells).length > 1)?.cells ?? [""];
  const names = header ?? first.map((_, column) => String(column + 1));
  const rows = lines.map((line) => rowOf(names, line));
  const last = rows.at(-1);
  if (last && endsInTotals(lines)) last.problem = "it is a row of totals";
  return rows;
}
