import { printedList, textsIn, withEscapes } from "./cells.ts";
import { columnFor, PLACEHOLDER, type Source } from "./mapping.ts";
import { quoted, type Row, RowProblem, shellWord, wordKey } from "./rows.ts";

/** How trackers and spreadsheets say that a label is not set. */
export const UNSET = new Set([
  "",
  "na",
  "nan",
  "null",
  "none",
  "unset",
  "undefined",
  "unassigned",
  "unresolved",
]);
const LIST_SEPARATORS = ["\n", "|", ";"];

/** The user's `--label`: for each field, the label that a word's key stands for. */
export type Labels = Map<string, Map<string, string>>;

/** One row, read by field. */
export class Entry {
  readonly row: Row;
  /** What was done to its values, for the report. */
  readonly notes = new Set<string>();
  readonly #sources: Map<string, Source>;
  readonly #labels: Labels;

  constructor(row: Row, sources: Map<string, Source>, labels: Labels) {
    this.row = row;
    this.#sources = sources;
    this.#labels = labels;
    if (row.note) this.notes.add(row.note);
  }

  /** The field's cell as the file has it, or its cells if it has several columns. */
  value(field: string): unknown {
    const { cells } = this.row;
    const { columns = [], template } = this.#sources.get(field) ?? {};
    if (template === undefined)
      return columns.length > 1 ? columns.map((column) => cells.get(column)) : cells.get(columns[0] ?? "");
    return withEscapes(template).replace(PLACEHOLDER, (whole, name: string | undefined) =>
      name === undefined ? whole.slice(1) : textsIn(cells.get(columnFor(name, columns))).join("\n"),
    );
  }

  columns(field: string): string[] {
    return this.#sources.get(field)?.columns ?? [];
  }

  relabelled(field: string, text: string): string {
    return this.#labels.get(field)?.get(labelKey(text)) ?? text;
  }

  /** Untrimmed, because code may begin with its indentation. */
  paragraphs(field: string, between = "\n\n"): string {
    return textsIn(this.value(field)).filter(Boolean).join(between);
  }

  /** Empty if the field has no value. */
  text(field: string): string {
    const [text = "", ...others] = new Set(this.texts(field).filter(Boolean));
    if (others.length > 0) throw new RowProblem(`${field} has several values`);
    return text;
  }

  texts(field: string): string[] {
    return textsIn(this.value(field)).map((text) => this.relabelled(field, text.trim()));
  }

  /** Blank members keep their places, which an answer may count by. */
  list(field: string, separators = LIST_SEPARATORS): string[] {
    const cell = this.value(field);
    if (typeof cell !== "string") return this.texts(field);
    const text = this.paragraphs(field).trim();
    const printed = printedList(text);
    const separator = printed ? undefined : separators.find((mark) => text.includes(mark));
    if (separator) this.notes.add(`${field}: split at ${JSON.stringify(separator)}`);
    const members = printed ?? (separator ? text.split(separator) : [text]);
    return members.map((member) => this.relabelled(field, member.trim()));
  }

  /** The label that the field's word stands for. `read` gives null for a word that is known to say nothing. */
  label<Label extends string>(
    field: string,
    read: (key: string) => Label | null | undefined,
  ): Label | undefined {
    const word = this.text(field);
    if (UNSET.has(wordKey(word))) return undefined;
    const label = read(wordKey(word));
    if (label === undefined)
      this.notes.add(`${field}: ${quoted(word)} is not known; say --label ${labelFlag(field, word)}`);
    else if (wordKey(label ?? "") !== wordKey(word))
      this.notes.add(`${field}: ${quoted(word)} read as ${label ?? "no label"}`);
    return label ?? undefined;
  }
}

/** For a first pass over a whole file. A row that cannot be read is skipped here, and reported when it is converted. */
export function* readEach<Value>(entries: Iterable<Entry>, read: (entry: Entry) => Value): Generator<Value> {
  for (const entry of entries) {
    try {
      yield read(entry);
    } catch (error) {
      if (!(error instanceof RowProblem)) throw error;
    }
  }
}

/** Signs count here, or -1 and 1 would be one word. */
export function labelKey(word: string): string {
  return word.trim().toLowerCase();
}

export function labelFlag(field: string, word: string, label = "LABEL"): string {
  return shellWord(`${field}:${word}=${label}`);
}

/** Looks a word's key up in `{label: [its other words]}`. The words under "" are known to say nothing. */
export function vocabulary<Label extends string>(
  words: Record<Label, string[]> & { ""?: string[] },
): (key: string) => Exclude<Label, ""> | null | undefined {
  const labels = new Map<string, Exclude<Label, ""> | null>();
  for (const [label, others] of Object.entries<string[]>(words)) {
    for (const word of [label, ...others]) labels.set(wordKey(word), (label as Exclude<Label, "">) || null);
  }
  return (key) => labels.get(key);
}
