import { compareStructures } from "./compare.ts";
import { compareDates } from "./dates.ts";
import { realValue } from "./math/evaluate.ts";
import { approximate, ONE } from "./math/real.ts";
import { plainNotation, squeezed, TEXT_MARK } from "./notation.ts";
import { isLabel } from "./quantities/quantity.ts";
import { statementOf } from "./relations.ts";
import { parseScalar, type Scalar } from "./scalars.ts";
import { isMathematical, parseStructure, type Structure } from "./structure.ts";
import { any, attempt, type Context, sameOrUnsure, settled, type Verdict } from "./verdict.ts";
import { compareWords, wordsKey } from "./words.ts";
import { withoutMathDelimiters } from "./wrapping.ts";

export interface Decision {
  verdict: Verdict;
  /** What the two were compared as. `literal` is character by character: identical, blank or too long. */
  method: "literal" | "output" | "date" | "quantity" | "math" | "text";
}

const FORMULA_SIGN =
  /[\d+*/^=<>≤≥≠±√∞∅ℝ|!\\()[\]{}α-ω-]|^(?:arc)?(?:sin|cos|tan|cot|sec|csc|ln|log)h?\s\p{L}$/u;
/** "x-ray", "AC/DC", "U2" and "500 BC" are names, though they could be read as formulas. */
const NAME =
  /^(?=.*(?:\p{Lu}|\p{L}{3}))[\p{L}\d]+(?:[-/][\p{L}\d]+)+$|^\p{Lu}\d*$|^(?=.*\p{Lu}\p{L})[\p{L}\d\s()]+$/u;
const UNREAD_FORMULA = /[\\^=<>≤≥√∪∈∩∨∧⊃≡¬→↔∀∃]|[\d)]\s?[+*]|[+*]\s?[\w(]|^[([{].*,.*[)\]}]$/;
const VARIABLES = /^(?!no)[a-z]{2}$|^\p{L}(?:,\s?\p{L})+$/u;
const INTEGER = /^-?[1-9]\d*$/;
const ION = /^(?:[A-Z][a-z]?|[\d_^{}()\s])+[+-]\}?$/;
const MODULUS = /(?<=^(\d+))\s?(?:\\pmod\s?\{?|\(mod\s)(\d+)[)}]?$/;
/** "2,74" and "0,111", but not "2,1", a likely list, nor "12,500". */
const DECIMAL_COMMA = /^(-?0(?=,\d\d)|-?\d+(?=,(?:\d\d|\d{4,})(?!\d))),(?=\d+(?:\s[^\d,]*)?$)/;
const POWER_OF_TEN = /^\*?\s?(10\^\s?(?:\{[^{}]*\}|-?\d+))\s?\*?/;
const ASKS_FOR_VERSION = /\b(?:which|what) (?:\S+ )?version\b/i;
const ASKS_FOR_DIFFERENCE = /\bhow (?:many|much) (more|fewer|less)\b/i;
const COUNTING_WORD = /^(?:on\s|at\s)?(?:the\s)?(\p{L}{3,})\s#?(?=\d+$)/iu;

/** The truth's structure, if it is mathematics. Mere letters are words, or "listen" would equal "silent". */
export function asMathematics(truth: string, { options, question }: Context): Structure | undefined {
  // A blood pressure of 120/80 is not one of 90/60.
  if (/^\d{2,3}\/\d{2,3}\b/.test(truth) && /mm ?Hg|blood pressure/i.test(truth + question)) return undefined;
  // Nor is version 3.10 version 3.1.
  if (/^\d+\.[1-9]\d*$/.test(truth) && ASKS_FOR_VERSION.test(question)) return undefined;
  const structure = attempt(() => parseStructure(truth));
  if (!structure || !isMathematical(structure)) return undefined;
  const isMath = options.kind === "math";
  // Leading zeros mark a code.
  if (!isMath && /^0\d+$/.test(truth)) return undefined;
  if (structure.type === "scalar" && (structure.quantity || structure.infinity)) return structure;
  if (!isMath && NAME.test(truth)) return undefined;
  if (/^\(\p{L}+\)$/u.test(truth)) return undefined;
  return FORMULA_SIGN.test(truth) || (isMath && VARIABLES.test(truth)) ? structure : undefined;
}

/** "Day 62" is 62, if the question asks on which day. */
function withoutCountingWord(given: string, question: string): string {
  const [written, word = ""] = COUNTING_WORD.exec(given) ?? [];
  if (!written || !isLabel(word)) return given;
  const isAsked = new RegExp(String.raw`\b(?:which|what|many) (?:\S+ )?${word}`, "iu").test(question);
  return isAsked || /^(?:day|year|page|step|number|age)$/i.test(word) ? given.slice(written.length) : given;
}

