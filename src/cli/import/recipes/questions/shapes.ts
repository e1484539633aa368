import { isObject } from "../../../../core/json.ts";
import { printedValue } from "../../cells.ts";
import { addCells } from "../../formats/nested-rows.ts";
import { columnsNamed, type MappingFlags } from "../../mapping.ts";
import { columnsOf, type Row, sampleOf } from "../../rows.ts";
import { markedChoices } from "./choices.ts";
import { ANSWER_FIELDS } from "./fields.ts";

/** A printed record is unfolded only if it has one of these; any other may be a program's value. */
const RECORD_KEYS = [
  "stem",
  "text",
  "choices",
  "aliases",
  "contexts",
  "sentences",
  "spans",
  "content",
  "ground_truth",
];

type Cells = (name: string) => unknown[];

function hasOtherAnswer(cells: Cells): boolean {
  const names = ["answer", ...(ANSWER_FIELDS.answer?.names ?? [])];
  return names.some((name) => name !== "possible answers" && cells(name).length > 0);
}

/** Columns that mean something only together, or by what they hold. The first shape to name a field decides it. */
const SHAPES: { fields: Record<string, string[]>; holds?(cells: Cells): boolean }[] = [
  ...["label", "correct", "correct index", "correct answer", "answer index", "answer"].map((answer) => ({
    fields: { choices: ["answers"], answer: [answer] },
    holds: (cells: Cells) =>
      cells("answers").every((cell) => Array.isArray(cell) && cell.length > 1) &&
      cells(answer).every((cell) => /^[\dA-J]$/.test(String(cell))),
  })),
  ...["label", "answer number", "answer index", "solution"].map((answer) => ({
    fields: { answer: [answer] },
    holds: (cells: Cells) =>
      (answer !== "label" || cells("options").length > 0) &&
      cells("answer").length > 0 &&
      cells("answer").every((cell) => (cell ?? "") === ""),
  })),
  {
    fields: { answer: ["possible answers"], answer_aliases: ["possible answers"] },
    holds: (cells) => !hasOtherAnswer(cells),
  },
  ...["choices", "options"].map((answer) => ({
    fields: { answer: [answer] },
    holds: (cells: Cells) => !hasOtherAnswer(cells) && cells(answer).some(markedChoices),
  })),
  { fields: { question: ["question.stem"] } },
  { fields: { context: ["context.contexts"] } },
  { fields: { context: ["hint"] }, holds: (cells) => cells("lecture").length > 0 },
  {
    fields: { question: ["instruction", "input"] },
    holds: (cells) =>
      ["question", "problem", "prompt", "query", "target"].every((name) => cells(name).length === 0),
  },
];

function isRecord(value: unknown): boolean {
  const first = Array.isArray(value) ? value[0] : value;
  return isObject(first) && RECORD_KEYS.some((key) => key in first);
}

/** pandas saves a nested column to CSV or xlsx as Python prints it. This gives the rows their nested cells back. */
function unfoldPrinted(rows: Row[], column: string): void {
  const isAnswerList = /answers$/i.test(column);
  const read = ({ cells }: Row): unknown => {
    const cell = cells.get(column);
    return typeof cell === "string" ? printedValue(cell.trim()) : undefined;
  };
  const sample = sampleOf(rows, 50).filter(({ cells, problem }) => !problem && cells.get(column));
  const fits = (value: unknown): boolean => isRecord(value) || (isAnswerList && Array.isArray(value));
  if (sample.length === 0 || !sample.every((row) => fits(read(row)))) return;
  for (const row of rows) addCells(row.cells, { [column]: read(row) ?? row.cells.get(column) }, []);
}

export function shapeOfQuestions(rows: Row[], { map, set }: MappingFlags): Map<string, string[]> {
  // The user's own text may well quote a record as it is printed.
  if (!set.has("question")) for (const column of columnsOf(rows)) unfoldPrinted(rows, column);
  const columns = columnsOf(rows);
  const sound = sampleOf(rows).filter(({ problem }) => !problem);
  const find = (name: string): string | undefined => columnsNamed(name, columns)[0];
  const cells: Cells = (name) => {
    const column = find(name);
    return column === undefined ? [] : sound.map((row) => row.cells.get(column));
  };
  const shaped = new Map<string, string[]>();
  for (const { fields, holds } of SHAPES) {
    const named = Object.entries(fields);
    const isOpen = named.every(([field]) => !shaped.has(field) && !map.has(field));
    if (!isOpen || !named.every(([, names]) => names.every(find)) || holds?.(cells) === false) continue;
    for (const [field, names] of named) shaped.set(field, names.map(find) as string[]);
  }
  return shaped;
}
