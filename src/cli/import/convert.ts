import { createHash } from "node:crypto";
import { GymError, tooLarge, validate } from "../../core/errors.ts";
import { canonicalJson, exceedsBytes, type JsonObject } from "../../core/json.ts";
import { describeBytes, LIMITS } from "../../core/limits.ts";
import { messageOf } from "../terminal.ts";
import { manyLeftOut, unusedLongText, unusedTruth } from "./doubts.ts";
import { Entry, type Labels } from "./entry.ts";
import { type ReadOptions, readTable } from "./formats/read.ts";
import { type Input, inputsOf } from "./inputs.ts";
import {
  type Fields,
  type MappingFlags,
  MissingColumn,
  mapFields,
  type Source,
  scoreFor,
} from "./mapping.ts";
import type { AnswerForm, DecimalMark, FileToConvert, Recipe } from "./recipes/recipe.ts";
import type { LeftOut, Report } from "./report.ts";
import { columnsOf, ownColumnsOf, type Row, RowProblem, sampleOf, type Table } from "./rows.ts";
import type { Target } from "./target.ts";

const BANK_ID = /^[^#].{0,254}$/su;
const CANARY_NOTE =
  "canary: this is benchmark data that must stay out of training; each line keeps the string";
const PREVIEWS = 3;
const REPEATS = "it repeats an earlier row";
/** More repeats than this within a file suggest that what tells its rows apart is not mapped. */
const REPEATED_SHARE = 0.4;

export interface ImportOptions extends ReadOptions, MappingFlags {
  label: Labels;
  answerAs?: AnswerForm;
  decimal?: DecimalMark;
  force?: boolean;
}

interface Kept {
  item: JsonObject;
  id: string;
  canary: string;
  recipe: Recipe;
}

/** A row that gave no item. */
interface Refusal {
  problem: RowProblem;
  same_as?: string;
}

/** Any line of a bank may have these beside its item. */
function fieldsOf({ fields }: Recipe): Fields {
  return { id: {}, ...fields, canary: { names: ["canary string"] } };
}

function checkFlags(recipe: Recipe, { map, set, label }: ImportOptions): void {
  const known = Object.keys(fieldsOf(recipe));
  const unknown = [...map.keys(), ...set.keys(), ...label.keys()].find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`There is no field "${unknown}"; use ${known.join(", ")}`);
}

function unusedColumns(columns: string[], sources: Map<string, Source>): string[] {
  const used = [...sources.values()].flatMap((source) => source.columns);
  const overlaps = (one: string, other: string): boolean => `${one}.`.startsWith(`${other}.`);
  const unused = columns.filter(
    (column) => !used.some((name) => overlaps(column, name) || overlaps(name, column)),
  );
  return unused.filter((column) => !unused.some((name) => name !== column && overlaps(column, name)));
}

function countIn(counts: Map<string, number>, keys: Iterable<string>): void {
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
}

function sourcesOf(recipe: Recipe, { rows, isGrid }: Table, options: ImportOptions): Map<string, Source> {
  const byShape = recipe.shape?.(rows, options) ?? new Map();
  try {
    return mapFields(fieldsOf(recipe), options, columnsOf(rows), ownColumnsOf(rows), byShape);
  } catch (error) {
    if (!(error instanceof MissingColumn && isGrid && options.header)) throw error;
    throw new Error(
      `${error.message}. If it has no header, add --no-header: its columns are then 1, 2, 3 and so on`,
    );
  }
}

/** The recipe's field for long text. None if the user mapped it or composed a field, and so has seen the columns. */
function longTextToCheck(
  { longText }: Recipe,
  sources: Map<string, Source>,
  { map, set }: MappingFlags,
): string | undefined {
  if (!longText || map.has(longText) || set.has(longText)) return undefined;
  const isComposed = [...sources.values()].some(({ template, columns }) => template && columns.length > 0);
  return isComposed ? undefined : longText;
}

/** Turns files into a bank's lines, and keeps account of every row. */
class Conversion {
  readonly #target: Target;
  readonly #options: ImportOptions;
  readonly #files: Report["files"] = [];
  readonly #kept: Kept[] = [];
  readonly #firstPlaces = new Map<string, { place: string; file: string }>();
  readonly #notes = new Map<string, number>();
  readonly #tasks = new Map<string, number>();
  readonly #settled = new Map<string, FileToConvert["settled"]>();
  #bytes = 0;

  constructor(target: Target, options: ImportOptions) {
    this.#target = target;
    this.#options = options;
  }

