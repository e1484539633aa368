/** One record of a file. */
export interface Row {
  /** Where to find it: "line 7", or "samples[3]". */
  place: string;
  cells: Map<string, unknown>;
  /** The columns that it has from the records around it. */
  inherited?: Set<string>;
  /** Why it could not be read. */
  problem?: string;
  /** What was assumed in reading it. */
  note?: string;
}

export interface Table {
  rows: Row[];
  /** How the file was read, for the report. */
  layout: string;
  delimiter?: string;
}

/** How well these names would do as a file's columns. A file is read in the way that scores highest. */
export type ColumnScore = (columns: string[]) => number;

/** Leaves one row out, and lets the others go on. */
export class RowProblem extends Error {}

export function columnsOf(rows: Row[]): string[] {
  const columns = new Set<string>();
  for (const { cells } of rows) for (const name of cells.keys()) columns.add(name);
  return [...columns];
}

export function ownColumnsOf(rows: Row[]): string[] {
  return columnsOf(rows).filter((name) =>
    rows.some(({ cells, inherited }) => cells.has(name) && !inherited?.has(name)),
  );
}

/** One form for "Won't Fix", "WONTFIX" and "🚫 wont-fix". */
export function wordKey(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
