import { closingBracket, splitOutside } from "./brackets.ts";
import { matrixCells } from "./matrices.ts";
import { isReadable, parseScalar, type Scalar } from "./scalars.ts";
import { Unsettled } from "./verdict.ts";

export interface Relation {
  type: "relation";
  sides: Structure[];
  signs: string[];
}

export interface Collection {
  /** A `list` has no brackets, and a `difference` is its first item without the others. */
  type: "list" | "set" | "union" | "difference" | "ratio";
  items: Structure[];
  /** The words and commas between a list's items. */
  separators?: string[];
}

/** A point, a vector or an interval. */
export interface Tuple {
  type: "tuple";
  items: Structure[];
  brackets: string;
}

export interface Matrix {
  type: "matrix";
  rows: Structure[][];
}

export type Structure = Scalar | Relation | Collection | Tuple | Matrix;

const MAX_DEPTH = 12;
const MAX_SIGN_CHOICES = 3;
const LIST_SEPARATOR = /[,;]\s?(?:(?:and|or)\s)?|(?<![a-z])(?:and|or)(?![a-z])/gi;
const RELATION_SIGN = /[=≈<>≤≥≠∈]/g;
const SET_BUILDER = /^\s?\p{L}\s?(?:∈\s?ℝ\s?)?[|:](.*[<>≤≥≠].*)$/u;
const ALL_REALS = /^(?:ℝ|all real(?:s| numbers))$/i;
const NOTHING = /^(?:∅|\{\s?\}|(?:the )?empty set|no (?:real )?solutions?)$/i;
const GROUPED_DIGITS =
  /(?<![\d.,]|\d\s)[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3}|(?: \d{3})+)(?!\d|,\d|\/)/g;

/** "12,500" is one number, but "(12,500)" is a pair and "1,200,3" a list. */
function withoutDigitGroups(text: string): string {
  return text.replace(GROUPED_DIGITS, (digits, index: number) => {
    const before = text.slice(0, index).replace(/\\frac\{(?:[^{}]*\}\{)?$/, "");
    const isInside = (before.match(/[([{⟨]/g)?.length ?? 0) > (before.match(/[)\]}⟩]/g)?.length ?? 0);
    return isInside && digits.includes(",") ? digits : digits.replace(/[, ]/g, "");
  });
}

/** Each ± is a choice of its own, unless a ∓ ties them together. */
function signChoices(text: string): string[] {
  const count = text.match(/[±∓]/g)?.length ?? 0;
  if (count === 0 || /^\{.*\}$/.test(text)) return [text];
  if (count > MAX_SIGN_CHOICES) throw new Unsettled();
  if (!text.includes("∓")) return ["+", "-"].flatMap((sign) => signChoices(text.replace("±", sign)));
  return [text.replaceAll("±", "+").replaceAll("∓", "-"), text.replaceAll("±", "-").replaceAll("∓", "+")];
}

function parseBracketed(text: string, depth: number): Structure | undefined {
  if (!/^[([{⟨]/.test(text) || closingBracket(text, 0) !== text.length - 1) return undefined;
  const [brackets, inner] = [`${text[0]}${text.at(-1)}`, text.slice(1, -1).trim()];
  if (brackets === "{}") {
    const condition = SET_BUILDER.exec(inner)?.[1];
    if (condition) return parseList(condition, depth);
    const content = parseList(inner, depth);
    return { type: "set", items: content.type === "list" ? content.items : [content] };
  }
  const { parts } = splitOutside(inner, /[,;]/g);
  if (parts.length > 1)
    return { type: "tuple", brackets, items: parts.map((part) => parseItem(part, depth)) };
  return /^[([{⟨]|\\begin|[=<>≤≥]/.test(inner) && brackets === "()" ? parseItem(inner, depth) : undefined;
}

function parseItem(text: string, outerDepth: number): Structure {
  const depth = outerDepth + 1;
  if (depth > MAX_DEPTH) throw new Unsettled();
  if (/^[\w.-]+$/.test(text)) return parseScalar(text);
  const { parts: sides, separators: signs } = splitOutside(text.replace(/^≈/, ""), RELATION_SIGN);
  if (signs.length > 0)
    return { type: "relation", sides: sides.map((side) => parseItem(side, depth)), signs };
  const operators = { union: /∪|(?<=[)\]}]\s?)U(?=\s?[([{])/g, difference: /∖|(?<=^ℝ\s?)-/g, ratio: /:/g };
  for (const type of ["union", "difference", "ratio"] as const) {
    const { parts } = splitOutside(text, operators[type]);
    if (parts.length > 1) return { type, items: parts.map((part) => parseItem(part, depth)) };
  }
  if (ALL_REALS.test(text)) return parseItem("(-∞,∞)", depth);
  if (NOTHING.test(text)) return { type: "set", items: [] };
  const cells = matrixCells(text);
  if (cells) return { type: "matrix", rows: cells.map((row) => row.map((cell) => parseItem(cell, depth))) };
  return parseBracketed(text, depth) ?? parseScalar(text);
}

function parseList(text: string, depth: number): Structure {
  const { parts, separators } = splitOutside(text, LIST_SEPARATOR);
  // "Two hundred and six" and "1 hour and 5 minutes" are one number each.
  const whole = separators.length === 1 && /[a-z]{3}/.test(parts[0] ?? "") ? parseScalar(text) : undefined;
  if (whole?.quantity) return whole;
  const items = parts.flatMap(signChoices).map((part) => parseItem(part, depth));
  return items.length === 1 ? (items[0] as Structure) : { type: "list", items, separators };
}

/** Takes an answer apart into its lists, relations and brackets, down to single values. */
export function parseStructure(notation: string): Structure {
  return parseList(withoutDigitGroups(notation), 0);
}

/** Whether every value in it is a number or a formula. What is named on the left of "=" may be any words. */
export function isMathematical(structure: Structure): boolean {
  if (structure.type === "scalar") return isReadable(structure);
  if (structure.type === "matrix") return structure.rows.flat().every(isMathematical);
  if (structure.type !== "relation") return structure.items.every(isMathematical);
  return structure.sides.slice(structure.signs[0] === "=" ? 1 : 0).every(isMathematical);
}