  async add({ name: file, read }: Input): Promise<void> {
    const { own, recipe: usual = own } = this.#target;
    const areOwnItems = (names: string[]): boolean => names.some((name) => name === usual.ownColumn);
    const usualScore = scoreFor(usual.fields, this.#options);
    const score = (names: string[]): number => usualScore(names) + Number(areOwnItems(names));
    const table = await readTable(file, await read(), this.#options, score);
    if (table.rows.length === 0) throw new Error("It has no rows");
    const recipe = areOwnItems(columnsOf(table.rows)) ? own : usual;
    checkFlags(recipe, this.#options);
    this.#convert(file, table, recipe);
  }

  #convert(file: string, table: Table, recipe: Recipe): void {
    const { rows, layout, delimiter, damage } = table;
    const { label, answerAs, decimal } = this.#options;
    const sources = sourcesOf(recipe, table, this.#options);
    const columns = columnsOf(rows);
    const settled = this.#settled.get(columns.join()) ?? {};
    this.#settled.set(columns.join(), settled);
    const entries = {
      *[Symbol.iterator](): Generator<Entry> {
        for (const row of rows) if (!row.problem) yield new Entry(row, sources, label);
      },
    };
    const broken = rows.filter((row) => row.problem).map((row) => new Entry(row, sources, label));
    const itemOf = recipe.prepare({ entries, broken, sources, delimiter, answerAs, decimal, settled });
    const made: { row: Row; item: JsonObject }[] = [];
    const problems: RowProblem[] = [];
    const left_out: LeftOut[] = [];
    for (const row of rows) {
      const entry = new Entry(row, sources, label);
      const taken = this.#take(entry, itemOf, recipe, file);
      countIn(this.#notes, entry.notes);
      if ("item" in taken) made.push({ row, item: taken.item });
      else {
        problems.push(taken.problem);
        left_out.push({ place: row.place, reason: taken.problem.message, same_as: taken.same_as });
      }
    }
    const unused_columns = unusedColumns(columns, sources);
    const items = made.map(({ item }) => item);
    const longText = longTextToCheck(recipe, sources, this.#options);
    const doubts = [
      ...(damage ? [`it seems cut off or corrupt: ${damage}`] : []),
      ...(recipe.doubts?.(items, sources, unused_columns) ?? []),
      ...unusedTruth(sources.get("answer"), unused_columns, rows),
      ...(longText ? unusedLongText(longText, unused_columns, made) : []),
      ...manyLeftOut(problems, rows.length, made.length),
    ];
    const mapped = [...sources].map(([field, source]) => ({ field, ...source }));
    this.#files.push({ file, layout, rows: rows.length, mapped, unused_columns, left_out, doubts });
  }

  /** Keeps the row's item, or says why not. */
  #take(entry: Entry, itemOf: (entry: Entry) => JsonObject, recipe: Recipe, file: string): Kept | Refusal {
    const { place, problem } = entry.row;
    if (problem !== undefined) return { problem: new RowProblem(problem) };
    try {
      const [item, id, canary] = [itemOf(entry), entry.text("id"), entry.text("canary")];
      const json = canonicalJson(item);
      if (exceedsBytes(json + id + canary, LIMITS.bodyBytes)) throw tooLarge("it", LIMITS.bodyBytes);
      const playing = this.#tasksThatPlay(item);
      const key = createHash("sha256").update(json).digest("base64");
      const first = this.#firstPlaces.get(key);
      if (first?.file === file)
        return { problem: new RowProblem(REPEATS, REPEATED_SHARE), same_as: first.place };
      if (first) return { problem: new RowProblem(REPEATS, 1), same_as: `${first.place} of ${first.file}` };
      this.#firstPlaces.set(key, { place, file });
      this.#grow(Buffer.byteLength(json + id + canary));
      if (canary) entry.notes.add(CANARY_NOTE);
      countIn(this.#tasks, playing);
      const kept = { item, id, canary, recipe };
      this.#kept.push(kept);
      return kept;
    } catch (error) {
      if (error instanceof RowProblem) return { problem: error };
      if (error instanceof GymError) return { problem: new RowProblem(error.message) };
      throw error;
    }
  }

  #tasksThatPlay(item: JsonObject): string[] {
    const refusals = this.#target.refusals(validate(this.#target.schema, item));
    const playing = [...refusals.keys()].filter((task) => refusals.get(task) === undefined);
    if (playing.length > 0 || refusals.size === 0) return playing;
    // --task is there to leave rows out.
    throw new RowProblem([...new Set(refusals.values())].join("; "), refusals.size === 1 ? 1 : undefined);
  }

  #grow(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes > LIMITS.bankBytes && !this.#options.force)
      throw new Error(
        `With it the items pass ${describeBytes(LIMITS.bankBytes)}, a bank's limit; import fewer rows`,
      );
  }

  finish(): { lines: string[]; report: Report } {
    const ids = this.#kept.map(({ id }) => id).filter(Boolean);
    const areIdsUsable = new Set(ids).size === ids.length && ids.every((id) => BANK_ID.test(id));
    if (!areIdsUsable)
      this.#notes.set("id: not used, because ids repeat, begin with # or are too long", ids.length);
    const lines = this.#kept.map(({ item, id, canary }) =>
      JSON.stringify({ id: (areIdsUsable && id) || undefined, ...item, canary: canary || undefined }),
    );
    const notes = [...this.#notes].map(([note, rows]) => ({ note, rows }));
    notes.sort((one, other) => one.note.localeCompare(other.note, "en"));
    const previews = sampleOf(this.#kept, PREVIEWS).map(({ item, recipe }) => recipe.preview(item));
    return {
      lines,
      report: {
        count: lines.length,
        files: this.#files,
        notes,
        tasks: Object.fromEntries(this.#tasks),
        previews,
      },
    };
  }
}

function rethrowWithName(name: string): (error: unknown) => never {
  return (error) => {
    throw new Error(`${name}: ${messageOf(error)}`, { cause: error });
  };
}

/** `files` may name folders and the Hugging Face Hub too. */
export async function convertFiles(
  target: Target,
  files: string[],
  options: ImportOptions,
): Promise<{ lines: string[]; report: Report }> {
  const conversion = new Conversion(target, options);
  for (const file of files) {
    for (const input of await inputsOf(file).catch(rethrowWithName(file)))
      await conversion.add(input).catch(rethrowWithName(input.name));
  }
  return conversion.finish();
}
