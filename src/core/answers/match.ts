import { dateKey } from "./dates.ts";
import { asMathematics, compareNotation, type Decision } from "./kinds.ts";
import { realValue } from "./math/evaluate.ts";
import { approximate, isExact, isLarge } from "./math/real.ts";
import { plainNotation, squeezed } from "./notation.ts";
import { isSameOutput, outputKey } from "./output.ts";
import { isLabel } from "./quantities/quantity.ts";
import { parseUnit } from "./quantities/units.ts";
import { isRounding, statementOf } from "./relations.ts";
import { parseScalar } from "./scalars.ts";
import { readingsOf } from "./sentences.ts";
import { attempt, Context, type MatchOptions, settled } from "./verdict.ts";
import { HEDGE, wordsKey } from "./words.ts";
import { layersOf, unwrapped, withoutLeadIn } from "./wrapping.ts";

export interface Match extends Decision {
  /** True only for the verdict `same`. */
  correct: boolean;
}

const MAX_CHARS = 2500;
const GLOSS = /^(.*[^\s,;=<>≤≥∈∪+*/^-])\s[([]([^()[\]]+)[)\]]$/;

/** Whether brackets after a right answer only explain it, and neither offer another nor multiply it. */
function explains(gloss: string, answer: string, method: Match["method"], context: Context): boolean {
  if (HEDGE.test(gloss.replace(/^or\s/, "")) || gloss.includes("?")) return false;
  if (method === "text") return !/^or\s|[+^=\\]/.test(gloss);
  if (method === "date" && /^(?:an? )?\p{L}+day$/u.test(gloss)) return true;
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
  // The truth in the brackets, or another answer beside the truth, is a second guess.
  const isSecondGuess = outside.verdict === "same" ? /^or\s/.test(gloss) : outside.verdict === "different";
  return isSecondGuess ? { ...whole, verdict: "different" } : whole;
}

function decide(reply: string, truth: string, options: MatchOptions): Decision {
  if (reply === "" || reply === truth) return { verdict: settled(reply !== ""), method: "literal" };
  if (reply.length > MAX_CHARS || truth.length > MAX_CHARS) return { verdict: "unsure", method: "literal" };
  if (options.kind === "output") return { verdict: settled(isSameOutput(reply, truth)), method: "output" };
  const context = new Context(options);
  const expected = plainNotation(unwrapped(truth));
  const readings = new Set([...readingsOf(reply), /^\p{L}/u.test(truth) ? unwrapped(reply) : undefined]);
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

/** Equal for the common spellings of one answer, so that they can vote together. It does not depend on the truth. */
export function answerKey(reply: string, { kind }: MatchOptions = {}): string {
  const text = reply.slice(0, MAX_CHARS);
  if (kind === "output") return outputKey(layersOf(text).at(-1) ?? "");
  const given = plainNotation(withoutLeadIn(text));
  const context = new Context({ kind });
  const date = dateKey(given);
  const structure = date ? undefined : asMathematics(given, context);
  if (!structure) return date ?? wordsKey(given);
  const stated = attempt(() => statementOf(structure, context))?.values[0];
  const value = stated?.type === "scalar" && stated.quantity && realValue(stated.quantity.value, context);
  if (!value || isLarge(value)) return squeezed(given);
  return `number ${isExact(value) ? approximate(value) : value.toSignificantDigits(30)}`;
}
