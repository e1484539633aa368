import { type ColumnScore, quoted, wordKey } from "./rows.ts";

/** `{column}` in the text of `--set`. Doubled braces are plain ones. */
export const PLACEHOLDER = /\{\{|\}\}|\{([^{}]+)\}/g;

/** Something that an item is made from, and how files usually name it. */
export interface Field {
  required?: boolean;
  /** Column names beside the field's own, the likeliest first. */
  names?: string[];
  /** Names that mean this field only in a file that has the other column too. */
  pairedNames?: [name: string, other: string][];
  /** The keys of numbered or lettered columns that together make a list. */
  series?: RegExp;
}

export type Fields = Record<string, Field>;

export interface Source {
  columns: string[];
  /** From `--set`. */
  template?: string;
  /** The user chose it. */
  given: boolean;
}

/** A column that the import needs is not there. */
export class MissingColumn extends Error {}

/** The user's `--map` and `--set`, by field. */
export interface MappingFlags {
  map: Map<string, string>;
  set: Map<string, string>;
}

function listed(columns: string[]): string {
  return columns.slice(0, 40).map(quoted).join(", ") + (columns.length > 40 ? ", …" : "");
}

export function columnsNamed(name: string, columns: string[]): string[] {
  if (columns.includes(name)) return [name];
  // Jira's API keeps an issue's fields one level down, and its CSV wraps the names of custom ones.
  const keyOf = (column: string): string => wordKey(column.replace(/^fields\.|^custom field (?=\()/i, ""));
  return columns.filter((column) => keyOf(column) === wordKey(name) && wordKey(name) !== "");
}

function recognised(name: string, field: Field, columns: string[]): string[][] {
  const paired = (field.pairedNames ?? []).filter(([, other]) => columnsNamed(other, columns).length > 0);
  for (const known of [name, ...(field.names ?? []), ...paired.map(([own]) => own)]) {
    const found = columnsNamed(known, columns);
    if (found.length > 0) return found.map((column) => [column]);
  }
  const series = columns
    .filter((column) => field.series?.test(wordKey(column)))
    .sort((one, other) => wordKey(one).localeCompare(wordKey(other), "en", { numeric: true }));
  return series.length > 1 ? [series] : [];
}

/** The columns that a flag names. A name may hold a comma, so the whole is tried first. */
function namedByFlag(text: string, columns: string[]): string[] {
  return columnsNamed(text, columns).length > 0 ? [text] : text.split(",").filter(Boolean);
}

function placeholdersIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].flatMap(([, name]) => name ?? []);
}

export function columnFor(name: string, columns: string[]): string {
  const [only, ...others] = columnsNamed(name.trim(), columns);
  if (only !== undefined && others.length === 0) return only;
  throw new MissingColumn(`It has no one column ${quoted(name)}. Its columns are ${listed(columns)}`);
}

/** Counts only what an item cannot do without, so that a stray list of `labels` is not taken for the rows. */
export function scoreFor(fields: Fields, { map, set }: MappingFlags): ColumnScore {
  const all = Object.entries(fields);
  const required = all.filter(([, field]) => field.required);
  const wanted = (required.length > 0 ? required : all).filter(([name]) => !map.has(name) && !set.has(name));
  return (columns) => {
    const flagged = [...map.values()].flatMap((text) => namedByFlag(text, columns));
    const named = [...flagged, ...[...set.values()].flatMap(placeholdersIn)];
    return (
      wanted.filter(([name, field]) => recognised(name, field, columns).length > 0).length +
      named.filter((name) => columnsNamed(name, columns).length > 0).length
    );
  };
}

function givenSources({ map, set }: MappingFlags, columns: string[]): Map<string, Source> {
  const sources = new Map<string, Source>();
  const resolved = (names: string[]): string[] => names.map((name) => columnFor(name, columns));
  for (const [name, text] of map) {
    if (text !== "") sources.set(name, { columns: resolved(namedByFlag(text, columns)), given: true });
  }
  for (const [name, template] of set)
    sources.set(name, { columns: resolved(placeholdersIn(template)), template, given: true });
  return sources;
}

/** Where each field comes from. A column that the user has put to one use is not guessed into another. */
export function mapFields(
  fields: Fields,
  flags: MappingFlags,
  columns: string[],
  own: string[],
  byShape: Map<string, string[]>,
): Map<string, Source> {
  const given = givenSources(flags, columns);
  const sources = new Map<string, Source>();
  const missing: string[] = [];
  for (const [name, field] of Object.entries(fields)) {
    const taken = field.required ? [] : [...given.values()].flatMap((source) => source.columns);
    const isDecided = flags.map.has(name) || flags.set.has(name);
    const shaped = byShape.get(name);
    // The row's own columns come first: its summary is its title, even if the document around it has a title.
    const byName = [own, columns].map((among) => recognised(name, field, among));
    const matches = isDecided ? [] : shaped ? [[shaped]] : byName;
    const found = matches.find(({ length }) => length > 0) ?? [];
    if (found.length > 1)
      throw new Error(`${listed(found.flat())} could each be ${name}; add --map ${name}=COLUMN`);
    const free = found.find((candidate) => !candidate.some((column) => taken.includes(column)));
    const source = given.get(name) ?? (free && { columns: free, given: false });
    if (source) sources.set(name, source);
    else if (field.required) missing.push(name);
  }
  if (missing.length > 0)
    throw new MissingColumn(`${describeMissing(missing)}. Its columns are ${listed(columns)}`);
  return sources;
}

function describeMissing(names: string[]): string {
  const flags = names.map((name) => `--map ${name}=COLUMN`).join(" ");
  return `No column was recognised as ${names.join(" or ")}; add ${flags} (or --set, to join columns)`;
}
