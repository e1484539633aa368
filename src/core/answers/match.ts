import { compareStructures } from "./compare.ts";
import { compareDates, dateKey } from "./dates.ts";
import { realValue } from "./math/evaluate.ts";
import { approximate, isExact, isLarge, ONE } from "./math/real.ts";
import { plainNotation, squeezed, TEXT_MARK } from "./notation.ts";
import { isSameOutput, outputKey } from "./output.ts";
import { isLabel } from "./quantities/quantity.ts";
import { parseUnit } from "./quantities/units.ts";
import { isRounding, statementOf } from "./relations.ts";
import { parseScalar, type Scalar } from "./scalars.ts";
import { isMathematical, parseStructure, type Structure } from "./structure.ts";
import { any, attempt, Context, type MatchOptions, sameOrUnsure, settled, type Verdict } from "./verdict.ts";
import { compareWords, HEDGE, wordsKey } from "./words.ts";
import { layersOf, statedAnswer, unwrapped, withoutMathDelimiters, withoutSubject } from "./wrapping.ts";

export interface Match {
  /** True only for the verdict `same`. */
  correct: boolean;
  verdict: Verdict;
  /** What the two were compared as. `literal` is character by character: identical, blank or too long. */
  method: "literal" | "output" | "date" | "quantity" | "math" | "text";
}

type Decision = Omit<Match, "correct">;

const MAX_CHARS = 2500;
const GLOSS = /^(.*[^\s,;=<>≤≥∈∪+*/^-])\s[([]([^()[\]]+)[)\]]$/;
const FORMULA_SIGN =
  /[\d+*/^=<>≤≥≠±√∞∅ℝ|!\\()[\]{}α-ω-]|^(?:arc)?(?:sin|cos|tan|cot|sec|csc|ln|log)h?\s\p{L}$/u;
/** "x-ray", "B-52" and "AC/DC" are names, though they could be read as formulas. */
const JOINED_NAME = /^(?=.*(?:\p{Lu}|\p{L}{3}))[\p{L}\d]+(?:[-/][\p{L}\d]+)+$/u;
/** "2,74" and "0,111", but not "2,1", a likely list, nor "12,500". */
const DECIMAL_COMMA = /^(-?0(?=,\d\d)|-?\d+(?=,(?:\d\d|\d{4,})(?!\d))),(?=\d+(?:\s[^\d,]*)?$)/;
const POWER_OF_TEN = /^\*?\s?(10\^\s?(?:\{[^{}]*\}|-?\d+))\s?\*?/;
const COUNTING_WORD = /^(?:on\s|at\s)?(?:the\s)?(\p{L}{3,})\s#?(?=\d+$)/iu;

/** The truth's structure, if it is mathematics. Mere letters are words, or "listen" would equal "silent". */
function asMathematics(truth: string, { options }: Context): Structure | undefined {
  const structure = attempt(() => parseStructure(truth));
  if (!structure || !isMathematical(structure)) return undefined;
  const isMath = options.kind === "math";
  // Leading zeros mark a code.
  if (!isMath && /^0\d+$/.test(truth)) return undefined;
  if (structure.type === "scalar" && (structure.quantity || structure.infinity)) return structure;
  if (!isMath && JOINED_NAME.test(truth)) return undefined;
  if (/^\(\p{L}+\)$/u.test(truth)) return undefined;
  return FORMULA_SIGN.test(truth) ||
    (isMath && /^[a-z]{2}$|^\p{L}(?:,\s?\p{L})+$/u.test(truth) && truth !== "no")
    ? structure
    : undefined;
}

/** "Day 62" is 62, if the question asks on which day. */
function withoutCountingWord(given: string, question: string): string {
  const [written, word = ""] = COUNTING_WORD.exec(given) ?? [];
  if (!written || !isLabel(word)) return given;
  const isAsked = new RegExp(String.raw`\b(?:which|what|many) (?:\S+ )?${word}`, "iu").test(question);
  return isAsked || /^(?:day|year|page|step|number|age)$/i.test(word) ? given.slice(written.length) : given;
}