/** "12 more eggs" is 12 eggs, if the question asks how many more. */
function withoutComparative(given: string, question: string): string {
  const word = ASKS_FOR_DIFFERENCE.exec(question)?.[1];
  return word ? given.replace(new RegExp(String.raw`(?<!\bor) ${word}\b`, "i"), "") : given;
}

function compareMathematics(given: string, truth: Structure, context: Context): Verdict {
  const unquoted = given.replace(/^["“']([^"']+)["”']$/, "$1");
  const stated = withoutComparative(withoutCountingWord(unquoted, context.question), context.question);
  const isDecimal = truth.type === "scalar" && truth.text.includes(".");
  const pointed = isDecimal
    ? stated.replace(DECIMAL_COMMA, "$1.")
    : stated.replace(MODULUS, (all, rest, modulus) => (Number(rest) < Number(modulus) ? "" : all));
  return attempt(() => compareStructures(parseStructure(pointed), truth, context)) ?? "unsure";
}

/** With the unit "10^6 m", the truth 3 is "3", "3e6 m" or "3000000". */
function compareInUnit(given: string, truth: string, unit: string, context: Context): Verdict {
  const notation = plainNotation(withoutMathDelimiters(unit));
  const [written = "", power] = POWER_OF_TEN.exec(notation) ?? [];
  const name = notation.slice(written.length).trim();
  const whole = `${power ? `(${truth})*${power}` : truth}${TEXT_MARK}${name}`.trim();
  const scale = power && parseScalar(power).expression;
  const size = scale ? approximate(realValue(scale, context) ?? ONE).toNumber() : 1;
  if (!Number.isFinite(size * (context.options.tolerance ?? 1))) return "unsure";
  const scaled = context.with({ tolerance: (context.options.tolerance ?? 0) * size });
  const measured = parseScalar(whole);
  const [text, suffix] = [squeezed(given), squeezed(name)];
  // A unit that is not in the table can still be spelled alike.
  const isUnknown = !measured.quantity;
  const number = isUnknown && suffix && text.endsWith(suffix) ? text.slice(0, -suffix.length) : given;
  const expected = isUnknown ? parseScalar(power ? `(${truth})*${power}` : truth) : measured;
  const stated = attempt(() => statementOf(parseStructure(number), context))?.values[0];
  const hasUnit = stated?.type === "scalar" && Boolean(stated.quantity?.suffix ?? stated.quantity?.unit);
  if (isUnknown && hasUnit) return "unsure";
  const verdict = compareMathematics(number, expected, scaled);
  if (!power || hasUnit || number !== given) return verdict;
  return any([verdict, compareMathematics(given, parseScalar(truth), context)]);
}

/** A formula that cannot be read keeps its brackets and its case, which words do not. */
function compareUnread(given: string, truth: string): Verdict {
  const onOneLine = (ion: string): string => ion.replace(/[_^{}\s]/g, "");
  if (ION.test(truth) && truth.includes("^")) return sameOrUnsure(onOneLine(given) === onOneLine(truth));
  return UNREAD_FORMULA.test(truth)
    ? sameOrUnsure(squeezed(given) === squeezed(truth))
    : compareWords(given, truth);
}

/** The truth's form decides what the two are compared as. */
export function compareNotation(given: string, truth: string, context: Context): Decision {
  const { unit, tolerance } = context.options;
  if (!unit && !tolerance && INTEGER.test(given) && INTEGER.test(truth)) {
    return { verdict: settled(given === truth), method: "math" };
  }
  const asDates = compareDates(given, truth);
  if (asDates) return { verdict: asDates, method: "date" };
  const structure = asMathematics(truth, context);
  if (!structure) return { verdict: compareUnread(given, truth), method: "text" };
  const quantity = structure.type === "scalar" ? structure.quantity : undefined;
  if (unit && quantity && !quantity.unit && !quantity.label) {
    return { verdict: compareInUnit(given, (structure as Scalar).text, unit, context), method: "quantity" };
  }
  const verdict = compareMathematics(given, structure, context);
  const isSpelledAlike = verdict === "unsure" && squeezed(given) === squeezed(truth);
  // "Four Seasons" is a name, and "four seasons" reads as a count.
  const isName = verdict !== "same" && /^[\p{L}\s]{3,}$/u.test(truth) && wordsKey(given) === wordsKey(truth);
  return {
    verdict: isSpelledAlike || isName ? "same" : verdict,
    method: quantity?.unit ? "quantity" : "math",
  };
}
