import type { JsonObject } from "../../../core/json.ts";
import type { Entry } from "../entry.ts";
import type { Fields, MappingFlags, Source } from "../mapping.ts";
import type { Row } from "../rows.ts";

export const ANSWER_FORMS = ["text", "letter", "index0", "index1"] as const;
export type AnswerForm = (typeof ANSWER_FORMS)[number];

export const DECIMAL_MARKS = ["point", "comma"] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

export interface FileToConvert {
  /** Made afresh on each pass, so that a large file's are not all in memory. */
  entries: Iterable<Entry>;
  /** The rows that could not be read, with what cells they have. */
  broken: Entry[];
  sources: Map<string, Source>;
  /** Of a CSV. */
  delimiter?: string;
  answerAs?: AnswerForm;
  decimal?: DecimalMark;
  /** Shared by the files that have the same columns: a short last shard is read as the ones before it. */
  settled: { form?: AnswerForm };
}

/** An item as a model will see it, and what it is graded against. */
export interface Preview {
  shown: string;
  /** Lettered, below what is shown. */
  options?: string[];
  truth: string;
}

/** How rows become one environment's items. */
export interface Recipe {
  fields: Fields;
  /** A column that only the environment's own items have. A file with it needs no converting. */
  ownColumn?: string;
  /** The field for a long text, such as a passage. With it, a long column that is not used stops the import. */
  longText?: string;
  /** Looks at the cells before columns are mapped, and gives the fields whose columns a name does not settle. */
  shape?(rows: Row[], flags: MappingFlags): Map<string, string[]>;
  /** Why a file's items look wrong, each reason with the flag that mends it. */
  doubts?(items: JsonObject[], sources: Map<string, Source>, unusedColumns: string[]): string[];
  preview(item: JsonObject): Preview;
  /** Decides what must hold for the whole file, or throws. The function it gives may throw a `RowProblem`. */
  prepare(file: FileToConvert): (entry: Entry) => JsonObject;
}

/** The item's fields that are taken as they are, where the row has them. */
export function textFields(entry: Entry, names: string[]): JsonObject {
  return Object.fromEntries(names.map((name) => [name, entry.paragraphs(name).trim() || undefined]));
}

/** Such as "priority high, bug_type crash". */
export function describeFields(fields: object): string {
  return Object.entries(fields)
    .filter(([, value]) => value != null)
    .map(([name, value]) => `${name} ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join(", ");
}
