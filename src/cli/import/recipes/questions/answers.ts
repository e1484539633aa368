import { isObject, type JsonObject } from "../../../../core/json.ts";
import { MAX_ALIAS_CHARS, MAX_ALIASES } from "../../../../environments/calibration/schema.ts";
import { type Entry, labelFlag } from "../../entry.ts";
import { quoted, RowProblem } from "../../rows.ts";
import type { DecimalMark } from "../recipe.ts";
import { withPoint } from "./decimal-marks.ts";
import { finalAnswer } from "./solutions.ts";

const SPREADSHEET_ERROR = /^#(N\/A|(DIV\/0|VALUE|REF|NUM|NULL|SPILL|CALC|ERROR)!|NAME\?|#+)$/;
/** These may be a program's value or a true answer, so they are kept. */
const LOOKS_MISSING = /^(n\/a|nan|null)$/i;
/** In sets such as WebQuestions, about a third of the questions ask for a list. */
const SEVERAL_ANSWERS_SHARE = 0.4;
const WITH_THING_COUNTED = /^(-?[\d,./]*\d) \(([a-z ]+)\)$/i;
/** In a teacher's sheet, a unit is a part of the course. */
const COURSE_UNIT = /^((unit|chapter|week|module)\b.*|[\d.]+|none|nan|n\/a|-+)$/i;

const TWO_WAY_DATE = /^0?([1-9]|1[0-2])[/-](?!0?\1[/-])0?(?:[1-9]|1[0-2])[/-]\d{4}$/;
/** Days since 1900, from 1927 to 2064. */
const SERIAL_DATE = /^[1-5]\d{4}$/;
const ASKS_FOR_A_DATE = /(?:^|[.?] )when (?:did|was|were|is)\b[^,.]*\?$|\b(?:what|which) date\b/i;

/** Spans that readers marked in a passage, as in SQuAD: any one of them is right. */
function areSpans(cell: unknown): boolean {
  const first = Array.isArray(cell) ? cell[0] : cell;
  return isObject(first) && "answer_start" in first;
}

function aliasesOf(entry: Entry): string[] {
  const spans = areSpans(entry.value("answer")) ? entry.texts("answer") : [];
  return [...entry.list("answer_aliases"), ...spans].filter(Boolean);
}

/** The answer's cell. A list may hold other names of one answer, or its parts: only the user can say which. */
export function typedAnswer(entry: Entry): string {
  const [column] = entry.columns("answer");
  const isAlsoAliases = column !== undefined && column === entry.columns("answer_aliases")[0];
  const isPrinted = isAlsoAliases && /^\s*\[/.test(entry.paragraphs("answer"));
  const [answer, ...others] = new Set(
    (isPrinted ? entry.list("answer") : entry.texts("answer")).filter(Boolean),
  );
  if (answer === undefined) throw new RowProblem("it has no answer");
  if (!others.every((other) => aliasesOf(entry).includes(other)))
    throw new RowProblem(
      "it has several answers (if any one is right, add --map answer_aliases=COLUMN; if the column is wrong, --map answer=COLUMN)",
      SEVERAL_ANSWERS_SHARE,
    );
  if (SPREADSHEET_ERROR.test(answer)) throw new RowProblem("its answer is a spreadsheet's error");
  if (LOOKS_MISSING.test(answer))
    entry.notes.add(
      `answer: ${quoted(answer)} was kept; if it means none, say --label ${labelFlag("answer", answer, "")}`,
    );
  return answer;
}

/** `amongSolutions`: most of the file's answers are worked solutions, so a long one with no result is no answer. */
export function shortAnswer(entry: Entry, typed: string, amongSolutions: boolean): string {
  const final = entry.text("domain") === "coding" && !typed.includes("####") ? undefined : finalAnswer(typed);
  if (final) entry.notes.add(final.note);
  else if (amongSolutions && /\p{L}{2} \S+ \S/u.test(typed))
    throw new RowProblem("its solution marks no final answer (--map answer=COLUMN may give one)");
  return final?.answer ?? typed;
}

function unitOf(entry: Entry, answer: string): string | undefined {
  const unit = entry.text("unit");
  return unit && /\d/.test(answer) && !COURSE_UNIT.test(unit) ? unit : undefined;
}

/** A spreadsheet may have rewritten a date so that a right reply no longer matches it. */
function noteDoubtfulDate(entry: Entry, answer: string): void {
  if (TWO_WAY_DATE.test(answer))
    entry.notes.add("answer: a date whose day and month could be swapped; write it as YYYY-MM-DD");
  if (SERIAL_DATE.test(answer) && ASKS_FOR_A_DATE.test(entry.paragraphs("question").trim()))
    entry.notes.add("answer: seems a spreadsheet's number for a date; write it as YYYY-MM-DD");
}

export function openAnswer(entry: Entry, typed: string, mark: DecimalMark | undefined): JsonObject {
  const answer = withPoint(typed, mark);
  const cell = entry.value("answer");
  const others = new Set(aliasesOf(entry).map((alias) => withPoint(alias, mark)));
  if (typeof cell === "boolean") others.add(cell ? "yes" : "no");
  const count = WITH_THING_COUNTED.exec(answer)?.[1];
  if (count && entry.row.cells.has("formula")) others.add(count);
  if (answer !== typed) entry.notes.add("answer: read as a number with a decimal comma");
  else if (mark === undefined && withPoint(typed, "comma") !== typed)
    entry.notes.add("answer: kept as typed; if 1,5 means one and a half, add --decimal comma");
  noteDoubtfulDate(entry, answer);
  others.delete(answer);
  const aliases = [...others].filter(({ length }) => length <= MAX_ALIAS_CHARS).slice(0, MAX_ALIASES);
  if (aliases.length < others.size)
    entry.notes.add("answer_aliases: some were dropped, being too many or too long");
  return { answer, answer_aliases: aliases.length > 0 ? aliases : undefined, unit: unitOf(entry, answer) };
}
