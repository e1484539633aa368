import type { JsonObject } from "../../../core/json.ts";
import type { Entry } from "../entry.ts";
import type { Fields, Source } from "../mapping.ts";

export const ANSWER_FORMS = ["text", "letter", "index0", "index1"] as const;
export type AnswerForm = (typeof ANSWER_FORMS)[number];

export const DECIMAL_MARKS = ["point", "comma"] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

export interface FileToConvert {
  entries: Entry[];
  sources: Map<string, Source>;
  /** Of a CSV. */
  delimiter?: string;
  answerAs?: AnswerForm;
  decimal?: DecimalMark;
}

/** How rows become one environment's items. */
export interface Recipe {
  fields: Fields;
  /** A column that only the environment's own items have. A file with it needs no converting. */
  ownColumn?: string;
  /** Decides what must hold for the whole file, or throws. The function it gives may throw a `RowProblem`. */
  prepare(file: FileToConvert): (entry: Entry) => JsonObject;
}

/** The item's fields that are taken as they are, where the row has them. */
export function textFields(entry: Entry, names: string[]): JsonObject {
  return Object.fromEntries(names.map((name) => [name, entry.paragraphs(name).trim() || undefined]));
}
