import { TextWriter, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js";
import readSheets, { type Sheet } from "read-excel-file/node";
import { sum } from "../../../core/numbers.ts";
import { type ColumnScore, quoted, type Table } from "../rows.ts";
import { filled, HEADER_WITHIN_LINES, type Header, type Line, likeliestHeader, rowsOfGrid } from "./grid.ts";
import { dateText } from "./typed-values.ts";
import { checkUnpackedSize, unpacked } from "./unpacked.ts";

/** A spreadsheet shows no more, and so hides that 0.1 + 0.2 is 0.30000000000000004. */
const SHOWN_DIGITS = 15;
const BUILT_IN_PERCENT_FORMATS = ["9", "10"];

interface Grid {
  name: string;
  lines: Line[];
  header: Header | undefined;
  /** The places of the lines that hold a date. */
  dated: Set<string>;
}

/** The workbook's XML by path. The sheet reader checks neither sizes nor checksums. */
async function checkedParts(bytes: Buffer): Promise<Map<string, string>> {
  const options = { checkCrc32: true, useWebWorkers: false };
  const entries = await new ZipReader(new Uint8ArrayReader(new Uint8Array(bytes)), options).getEntries();
  checkUnpackedSize(sum(entries.map(({ uncompressedSize }) => uncompressedSize)));
  const parts = new Map<string, string>();
  for (const entry of entries) {
    if (!entry.directory) parts.set(entry.filename, await entry.getData(new TextWriter()));
  }
  return parts;
}

function attribute(tag: string, name: string): string {
  return new RegExp(`\\s${name}="([^"]*)"`).exec(tag)?.[1] ?? "";
}

/** A typed 25% is stored as 0.25, and the sheet reader drops the format. Gives keys such as "B2=0.25". */
function percentCells(parts: Map<string, string>): Set<string> {
  const styles = parts.get("xl/styles.xml") ?? "";
  const custom = (styles.match(/<numFmt\s[^>]*>/g) ?? [])
    .filter((tag) => /[0#] ?%/.test(attribute(tag, "formatCode")))
    .map((tag) => attribute(tag, "numFmtId"));
  const cellStyles = /<cellXfs.*?<\/cellXfs>/s.exec(styles)?.[0].match(/<xf\s[^>]*>/g) ?? [];
  const formats = [...BUILT_IN_PERCENT_FORMATS, ...custom];
  const isPercent = cellStyles.map((tag) => formats.includes(attribute(tag, "numFmtId")));
  const cells = new Set<string>();
  for (const [path, xml] of parts) {
    if (!path.startsWith("xl/worksheets/") || !isPercent.includes(true)) continue;
    for (const [, tag = "", value] of xml.matchAll(/(<c\s[^>/]*>)(?:<f[^<]*(?:<\/f>)?)?<v>([^<]*)/g)) {
      if (isPercent[Number(attribute(tag, "s"))]) cells.add(`${attribute(tag, "r")}=${Number(value)}`);
    }
  }
  return cells;
}

function columnLetters(column: number): string {
  return column < 0
    ? ""
    : columnLetters(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26));
}

function shownNumber(value: number, isPercent: boolean): string {
  if (isPercent) return `${shownNumber(value * 100, false)}%`;
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(SHOWN_DIGITS)));
}

function gridOf({ sheet: name, data }: Sheet, percents: Set<string>, score: ColumnScore): Grid {
  const dated = new Set<string>();
  const lines = data.map((values, line): Line => {
    const place = `row ${line + 1}`;
    const cells = values.map((value: unknown, column) => {
      if (typeof value === "number")
        return shownNumber(value, percents.has(`${columnLetters(column)}${line + 1}=${value}`));
      if (!(value instanceof Date)) return (value ?? "") as string | boolean;
      dated.add(place);
      return dateText(value);
    });
    return { place, cells };
  });
  const candidates = lines
    .slice(0, HEADER_WITHIN_LINES)
    .map(({ cells }, line) => ({ line, names: cells.map((cell) => String(cell).trim()) }));
  return { name, lines, header: likeliestHeader(candidates, score), dated };
}

function chooseGrid(grids: Grid[], wanted: string | undefined, score: ColumnScore): Grid | undefined {
  const names = (among: Grid[]): string => among.map(({ name }) => quoted(name)).join(", ");
  if (wanted !== undefined) {
    const named = grids.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
    if (named) return named;
    throw new Error(`It has no sheet ${quoted(wanted)}; --sheet may be ${names(grids)}`);
  }
  const used = grids.filter(({ lines }) => lines.some(({ cells }) => filled(cells).length > 0));
  const scores = used.map(({ header }) => score(header?.names ?? []));
  const best = used.filter((_, index) => scores[index] === Math.max(...scores));
  if (best.length > 1) throw new Error(`It has several sheets; pick one with --sheet: ${names(best)}`);
  return best[0];
}

export async function readWorkbook(
  bytes: Buffer,
  given: { sheet?: string; header: boolean },
  score: ColumnScore,
): Promise<Table> {
  const grids = await unpacked("an xlsx workbook", async () => {
    const percents = percentCells(await checkedParts(bytes));
    return (await readSheets(bytes, { trim: false })).map((sheet) => gridOf(sheet, percents, score));
  });
  const grid = chooseGrid(grids, given.sheet, score);
  if (!grid?.header) return { rows: [], layout: "empty" };
  const start = given.header ? grid.header.line + 1 : 0;
  const rows = rowsOfGrid(grid.lines.slice(start), given.header ? grid.header.names : undefined);
  for (const row of rows) {
    if (grid.dated.has(row.place))
      row.note =
        "cells: a date was read as YYYY-MM-DD; a spreadsheet makes one of 3/4 too, unless it is text";
  }
  const header = given.header ? `header on row ${start}` : "no header";
  return { rows, isGrid: true, layout: `sheet ${quoted(grid.name)}, ${header}` };
}
