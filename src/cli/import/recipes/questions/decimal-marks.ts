import type { DecimalMark } from "../recipe.ts";

const WITH_POINT = /^[-−]?([1-9]\d{0,2}([,\s]\d{3})+|\d+)(\.\d+)?$/;
/** Three points would make an IP address. */
const WITH_COMMA = /^[-−]?([1-9]\d{0,2}((\.\d{3}){1,2}|(\s\d{3})+)|\d+)(,\d+)?$/;

/** The mark of a whole file, if it is plain. A comma needs semicolons beside it, since 3,5 may be a list of two. */
export function decimalMarkOf(numbers: string[], delimiter: string | undefined): DecimalMark | undefined {
  const hasPoints = numbers.some((text) => WITH_POINT.test(text) && !WITH_COMMA.test(text));
  // 17.190.636 may be a serial number, so it does not decide what 12,500 is.
  const withCommas = numbers.some((text) => text.includes(","))
    ? numbers.filter((text) => text.includes(","))
    : numbers;
  const hasCommas = withCommas.some((text) => WITH_COMMA.test(text) && !WITH_POINT.test(text));
  if (hasCommas) return delimiter === ";" && !hasPoints ? "comma" : undefined;
  return delimiter === ";" && !hasPoints ? undefined : "point";
}

/** The answer with a decimal point, if its mark is a comma. Any other text comes back as it is. */
export function withPoint(answer: string, mark: DecimalMark | undefined): string {
  return mark === "comma" && WITH_COMMA.test(answer) && /[.,]/.test(answer)
    ? answer.replace(/[.\s]/g, "").replace(",", ".")
    : answer;
}
