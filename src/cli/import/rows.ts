import { groupBy } from "../../core/group-by.ts";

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
  /** It is a CSV or a sheet, whose first row may be no header. */
  isGrid?: boolean;
  /** Why it seems cut off or corrupt, though it could be read. */
  damage?: string;
}

/** How well these names would do as a file's columns. A file is read in the way that scores highest. */
export type ColumnScore = (columns: string[]) => number;

/** Leaves one row out, and lets the others go on. */
export class RowProblem extends Error {
  /** The share of a sound file's rows that may have this problem. More stop the import. */
  readonly usualShare: number;

  constructor(message: string, usualShare = 0.2) {
    super(message);
    this.usualShare = usualShare;
  }
}

/** Evenly spaced members, with the first and the last. */
export function sampleOf<Member>(all: Member[], size = 1000): Member[] {
  if (all.length <= size) return all;
  return Array.from(
    { length: size },
    (_, index) => all[Math.round((index * (all.length - 1)) / (size - 1))] as Member,
  );
}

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

/** A flag's value holds a stranger's text, and may be pasted into a shell. */
export function shellWord(text: string): string {
  return /^[\w.:=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function grouped<Member>(
  members: Member[],
  keyOf: (member: Member) => string,
): [Member, ...Member[]][] {
  return [...groupBy(members, keyOf).values()];
}
