import { isObject, type JsonObject } from "../../core/json.ts";
import { jsonIn } from "./cells.ts";
import { type ColumnScore, columnsOf, ownColumnsOf, type Row, type Table } from "./rows.ts";

/** How far down columns such as `fields.priority.name`, and lists of rows, are looked for. */
const DEEPEST = 4;

/** One way to take rows from a document. `path` names the lists that lead to them. */
interface Choice {
  path: string[];
  rows: Row[];
}

function addCells(cells: Row["cells"], record: JsonObject, within: string[]): Row["cells"] {
  for (const [key, value] of Object.entries(record)) {
    cells.set([...within, key].join("."), value);
    if (isObject(value) && within.length < DEEPEST) addCells(cells, value, [...within, key]);
  }
  return cells;
}

function rowOf(place: string, value: unknown, around: Row["cells"] = new Map()): Row {
  if (!isObject(value)) return { place, cells: new Map(), problem: "it is not a JSON object" };
  const own = addCells(new Map(), value, []);
  const inherited = new Set([...around.keys()].filter((name) => !own.has(name)));
  return { place, cells: new Map([...around, ...own]), inherited };
}

/** A nested row keeps its parents' columns, such as the passage that several questions share. */
function rowsWithin(parent: Row, column: string): Row[] {
  if (parent.problem) return [parent];
  const list = parent.cells.get(column);
  const around = new Map([...parent.cells].filter(([name]) => name !== column));
  const place = `${parent.place} ${column}`.trim();
  if (!Array.isArray(list)) return [{ ...parent, problem: `it has no list ${column}` }];
  return list.map((value, index) => rowOf(`${place}[${index}]`, value, around));
}

function withNestedChoices(choice: Choice): Choice[] {
  if (choice.path.length === DEEPEST) return [choice];
  const holdsRecords = (cell: unknown): boolean => Array.isArray(cell) && cell.some(isObject);
  const lists = ownColumnsOf(choice.rows).filter((column) =>
    choice.rows.some(({ cells }) => holdsRecords(cells.get(column))),
  );
  const nested = lists.map((column) => ({
    path: [...choice.path, column],
    rows: choice.rows.flatMap((row) => rowsWithin(row, column)),
  }));
  return [choice, ...nested.flatMap(withNestedChoices)];
}

/** pandas writes `{column: {index: value}}` unless told otherwise. */
function transposed(columns: [string, object][]): Row[] {
  const cellsOf = columns.map(([name, column]) => [name, new Map(Object.entries(column))] as const);
  return Object.keys(columns[0]?.[1] ?? {}).map((index) =>
    rowOf(`row ${index}`, Object.fromEntries(cellsOf.map(([name, cells]) => [name, cells.get(index)]))),
  );
}

function choicesIn(document: unknown): Choice[] {
  if (Array.isArray(document))
    return withNestedChoices({ path: [], rows: document.map((value, index) => rowOf(`[${index}]`, value)) });
  if (!isObject(document)) throw new Error("The JSON is neither a list nor an object");
  const entries = Object.entries(document) as [string, object][];
  if (entries.every(([, value]) => isObject(value))) {
    const keyed = entries.map(([key, value]) => rowOf(`key ${key}`, value, new Map([["key", key]])));
    const areIndexes = entries.every(([, value]) => Object.keys(value).every((key) => /^\d+$/.test(key)));
    return withNestedChoices({ path: [], rows: areIndexes ? transposed(entries) : keyed });
  }
  const [, ...nested] = withNestedChoices({ path: [], rows: [rowOf("", document)] });
  return [...nested, { path: [], rows: [rowOf("line 1", document)] }];
}

function linesIn(text: string): Row[] {
  return text.split(/\r\n?|\n/).flatMap((line, index): Row[] => {
    // Files that were joined keep their byte-order marks, which `trim` takes for space.
    const json = line.trim();
    const place = `line ${index + 1}`;
    if (json === "") return [];
    const value = jsonIn(json);
    return [
      value === undefined ? { place, cells: new Map(), problem: "it is not JSON" } : rowOf(place, value),
    ];
  });
}

function choose(choices: Choice[], wanted: string | undefined, score: ColumnScore): Choice {
  const nameOf = ({ path }: Choice): string => path.join(".") || ".";
  if (wanted !== undefined) {
    const named = choices.find((choice) => nameOf(choice) === wanted);
    if (named) return named;
    throw new Error(`It has no rows at ${wanted}; --rows may be ${choices.map(nameOf).join(", ")}`);
  }
  // A list of a question's choices has the question's columns too, but not as its own.
  const topBy = (columns: typeof columnsOf, among: Choice[]): Choice[] => {
    const scores = among.map(({ rows }) => score(columns(rows)));
    return among.filter((_, index) => scores[index] === Math.max(...scores));
  };
  const [best, ...equals] = topBy(ownColumnsOf, topBy(columnsOf, choices)) as [Choice, ...Choice[]];
  const rivals = equals.filter(({ path }) => path.length === best.path.length);
  if (rivals.length === 0) return best;
  throw new Error(
    `It has several lists; pick one with --rows ${[best, ...rivals].map(nameOf).join(" or --rows ")}`,
  );
}

export function readJsonRows(text: string, wanted: string | undefined, score: ColumnScore): Table {
  let choices: Choice[];
  let format = "JSON";
  try {
    choices = choicesIn(JSON.parse(text));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const rows = linesIn(text);
    // A broken document may have whole records on some lines, and must not pass for JSON Lines.
    const isDocument = /^\s*(\[|\{\s*$)/.test(text.trimStart().split(/[\r\n]/, 1)[0] ?? "");
    if (isDocument || rows.every(({ problem }) => problem))
      throw new Error(`It is not JSON: ${error.message}`);
    choices = withNestedChoices({ path: [], rows });
    format = "JSON Lines";
  }
  const { path, rows } = choose(choices, wanted, score);
  return { rows, layout: path.length > 0 ? `${format}, rows from ${path.join(".")}` : format };
}
