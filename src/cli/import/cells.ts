import { isObject } from "../../core/json.ts";
import { quoted, RowProblem } from "./rows.ts";

/** Trackers and data sets wrap a word in an object, under one of these. */
const WRAPPED_UNDER = ["name", "text", "value", "login", "username", "displayName"];
const STRING_LITERAL = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/gs;
const ESCAPED: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

export function withEscapes(text: string): string {
  return text.replace(/\\([ntr\\'"])/g, (_, char: string) => ESCAPED[char] ?? char);
}

/** Every text in a cell, in order, blank ones too. */
export function textsIn(cell: unknown): string[] {
  if (cell == null) return [""];
  if (Array.isArray(cell)) return cell.flatMap(textsIn);
  if (isObject(cell)) {
    const wrapper = WRAPPED_UNDER.find((key) => Object.hasOwn(cell, key));
    if (wrapper) return textsIn(cell[wrapper]);
    const keys = Object.keys(cell).sort();
    if (keys.every((key) => /^[a-z\d]$/i.test(key))) return keys.flatMap((key) => textsIn(cell[key]));
    throw new RowProblem(
      `it holds an object, not text; map one of its parts (${keys.slice(0, 5).join(", ")})`,
    );
  }
  if (typeof cell === "number" && Math.abs(cell) > Number.MAX_SAFE_INTEGER)
    throw new RowProblem("a number is too long for JSON to keep exact; put it in quotes");
  return [String(cell).replace(/\r\n?/g, "\n")];
}

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A list that was saved into one cell: as JSON, or as Python and NumPy print it. */
export function printedList(text: string): string[] | undefined {
  if (!/^\[.*\]$/s.test(text)) return undefined;
  const json = jsonIn(text);
  if (Array.isArray(json)) return textsIn(json);
  if (!/^\[[\s,]*\]$/.test(text.replace(STRING_LITERAL, ""))) return undefined;
  return [...text.matchAll(STRING_LITERAL)].map(([, single, double]) => withEscapes(single ?? double ?? ""));
}

/** Reads the decimal comma too, unless it could as well part thousands. */
export function numberIn(text: string): number {
  const value = Number(/^[1-9]\d{0,2},\d{3}$/.test(text) ? Number.NaN : text.replace(",", "."));
  if (Number.isFinite(value)) return value;
  throw new RowProblem(`${quoted(text)} is not plainly a number; write it as in 1234.5`);
}
