import { sum } from "../../core/numbers.ts";
import { type Mark, type Outline, outlineOf } from "./outline.ts";
import type { Item, Structure } from "./schema.ts";
import { countLines, type Language, languageOf } from "./source.ts";

const LOW_COMPLEXITY = 5;
const MEDIUM_COMPLEXITY = 15;
/** Parsing deeply nested, unclosed code takes more than linear time, so an item gets this much of it. */
const PARSED_CHARACTERS = 65_536;
/** A token of broken code, which the parser must recover from, costs about this much. */
const WORK_PER_TOKEN = 7;
const TOKEN = /\w+|\S/g;

export interface OutlinedFile extends Outline {
  filename: string;
  lines: number;
}

interface SourceFile {
  filename: string;
  source: string;
  grammar: Language | undefined;
  parsedPart: string;
}

/** File by file, and in each the outer definitions before the inner ones. */
function marksOf(files: readonly OutlinedFile[], kind: Mark["kind"]): (Mark & { file: string })[] {
  return files.flatMap(({ filename, marks }) =>
    marks
      .filter((mark) => mark.kind === kind)
      .sort((a, b) => a.depth - b.depth || a.start - b.start)
      .map((mark) => ({ ...mark, file: filename })),
  );
}

export function summarise(files: readonly OutlinedFile[]): Structure {
  const functions = marksOf(files, "function");
  const classes = marksOf(files, "class");
  const branches = sum(files.map((file) => file.branches));
  return {
    total_lines: sum(files.map((file) => file.lines)),
    num_functions: functions.length,
    function_names: functions.map(({ name }) => name),
    num_classes: classes.length,
    class_names: classes.map(({ name }) => name),
    imports: [...new Set(marksOf(files, "import").map(({ name }) => name))],
    function_ranges: functions.map(({ name, file, start, end }) => ({ name, file, start, end })),
    complexity_estimate:
      branches <= LOW_COMPLEXITY ? "low" : branches <= MEDIUM_COMPLEXITY ? "medium" : "high",
  };
}

/** Each file, with its grammar if it has one, and the part of it that is parsed. */
function filesOf({ code_files, language }: Item): SourceFile[] {
  const stated = language === "python" || language === "javascript" ? language : undefined;
  let budget = PARSED_CHARACTERS;
  return Object.entries(code_files).map(([filename, source]) => {
    const grammar = filename.includes(".") ? languageOf(filename) : stated;
    const parsedPart = grammar ? source.slice(0, budget) : "";
    budget -= parsedPart.length;
    return { filename, source, grammar, parsedPart };
  });
}

/** Files in other languages add only their lines. */
export function parseStructure(item: Item): Structure {
  return summarise(
    filesOf(item).map(({ filename, source, grammar, parsedPart }) => {
      const outline = grammar ? outlineOf(parsedPart, grammar) : { marks: [], branches: 0 };
      return { ...outline, filename, lines: countLines(source) };
    }),
  );
}

export function workToParse(item: Item): number {
  if (item.structure) return 0;
  return sum(filesOf(item).map(({ parsedPart }) => parsedPart.match(TOKEN)?.length ?? 0)) * WORK_PER_TOKEN;
}

// The members of a group share one item.
const parsed = new WeakMap<Item, Structure>();

export function structureOf(item: Item): Structure {
  const structure = item.structure ?? parsed.get(item) ?? parseStructure(item);
  parsed.set(item, structure);
  return structure;
}
