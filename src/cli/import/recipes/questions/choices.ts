import { isObject, type JsonObject } from "../../../../core/json.ts";
import { LETTERS } from "../../../../environments/calibration/choices.ts";
import { printedValue, textsIn } from "../../cells.ts";
import type { Entry } from "../../entry.ts";
import { RowProblem } from "../../rows.ts";

/** "A) ", "(a)", "[A]", "A." and "a ) ", or "1) " and "1. ". A number needs the space, or 1.5 would have a label. */
const LABEL = /^([([]?)([a-z](?= ?[)\].:])|\d{1,2}(?=\)|\.\s))( ?[)\].:])\s*(?=\S)/i;
const LABEL_KEYS = ["label", "labels", "key", "letter", "id"];
const TEXT_KEYS = ["text", "choices", "value", "content", "option", "answer"];
const MARK_KEYS = ["correct", "is_correct", "isCorrect"];
const HEADING = /^(answer )?(choices|options):\s*/i;
const LOOKS_PRINTED = /^\[?\{\s*['"]|^\[['"]|dtype=/;

/** A row's choices, without their labels: each episode shuffles them and letters them afresh. */
export interface Choices {
  /** Blank ones keep their places, which an answer may count by. */
  texts: string[];
  /** The row's own name for each. */
  labels?: string[];
  /** If each has a column. */
  columns?: string[];
}

export function splitLabel(choice: string): { label: string; text: string } | undefined {
  const [whole, , label] = LABEL.exec(choice) ?? [];
  return whole && label ? { label, text: choice.slice(whole.length) } : undefined;
}

function partOf(record: JsonObject, keys: string[]): unknown {
  return record[keys.find((key) => record[key] != null) ?? ""];
}

function trimmedTexts(cell: unknown): string[] {
  return textsIn(cell).map((text) => text.trim());
}

/** Choices that say themselves which are right: {choices, labels: [1, 0]}, {tin: 1, oak: 0}, or [{text, correct}]. */
export function markedChoices(cell: unknown): { texts: string[]; right: string[] } | undefined {
  let pairs: [unknown, unknown][] = [];
  if (Array.isArray(cell) && cell.every(isObject))
    pairs = cell.map((choice) => [partOf(choice, TEXT_KEYS), partOf(choice, MARK_KEYS)]);
  else if (isObject(cell) && Array.isArray(cell.choices) && Array.isArray(cell.labels))
    pairs = cell.choices.map((text, index) => [text, (cell.labels as unknown[])[index]]);
  else if (isObject(cell)) pairs = Object.entries(cell).filter(([, mark]) => mark !== null);
  const isMark = (mark: unknown): boolean => typeof mark === "boolean" || mark === 0 || mark === 1;
  if (pairs.length < 2 || !pairs.every(([, mark]) => isMark(mark))) return undefined;
  const textsOf = (some: typeof pairs): string[] => trimmedTexts(some.map(([text]) => text));
  return { texts: textsOf(pairs), right: textsOf(pairs.filter(([, mark]) => mark)) };
}

/** {label: [], text: []}, [{label, text}] or {A: text}. */
function labelledChoices(cell: unknown): Choices | undefined {
  if (Array.isArray(cell) && cell.length > 0 && cell.every(isObject)) {
    const labels = cell.map((choice) => partOf(choice, LABEL_KEYS));
    const texts = trimmedTexts(cell.map((choice) => partOf(choice, TEXT_KEYS) ?? choice));
    return { texts, labels: labels.includes(undefined) ? undefined : trimmedTexts(labels) };
  }
  if (!isObject(cell)) return undefined;
  const [labels, texts] = [partOf(cell, LABEL_KEYS), partOf(cell, TEXT_KEYS)];
  if (Array.isArray(texts))
    return { texts: trimmedTexts(texts), labels: Array.isArray(labels) ? trimmedTexts(labels) : undefined };
  return { texts: trimmedTexts(cell), labels: Object.keys(cell).sort() };
}

function labelAt(first: string, index: number): string {
  return /\d/.test(first) ? String(Number(first) + index) : String.fromCharCode(first.charCodeAt(0) + index);
}

/** "A) 3 B) 4" or "a ) 3 , b ) 4": the labels run in order, and all are written alike. */
function splitAtLabels(line: string): Choices | undefined {
  const [whole, open = "", first = "", close = ""] = LABEL.exec(line) ?? [];
  if (!whole || !/^[a01]$/i.test(first)) return undefined;
  const markOf = (index: number): RegExp => {
    const written = `${open}${labelAt(first, index)}${close}`.replace(/[()[\].]/g, "\\$&");
    return new RegExp(`(?<=[\\s,;|])${written}${/\d/.test(first) && close !== ")" ? "\\s" : ""}`);
  };
  const texts = [line.slice(whole.length)];
  while (texts.length < LETTERS.length) {
    const rest = texts.at(-1) ?? "";
    const next = markOf(texts.length).exec(rest);
    if (!next) break;
    texts.splice(-1, 1, rest.slice(0, next.index), rest.slice(next.index + next[0].length));
  }
  if (texts.length === 1) return undefined;
  if (texts.some((text, index) => markOf(index).test(text) || markOf(index + 2).test(text)))
    throw new RowProblem("its choices are in one line, whose labels repeat or skip; put each on a line");
  const pieces = texts.map((text) => text.trim());
  const between = [",", ";", "|"].find((mark) =>
    pieces.every((text, index) => text.endsWith(mark) === index < pieces.length - 1),
  );
  return {
    texts: pieces.map((text) => (between && text.endsWith(between) ? text.slice(0, -1).trim() : text)),
    labels: pieces.map((_, index) => labelAt(first, index)),
  };
}

/** Takes off labels that run from A or 1. Out of order they need brackets, since "B. subtilis" is a name. */
function withoutLabels(texts: string[]): Choices | undefined {
  const parts = texts.map(splitLabel);
  const labels = texts.map((text, index) => (text === "" ? "" : parts[index]?.label.toUpperCase()));
  const areBracketed = texts.every((text) => /^\(?\w+ ?\)/.test(text));
  const isAt = (label: string, index: number): boolean =>
    areBracketed ? labels.includes(label) : labels[index] === label;
  const runsFrom = (first: string): boolean =>
    texts.every((text, index) => text === "" || isAt(labelAt(first, index), index));
  if (!runsFrom("A") && !runsFrom("1")) return undefined;
  return { texts: parts.map((part) => part?.text ?? ""), labels: labels.map((label) => label ?? "") };
}

function choicesInText(entry: Entry, text: string): Choices {
  if (LOOKS_PRINTED.test(text))
    throw new RowProblem(
      "its choices are a program's dump; import the Parquet or JSON file that it was saved from",
    );
  const lines = text.split("\n").map((line) => line.trim());
  const labelled = (lines.length > 1 && withoutLabels(lines.filter(Boolean))) || splitAtLabels(text);
  if (labelled) {
    entry.notes.add("choices: split at their labels");
    return labelled;
  }
  const texts = entry.list("choices");
  const members = texts.length === 1 ? text.split(/,\s+/) : [];
  // A comma may be a choice's own, so it separates them only if one part is the answer.
  if (members.length < 2 || !members.includes(entry.texts("answer")[0] ?? "")) return { texts };
  entry.notes.add('choices: split at ","');
  return { texts: members };
}

function asGiven(entry: Entry): Choices {
  const cell = entry.value("choices");
  const value = typeof cell === "string" ? (printedValue(cell.trim()) ?? cell) : cell;
  if (typeof value === "string")
    return choicesInText(entry, entry.paragraphs("choices").trim().replace(HEADING, ""));
  const columns = entry.columns("choices");
  const choices = (columns.length < 2 && labelledChoices(value)) || { texts: trimmedTexts(value), columns };
  if (choices.labels && choices.labels.length !== choices.texts.length)
    throw new RowProblem("its choices and their labels differ in number");
  return { ...choices, texts: choices.texts.map((text) => entry.relabelled("choices", text)) };
}

export function choicesOf(entry: Entry): Choices {
  const choices = asGiven(entry);
  if (!choices.texts.some(Boolean)) return { texts: [] };
  const bare = withoutLabels(choices.texts);
  if (bare) entry.notes.add("choices: their letters were taken off");
  return { ...choices, ...bare, labels: choices.labels ?? bare?.labels };
}

/** A question that spells out its choices would keep their old letters when an episode shuffles them. */
export function withoutChoices(question: string, texts: string[]): string {
  const escaped = texts.map((text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  if (texts.length < 2 || !texts.every((text) => question.includes(text))) return question;
  const spelled = escaped.map((text, index) => `\\(?${LETTERS[index]} ?[).:]\\s*${text}`).join("[\\s,;]*");
  const heading = "(?:(?:answer )?(?:choices|options):\\s*)?";
  return question.replace(new RegExp(`(?<!\\w)${heading}${spelled}`, "i"), "").trim();
}
