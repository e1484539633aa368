import { round } from "../../../core/numbers.ts";
import { type Reading, verbalConfidence } from "./reading.ts";

/** A confidence is stated at the start of its tag or line; what follows is comment. */
const MAX_STATEMENT_CHARS = 120;
/** A narrow range means its middle. "0-100" is the instructions copied back. */
const MAX_RANGE = 30;
const NEGATED_CONFIDENCE = 25;

const NUMBER = String.raw`(\d+(?:[.,]\d{1,2}(?!\d)|\.\d+)?(?:e[+-]?\d+)?|\.\d+)`;
const STATEMENT = new RegExp(
  String.raw`([-−]?)${NUMBER}(?![,.]?\d)(?: ?%)?(?: ?(/|out of|in|-|–|to) ?${NUMBER})?( ?(?:\\?%|per ?cent))?`,
);

/** A number that counts something, as in "high (2 checks agree)". */
const COUNT = /\d (?!per|out|in\b|to\b)[a-z]/;

type Confidence = Pick<Reading, "confidence"> & { verbal: boolean };

/** "0.85" and "1.0" are probabilities; "1", "0.5%" and "85" are percentages. */
function percentOf(written: string, isPercent: boolean): number {
  const value = Number(written.replace(",", "."));
  return !isPercent && value <= 1 && /[.,e]/.test(written) ? value * 100 : value;
}

function numericConfidence([whole, sign, first = "", joint, second = ""]: RegExpExecArray): number {
  const isPercent = /%|cent/.test(whole);
  if (sign) return Number.NaN;
  if (!joint) return percentOf(first, isPercent);
  if (["/", "out of", "in"].includes(joint)) return (100 * percentOf(first, true)) / percentOf(second, true);
  const [low, high] = [percentOf(first, isPercent), percentOf(second, isPercent)];
  return high >= low && high - low <= MAX_RANGE ? (low + high) / 2 : Number.NaN;
}

function spokenConfidence(statement: string): number | undefined {
  const words = ` ${statement.replace(/n['’]t\b/g, " not").replace(/[^a-z]+/g, " ")} `;
  const confidence = verbalConfidence((phrase) => words.includes(` ${phrase} `));
  const isNegated = confidence !== undefined && confidence > 50 && / (?:not|hardly|barely) /.test(words);
  return isNegated ? NEGATED_CONFIDENCE : confidence;
}

/** Reads "85", "85%", "0.85", "8/10", "80-90%" or "fairly sure". A number outside 0 to 100 is no confidence. */
export function statedConfidence(text: string): Confidence | undefined {
  const statement = text.trim().slice(0, MAX_STATEMENT_CHARS).toLowerCase();
  const found = STATEMENT.exec(statement);
  const isComment = found && COUNT.test(statement) && spokenConfidence(statement.slice(0, found.index));
  const numeric = isComment ? null : found;
  const confidence = numeric ? numericConfidence(numeric) : spokenConfidence(statement);
  if (confidence === undefined || !(confidence >= 0 && confidence <= 100)) return undefined;
  return { confidence: round(confidence, 10), verbal: !numeric };
}
