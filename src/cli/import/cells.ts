import { isObject, jsonIn } from "../../core/json.ts";
import { pythonLiteral } from "./python-literal.ts";
import { quoted, RowProblem } from "./rows.ts";

/** Trackers and data sets wrap a word in an object, under one of these. */
const WRAPPED_UNDER = ["name", "text", "value", "login", "username", "displayName", "Value", "stem"];
const ESCAPED: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

export function withEscapes(text: string): string {
  return text.replace(/\\([ntr\\'"])/g, (_, char: string) => ESCAPED[char] ?? char);
}

/** Jira Cloud's API gives a description as a tree of nodes: the Atlassian Document Format. */
function richText(node: unknown): string {
  if (!isObject(node)) return "";
  if (node.type === "hardBreak") return "\n";
  if (!Array.isArray(node.content)) {
    const { text, url } = isObject(node.attrs) ? node.attrs : node;
    return String(node.text ?? text ?? url ?? "");
  }
  const inner = node.content.map(richText).join("");
  return inner.endsWith("\n") ? inner : `${inner}\n`;
}

/** Every text in a cell, in order, blank ones too. */
export function textsIn(cell: unknown): string[] {
  if (cell == null) return [""];
  if (Array.isArray(cell)) return cell.flatMap(textsIn);
  if (isObject(cell)) {
    if (cell.type === "doc" && Array.isArray(cell.content)) return [richText(cell).trim()];
    const wrappers = WRAPPED_UNDER.filter((key) => Object.hasOwn(cell, key));
    // A GitHub user may have a login and a blank name.
    const wrapper = wrappers.find((key) => (cell[key] ?? "") !== "") ?? wrappers[0];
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

/** A list or record that was saved into one cell: as JSON, or as Python and NumPy print it. */
export function printedValue(text: string): unknown {
  const value = /^([[{(]|array\().*[\]})]$/s.test(text) ? (jsonIn(text) ?? pythonLiteral(text)) : undefined;
  // (3, 4) is more often a point than a list.
  return text.startsWith("(") && !/^\(['"]/.test(text) ? undefined : value;
}

export function printedList(text: string): string[] | undefined {
  const value = printedValue(text);
  return Array.isArray(value) ? textsIn(value) : undefined;
}

/** Reads the decimal comma too, unless it could also be a thousands separator. */
export function plainNumber(text: string): number | undefined {
  const digits = text.normalize("NFKC");
  const isPlain =
    /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i.test(digits) && !/^[1-9]\d{0,2},\d{3}$/.test(digits);
  return isPlain ? Number(digits.replace(",", ".")) : undefined;
}

export function numberIn(text: string): number {
  const value = plainNumber(text);
  if (value !== undefined) return value;
  throw new RowProblem(`${quoted(text)} is not plainly a number; write it as in 1234.5`);
}
