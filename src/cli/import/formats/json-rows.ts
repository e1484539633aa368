import { isObject, jsonIn } from "../../../core/json.ts";
import type { ColumnScore, Row, Table } from "../rows.ts";
import { rowOf, tableOfRows } from "./nested-rows.ts";

const NOT_JSON = "it is not JSON";
const COMMENT_OR_FENCE = /^(#|\/\/|```)/;
const STRING_OR_NAN = /("[^"\\]*(?:\\.[^"\\]*)*")|\bNaN\b/g;

/** Python writes a missing number as NaN, which JSON lacks. */
function withoutNaN(text: string): string {
  return text.includes("NaN") ? text.replace(STRING_OR_NAN, (_, string?: string) => string ?? "null") : text;
}

/** pandas writes `{column: {index: value}}` unless told otherwise. */
function transposed(columns: [string, object][]): Row[] {
  const cellsOf = columns.map(([name, column]) => [name, new Map(Object.entries(column))] as const);
  return Object.keys(columns[0]?.[1] ?? {}).map((index) =>
    rowOf(`row ${index}`, Object.fromEntries(cellsOf.map(([name, cells]) => [name, cells.get(index)]))),
  );
}

function rowsIn(document: unknown): Row[] {
  if (Array.isArray(document)) return document.map((value, index) => rowOf(`[${index}]`, value));
  if (!isObject(document)) throw new Error("The JSON is neither a list nor an object");
  const entries = Object.entries(document) as [string, object][];
  if (!entries.every(([, value]) => isObject(value))) return [rowOf("", document)];
  const areIndexes = entries.every(([, value]) => Object.keys(value).every((key) => /^\d+$/.test(key)));
  if (areIndexes) return transposed(entries);
  return entries.map(([key, value]) => rowOf(`key ${key}`, value, new Map([["key", key]])));
}

function linesIn(text: string): Row[] {
  return text.split(/\r\n?|\n/).flatMap((line, index): Row[] => {
    // Files that were joined keep their byte-order marks, which `trim` takes for space.
    const json = line.trim();
    const place = `line ${index + 1}`;
    if (json === "" || COMMENT_OR_FENCE.test(json)) return [];
    const value = jsonIn(withoutNaN(json));
    return [value === undefined ? { place, cells: new Map(), problem: NOT_JSON } : rowOf(place, value)];
  });
}

export function readJsonRows(text: string, wanted: string | undefined, score: ColumnScore): Table {
  try {
    return tableOfRows("JSON", rowsIn(JSON.parse(withoutNaN(text))), wanted, score);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const rows = linesIn(text);
    // A broken document may have whole records on some lines, and must not pass for JSON Lines.
    const isDocument = /^\s*(\[|\{\s*$)/.test(text.trimStart().split(/[\r\n]/, 1)[0] ?? "");
    if (isDocument || rows.every(({ problem }) => problem))
      throw new Error(`It is not JSON: ${error.message}`);
    const broken = rows.find(({ problem }) => problem === NOT_JSON);
    return {
      ...tableOfRows("JSON Lines", rows, wanted, score),
      damage: broken && `${broken.place} is not JSON`,
    };
  }
}
