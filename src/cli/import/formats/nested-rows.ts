import { isObject, type JsonObject } from "../../../core/json.ts";
import { type ColumnScore, columnsOf, ownColumnsOf, type Row, sampleOf, type Table } from "../rows.ts";

/** How far down columns such as `fields.priority.name`, and lists of rows, are looked for. */
const MAX_DEPTH = 4;

/** One way to take rows from a file. `path` names the lists that lead to them. */
interface RowSource {
  path: string[];
  /** Enough of the rows to judge by. Unfolding every list of a large file would take much memory. */
  sample: Row[];
}

export function addCells(cells: Row["cells"], record: JsonObject, within: string[]): Row["cells"] {
  for (const [key, value] of Object.entries(record)) {
    cells.set(within.length > 0 ? [...within, key].join(".") : key, value);
    if (isObject(value) && within.length < MAX_DEPTH) addCells(cells, value, [...within, key]);
  }
  return cells;
}

export function rowOf(place: string, value: unknown, around?: Row["cells"]): Row {
  if (!isObject(value)) return { place, cells: new Map(), problem: "it is not a JSON object" };
  const own = addCells(new Map(), value, []);
  if (!around) return { place, cells: own };
  const inherited = new Set([...around.keys()].filter((name) => !own.has(name)));
  return { place, cells: new Map([...around, ...own]), inherited };
}

/** A nested row keeps its parents' columns, such as the passage that several questions share. */
function rowsWithin(parents: Row[], column: string): Row[] {
  return parents.flatMap((parent) => {
    if (parent.problem) return [parent];
    const list = parent.cells.get(column);
    const around = new Map([...parent.cells].filter(([name]) => name !== column));
    const place = `${parent.place} ${column}`.trim();
    if (!Array.isArray(list)) return [{ ...parent, problem: `it has no list ${column}` }];
    return list.map((value, index) => rowOf(`${place}[${index}]`, value, around));
  });
}

function withNestedSources(source: RowSource): RowSource[] {
  const { path, sample } = source;
  if (path.length === MAX_DEPTH) return [source];
  const holdsRecords = (cell: unknown): boolean => Array.isArray(cell) && cell.some(isObject);
  const nested = ownColumnsOf(sample)
    .filter((column) => sample.some(({ cells }) => holdsRecords(cells.get(column))))
    .map((column) => ({ path: [...path, column], sample: sampleOf(rowsWithin(sample, column)) }));
  return [source, ...nested.flatMap(withNestedSources)];
}

function choose(sources: RowSource[], wanted: string | undefined, score: ColumnScore): RowSource {
  const nameOf = ({ path }: RowSource): string => path.join(".") || ".";
  if (wanted !== undefined) {
    const named = sources.find((source) => nameOf(source) === wanted);
    if (named) return named;
    throw new Error(`It has no rows at ${wanted}; --rows may be ${sources.map(nameOf).join(", ")}`);
  }
  // A list of a question's choices has the question's columns too, but not as its own.
  const topBy = (columns: typeof columnsOf, among: RowSource[]): RowSource[] => {
    const scores = among.map(({ sample }) => score(columns(sample)));
    return among.filter((_, index) => scores[index] === Math.max(...scores));
  };
  const [best, ...equals] = topBy(ownColumnsOf, topBy(columnsOf, sources)) as [RowSource, ...RowSource[]];
  const tied = equals.filter(({ path }) => path.length === best.path.length);
  if (tied.length === 0) return best;
  throw new Error(
    `It has several lists; pick one with --rows ${[best, ...tied].map(nameOf).join(" or --rows ")}`,
  );
}

/** The rows themselves, or those of a list within them. A whole document is its own row only as a last resort. */
export function tableOfRows(
  format: string,
  rows: Row[],
  wanted: string | undefined,
  score: ColumnScore,
): Table {
  const [own, ...nested] = withNestedSources({ path: [], sample: sampleOf(rows) }) as [RowSource];
  const isDocument = rows[0]?.place === "";
  const { path } = choose(isDocument ? [...nested, own] : [own, ...nested], wanted, score);
  if (path.length > 0)
    return { rows: path.reduce(rowsWithin, rows), layout: `${format}, rows from ${path.join(".")}` };
  return { rows: isDocument ? rows.map((row) => ({ ...row, place: "line 1" })) : rows, layout: format };
}
