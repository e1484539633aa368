import { GymError, tooLarge, validate } from "../../core/errors.ts";
import { digest, exceedsBytes, type JsonObject } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { messageOf } from "../terminal.ts";
import { Entry, type Labels } from "./entry.ts";
import { type Choices, type Fields, mapFields, type Source, scoreFor } from "./mapping.ts";
import { type ReadOptions, readTable } from "./read.ts";
import type { AnswerForm, DecimalMark, Recipe } from "./recipes/recipe.ts";
import type { LeftOut, Report } from "./report.ts";
import { columnsOf, ownColumnsOf, RowProblem } from "./rows.ts";
import type { Target } from "./target.ts";

const BANK_ID = /^[^#].{0,254}$/su;
const CANARY_NOTE =
  "canary: this is benchmark data that must stay out of training; each line keeps the string";

export interface ImportOptions extends ReadOptions, Choices {
  label: Labels;
  answerAs?: AnswerForm;
  decimal?: DecimalMark;
}

interface Kept {
  item: JsonObject;
  id: string;
  canary: string;
}

/** Any line of a bank may have these beside its item. */
function fieldsOf({ fields }: Recipe): Fields {
  return { id: {}, ...fields, canary: {} };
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

/** Turns files into a bank's lines, and keeps account of every row. */
class Conversion {
  readonly #target: Target;
  readonly #options: ImportOptions;
  readonly #files: Report["files"] = [];
  readonly #kept: Kept[] = [];
  readonly #firstPlaces = new Map<string, string>();
  readonly #notes = new Map<string, number>();
  readonly #tasks = new Map<string, number>();

  constructor(target: Target, options: ImportOptions) {
    this.#target = target;
    this.#options = options;
  }

  async add(file: string): Promise<void> {
    const options = this.#options;
    const { own, recipe: usual = own } = this.#target;
    const areOwnItems = (names: string[]): boolean => names.some((name) => name === usual.ownColumn);
    const usualScore = scoreFor(usual.fields, options);
    const score = (names: string[]): number => usualScore(names) + Number(areOwnItems(names));
    const { rows, layout, delimiter } = await readTable(file, options, score);
    if (rows.length === 0) throw new Error("It has no rows");
    const columns = columnsOf(rows);
    const recipe = areOwnItems(columns) ? own : usual;
    checkFlags(recipe, options);
    const sources = mapFields(fieldsOf(recipe), options, columns, ownColumnsOf(rows));
    const entries = rows.map((row) => new Entry(row, sources, options.label));
    const sound = entries.filter(({ row }) => !row.problem);
    const itemOf = recipe.prepare({
      entries: sound,
      sources,
      delimiter,
      answerAs: options.answerAs,
      decimal: options.decimal,
    });
    const left_out = entries.flatMap((entry) => {
      const { place, problem } = entry.row;
      const refusal = problem === undefined ? this.#take(entry, itemOf, file) : { reason: problem };
      countIn(this.#notes, entry.notes);
      return refusal ? [{ place, ...refusal }] : [];
    });
    const mapped = [...sources].map(([field, source]) => ({ field, ...source }));
    const unused_columns = unusedColumns(columns, sources);
    this.#files.push({ file, layout, rows: rows.length, mapped, unused_columns, left_out });
  }

  /** Keeps the row's item, or says why not. */
  #take(
    entry: Entry,
    itemOf: (entry: Entry) => JsonObject,
    file: string,
  ): Omit<LeftOut, "place"> | undefined {
    try {
      const kept = { item: itemOf(entry), id: entry.text("id"), canary: entry.text("canary") };
      if (exceedsBytes(JSON.stringify(kept), LIMITS.bodyBytes)) throw tooLarge("it", LIMITS.bodyBytes);
      const refusals = this.#target.refusals(validate(this.#target.schema, kept.item));
      const playing = [...refusals.keys()].filter((task) => refusals.get(task) === undefined);
      if (playing.length === 0 && refusals.size > 0)
        return { reason: [...new Set(refusals.values())].join("; ") };
      const key = digest(kept.item);
      const first = this.#firstPlaces.get(key);
      if (first !== undefined)
        return { reason: "it repeats an earlier row", same_as: first.replace(` of ${file}`, "") };
      this.#firstPlaces.set(key, `${entry.row.place} of ${file}`);
      if (kept.canary) entry.notes.add(CANARY_NOTE);
      countIn(this.#tasks, playing);
      this.#kept.push(kept);
      return undefined;
    } catch (error) {
      if (error instanceof RowProblem || error instanceof GymError) return { reason: error.message };
      throw error;
    }
  }

  finish(): { lines: string[]; report: Report } {
    const ids = this.#kept.map(({ id }) => id).filter(Boolean);
    const idsServe = new Set(ids).size === ids.length && ids.every((id) => BANK_ID.test(id));
    if (!idsServe)
      this.#notes.set("id: not used, because ids repeat, begin with # or are too long", ids.length);
    const lines = this.#kept.map(({ item, id, canary }) =>
      JSON.stringify({ id: (idsServe && id) || undefined, ...item, canary: canary || undefined }),
    );
    const notes = [...this.#notes].map(([note, rows]) => ({ note, rows }));
    notes.sort((one, other) => one.note.localeCompare(other.note, "en"));
    return {
      lines,
      report: { count: lines.length, files: this.#files, notes, tasks: Object.fromEntries(this.#tasks) },
    };
  }
}

export async function convertFiles(
  target: Target,
  files: string[],
  options: ImportOptions,
): Promise<{ lines: string[]; report: Report }> {
  const conversion = new Conversion(target, options);
  for (const file of files) {
    await conversion.add(file).catch((error: unknown) => {
      throw new Error(`${file}: ${messageOf(error)}`, { cause: error });
    });
  }
  return conversion.finish();
}
