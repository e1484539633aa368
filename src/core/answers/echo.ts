import { type Expression, nodesOf } from "./math/expression.ts";
import { plainNotation, squeezed } from "./notation.ts";
import type { Scalar } from "./scalars.ts";

/** A number as one writes a result: signed, mixed, a fraction, or with a power of ten. */
const RESULT =
  /^[-+(\s$]*(?:\d+\s?)??(?:[\d.]+(?:e[+-]?\d+)?|\d+\s?\/\s?\d+|\\frac\s?(?:\{-?\d+\}|\d)\s?(?:\{\d+\}|\d)|(?:[\d.]+\s?[*x]\s?)?10\^[{(]?-?\d+[})]?|[\d.]*\\overline\{\d+\})\)?$/i;
const MAX_RESULT_CHARS = 100;

function numberPart({ text, quantity }: Scalar): string {
  const suffix = quantity?.suffix ?? "";
  return (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text).trim();
}

function isResult(scalar: Scalar): boolean {
  const written = numberPart(scalar);
  if (/^-?\d+$|^[\p{L}\s-]+$|^[$\d.]+\s[a-z]+$/u.test(written)) return !written.includes("π");
  return (
    written.length <= MAX_RESULT_CHARS && RESULT.test(written.replace(/^(?:[a-z.]{5,}\s|[~≈€£¥₹])/i, ""))
  );
}

function numbersIn(expression: Expression): string[] {
  return nodesOf(expression).flatMap((node) => (node.type === "number" ? [node.digits] : []));
}

/** Whether the question holds this very formula. */
export function questionContains(question: string, notation: string): boolean {
  const withoutSpaces = (text: string): string => squeezed(text).replace(/[\s{}()*]/g, "");
  return question !== "" && withoutSpaces(plainNotation(question)).includes(withoutSpaces(notation));
}

/**
 * Whether a reply of the right value only repeats the problem, as 37 × 24 does for "What is 37 × 24?" and
 * (x + 1)² for "Expand (x + 1)²". The matcher would be doing the work that was asked of the model.
 */
export function isEcho(given: Scalar, truth: Scalar, question: string): boolean {
  const value = given.quantity?.value ?? given.expression;
  if (!question || !value || nodesOf(value).length < 2) return false;
  if (!truth.quantity || !isResult(truth)) {
    return (
      !isResult(given) && questionContains(question, given.text) && !questionContains(question, truth.text)
    );
  }
  const asked = new Set(question.replace(/(?<=\d),(?=\d{3})/g, "").match(/\d+(?:\.\d+)?/g));
  const used = numbersIn(value);
  if (isResult(given)) {
    const isDivision = value.type === "binary" && value.operator === "/";
    return isDivision && /^-?\d+$/.test(numberPart(truth)) && used.every((digits) => asked.has(digits));
  }
  const written = numberPart(given).match(/\d+(?:\.\d+)?/g) ?? [];
  return asked.size > 0 && (written.length > 2 || written.some((digits) => asked.has(digits)));
}
