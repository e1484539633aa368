import { isEcho } from "./echo.ts";
import { compareExpressions } from "./math/equivalence.ts";
import { type Expression, parseExpression, variablesOf } from "./math/expression.ts";
import { squeezed } from "./notation.ts";
import { compareQuantities } from "./quantities/compare.ts";
import { parseQuantity, type Quantity } from "./quantities/quantity.ts";
import { type Context, sameOrUnsure, settled, type Verdict } from "./verdict.ts";

/** One value. "2m" has two readings, and keeps both. */
export interface Scalar {
  type: "scalar";
  text: string;
  quantity?: Quantity | undefined;
  expression?: Expression | undefined;
  /** The sign of an infinity. */
  infinity?: number | undefined;
  numeral?: { digits: string; base: number } | undefined;
}

const INFINITY = /^([+-]?)\s?(?:∞|inf(?:inity)?|oo)$/i;
const NUMERAL = /^\(?(\d[\dA-F]*)\)?(?:\s?_\s?(?:\{\s?(\d+)\s?\}|(\d+))|\s\(?(?:in )?base (\d+)\)?)$/;

export function parseScalar(text: string): Scalar {
  const sign = INFINITY.exec(text)?.[1];
  if (sign !== undefined) return { type: "scalar", text, infinity: sign === "-" ? -1 : 1 };
  const [, digits, ...bases] = NUMERAL.exec(text) ?? [];
  if (digits) return { type: "scalar", text, numeral: { digits, base: Number(bases.join("")) } };
  const quantity = parseQuantity(text);
  if (quantity && !quantity.suffix) return { type: "scalar", text, quantity, expression: quantity.value };
  const expression = parseExpression(text);
  const isAlgebra = expression && (quantity || variablesOf(expression).length > 0 || text.includes("°"));
  return { type: "scalar", text, quantity, expression: isAlgebra ? expression : undefined };
}

export function isReadable({ quantity, expression, infinity, numeral }: Scalar): boolean {
  return Boolean(quantity ?? expression ?? infinity ?? numeral);
}

/** 52₈ is asked for as digits, so 42 is wrong; 52 is right if the question names a base. */
function compareNumerals(given: Scalar, truth: Scalar, question: string): Verdict {
  const [digits, trueDigits] = [given, truth].map(({ numeral, text }) => numeral?.digits ?? text);
  if (digits !== trueDigits) return isReadable(given) ? "different" : "unsure";
  if (given.numeral && truth.numeral) return settled(given.numeral.base === truth.numeral.base);
  return sameOrUnsure(
    (given.numeral ?? truth.numeral)?.base === 10 || /base|binary|octal|hexadecimal/i.test(question),
  );
}

export function compareScalars(given: Scalar, truth: Scalar, context: Context): Verdict {
  context.spend(2);
  if (given.text === truth.text) return "same";
  if (given.numeral || truth.numeral) return compareNumerals(given, truth, context.question);
  if (!isReadable(given) || !isReadable(truth))
    return sameOrUnsure(squeezed(given.text) === squeezed(truth.text));
  if (given.infinity || truth.infinity) return settled(given.infinity === truth.infinity);
  let verdict: Verdict = "unsure";
  if (given.quantity && truth.quantity) verdict = compareQuantities(given.quantity, truth.quantity, context);
  else if (given.expression && truth.expression) {
    // Letters after a number may be a unit that is not in the table, and "Wm" is not "mW".
    const isMeasure = (scalar: Scalar): boolean => /^[-\d.]+\s\p{L}{2,}$/u.test(scalar.text);
    if ((given.quantity && isMeasure(truth)) || (truth.quantity && isMeasure(given))) return "unsure";
    verdict = compareExpressions(given.expression, truth.expression, context);
    // "All" or "nil" is a word for a number rather than a product.
    if (verdict === "different" && /^[\p{L}\s]{3,}$/u.test(given.text)) return "unsure";
  }
  return verdict === "same" && isEcho(given, truth, context.question) ? "different" : verdict;
}