function compareMathematics(given: string, truth: Structure, context: Context): Verdict {
  const stated = withoutCountingWord(given.replace(/^["“']([^"']+)["”']$/, "$1"), context.question);
  const isDecimal = truth.type === "scalar" && truth.text.includes(".");
  const pointed = isDecimal ? stated.replace(DECIMAL_COMMA, "$1.") : stated;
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

function compareNotation(given: string, truth: string, context: Context): Decision {
  const asDates = compareDates(given, truth);
  if (asDates) return { verdict: asDates, method: "date" };
  const structure = asMathematics(truth, context);
  if (!structure) {
    // A formula that cannot be read keeps its brackets and its case.
    const isFormula = /[\\^=<>≤≥√∪∈]|[\d)]\s?[+*]|[+*]\s?[\w(]|^[([{].*,.*[)\]}]$/.test(truth);
    const verdict = isFormula
      ? sameOrUnsure(squeezed(given) === squeezed(truth))
      : compareWords(given, truth);
    return { verdict, method: "text" };
  }
  const quantity = structure.type === "scalar" ? structure.quantity : undefined;
  const { unit } = context.options;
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

/** Whether brackets after a right answer only explain it, and neither offer another nor multiply it. */
function explains(gloss: string, answer: string, method: Match["method"], context: Context): boolean {
  if (HEDGE.test(gloss.replace(/^or\s/, "")) || gloss.includes("?")) return false;
  if (method === "text") return !/^or\s|[+^=\\]/.test(gloss);
  const restated = gloss.replace(/^(?:or|i\.e\.,?)\s/, "");
  if (compareNotation(restated, answer, context.withoutItem()).verdict === "same") {
    // 2 (2) may be a product.
    return squeezed(restated) !== squeezed(answer);
  }
  const isRounded = /^(?:≈|~|about|approx)/.test(restated) || /\.\d/.test(restated);
  if (isRounded && attempt(() => isRounding(parseScalar(restated), parseScalar(answer), context)))
    return true;
  if (
    /^(?:approx(?:\.|imately)?|exact(?:ly)?|rounded(?: to (?:\d|\p{L}+) [\p{L} ]+| up| down)?)$/u.test(gloss)
  )
    return true;
  return restated === gloss && isLabel(gloss) && !parseUnit(gloss) && !dateKey(`1 ${gloss}`);
}

/** Of "Carbon dioxide (CO₂)", only what stands outside the brackets counts. */
function compareGlossed(given: string, truth: string, context: Context): Decision {
  const whole = compareNotation(given, truth, context);
  if (whole.verdict === "same") return whole;
  const [, answer, gloss = ""] = GLOSS.exec(given) ?? [];
  const [, trueAnswer, trueGloss = ""] = GLOSS.exec(truth) ?? [];
  // Two glosses may be what tells two things apart: Mercury (planet), Mercury (element).
  if (answer && trueAnswer) return whole;
  if (trueAnswer && whole.method === "text" && !/[+^=\\]/.test(trueGloss)) {
    return compareNotation(given, trueAnswer, context);
  }
  if (!answer) return whole;
  const outside = compareNotation(answer, truth, context);
  if (outside.verdict === "same" && explains(gloss, answer, outside.method, context)) return outside;
  // The truth in the brackets, or a rival beside the truth, is a second guess.
  const isSecondGuess = outside.verdict === "same" ? /^or\s/.test(gloss) : outside.verdict === "different";
  return isSecondGuess ? { ...whole, verdict: "different" } : whole;
}

function decide(reply: string, truth: string, options: MatchOptions): Decision {
  if (reply === "" || reply === truth) return { verdict: settled(reply !== ""), method: "literal" };
  if (reply.length > MAX_CHARS || truth.length > MAX_CHARS) return { verdict: "unsure", method: "literal" };
  if (options.kind === "output") return { verdict: settled(isSameOutput(reply, truth)), method: "output" };
  const context = new Context(options);
  const expected = plainNotation(unwrapped(truth));
  const stated = statedAnswer(reply);
  const readings = new Set([
    stated,
    withoutSubject(stated),
    /^\p{L}/u.test(truth) ? unwrapped(reply) : undefined,
  ]);
  let decision: Decision | undefined;
  for (const reading of readings) {
    const given = plainNotation(reading ?? "");
    if (!given) continue;
    const next: Decision =
      given === expected ? { verdict: "same", method: "literal" } : compareGlossed(given, expected, context);
    if (next.verdict === "same") return next;
    if (decision?.verdict !== "different") decision = next;
  }
  return decision ?? { verdict: "different", method: "literal" };
}

/**
 * Whether an answer equals the truth, however either is spelled. The reply is the answer alone, not the reasoning
 * that led to it. There is no credit for a part, a likeness or a list of guesses, and the work done is bounded.
 */
export function matchAnswer(reply: string, truth: string, options: MatchOptions = {}): Match {
  const { tolerance = 0 } = options;
  if (!(Number.isFinite(tolerance) && tolerance >= 0)) {
    throw new RangeError(`The tolerance must be a number from 0 up, not ${tolerance}`);
  }
  const decision = attempt(() => decide(reply.trim(), truth.trim(), options)) ?? {
    verdict: "unsure",
    method: "math",
  };
  return { correct: decision.verdict === "same", ...decision };
}

/** Equal for the common spellings of one answer, so that they can vote together. It knows no truth. */
export function answerKey(reply: string, { kind }: MatchOptions = {}): string {
  const text = reply.slice(0, MAX_CHARS);
  if (kind === "output") return outputKey(layersOf(text).at(-1) ?? "");
  const given = plainNotation(statedAnswer(text));
  const context = new Context({ kind });
  const date = dateKey(given);
  const structure = date ? undefined : asMathematics(given, context);
  if (!structure) return date ?? wordsKey(given);
  const stated = attempt(() => statementOf(structure, context))?.values[0];
  const value = stated?.type === "scalar" && stated.quantity && realValue(stated.quantity.value, context);
  if (!value || isLarge(value)) return squeezed(given);
  return `number ${isExact(value) ? approximate(value) : value.toSignificantDigits(30)}`;
}
