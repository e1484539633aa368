import { quoted, RowProblem } from "../rows.ts";
import type { DecimalMark } from "./recipe.ts";

const WITH_POINT = /^[-−]?([1-9]\d{0,2}([,\s]\d{3})+|\d+)(\.\d+)?$/;
/** Three points would make an IP address. */
const WITH_COMMA = /^[-−]?([1-9]\d{0,2}((\.\d{3}){1,2}|(\s\d{3})+)|\d+)(,\d+)?$/;

/** The mark of a whole file, if it is plain. A comma needs semicolons beside it, since 3,5 may be a list of two. */
export function decimalMarkOf(numbers: string[], delimiter: string | undefined): DecimalMark | undefined {
  const hasPoints = numbers.some((text) => WITH_POINT.test(text) && !WITH_COMMA.test(text));
  const hasCommas = numbers.some((text) => WITH_COMMA.test(text) && !WITH_POINT.test(text));
  if (hasCommas) return delimiter === ";" && !hasPoints ? "comma" : undefined;
  return delimiter === ";" && !hasPoints ? undefined : "point";
}

/** The answer as the grader reads numbers. Any other text comes back as it is. */
export function withPoint(answer: string, mark: DecimalMark | undefined): string {
  if (mark === "point" || !/[.,]/.test(answer) || !WITH_COMMA.test(answer)) return answer;
  if (mark === "comma") return answer.replace(/[.\s]/g, "").replace(",", ".");
  throw new RowProblem(`${quoted(answer)} can be read two ways (add --decimal point or --decimal comma)`);
}
