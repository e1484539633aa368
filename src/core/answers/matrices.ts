type Cells = string[][];

const MATRIX = /^([^&]*?)[([]?\s?\\begin\{([pb]?matrix|smallmatrix|array)\}(.*?)\\end\{\2\}\s?[)\]]?(.*)$/;
/** A product's entries are written out, which is affordable only for small matrices. */
const MAX_PRODUCT_CELLS = 16;

/** The matrix that the text starts with, times the factor before it, and the text after it. */
function leadingMatrix(text: string): [cells: Cells, rest: string] | undefined {
  const [, written = "", kind, body, rest = ""] = MATRIX.exec(text) ?? [];
  if (body === undefined) return undefined;
  const factor = written.trim().replace(/\*$/, "").replace(/^-$/, "-1");
  // The 1 of "1 + 2A" is no part of the factor.
  if (/[\w}]\s?[+-]/.test(factor.replace(/\([^()]*\)|\{[^{}]*\}/g, "0"))) return undefined;
  const lines = (kind === "array" ? body.replace(/^\s?\{[lcr|\s]*\}/, "") : body).split("\\\\");
  const cell = (entry: string): string => (factor ? `(${factor})*(${entry.trim()})` : entry.trim());
  return [lines.filter((line) => line.trim()).map((line) => line.split("&").map(cell)), rest.trim()];
}

function product(left: Cells, right: Cells): Cells | undefined {
  const fits = left.every((row) => row.length === right.length);
  if (!fits || Math.max(left.flat().length, right.flat().length) > MAX_PRODUCT_CELLS) return undefined;
  const entry = (row: string[], column: number): string =>
    row.map((cell, index) => `(${cell})*(${right[index]?.[column]})`).join("+");
  return left.map((row) => (right[0] ?? []).map((_, column) => entry(row, column)));
}

/** The entries, as text, of a LaTeX matrix or of the sum, difference or product of two. */
export function matrixCells(text: string): Cells | undefined {
  const [left, rest] = (text.includes("\\begin") && leadingMatrix(text)) || [];
  if (!left || !rest) return left;
  const [right, extra] = leadingMatrix(rest.replace(/^[-+*]/, "")) ?? [];
  if (!right || extra) return undefined;
  if (!/^[-+]/.test(rest)) return product(left, right);
  if (`${left.map((row) => row.length)}` !== `${right.map((row) => row.length)}`) return undefined;
  return left.map((row, y) => row.map((cell, x) => `(${cell})${rest[0]}(${right[y]?.[x]})`));
}
