import { compareExpressions } from "../math/equivalence.ts";
import { realValue } from "../math/evaluate.ts";
import { binary, type Expression, nodesOf, number, unary } from "../math/expression.ts";
import * as real from "../math/real.ts";
import { plainNotation } from "../notation.ts";
import { any, type Context, type Verdict } from "../verdict.ts";
import { parseQuantity, type Quantity } from "./quantity.ts";
import { isSameUnit, measures, measuresSame, parseUnit, simpleUnit, times, type Unit } from "./units.ts";

const PI: Expression = { type: "symbol", name: "π" };
const STATED_QUANTITY = /(?<![\d.])-?\d{1,20}(?:\.\d{1,20})? ?[°\p{L}][\p{L}/^\d]{0,20}(?: per \p{L}+)?/gu;
const RATE = /\b(?:(?:an?|per|each|every) (second|minute|hour|day|week|month|year)|daily)\b/gi;
const DIRECTION =
  /\b(?:north|south|east|west|up(?:ward)?|down(?:ward)?|left|right|\w*clockwise|increase|decrease|gain|loss)/;
const MAX_QUESTION_QUANTITIES = 30;

function exactly(value: real.Real): Expression {
  const { numerator, denominator } = value as real.Fraction;
  return binary(number(`${numerator}`), "/", number(`${denominator}`));
}

function converted(value: Expression, from: Unit, to: Unit): Expression | undefined {
  if (isSameUnit(from, to)) return value;
  if (measures(from, "radian") && measures(to, "degree")) {
    return binary(binary(binary(value, "*", exactly(from.size)), "*", number(180)), "/", PI);
  }
  if (measures(from, "degree") && measures(to, "radian")) {
    return binary(binary(value, "*", PI), "/", binary(number(180), "*", exactly(to.size)));
  }
  if (!measuresSame(from, to)) return undefined;
  const absolute = binary(value, "+", exactly(from.offset ?? real.ZERO));
  const scaled = binary(absolute, "*", exactly(real.divide(from.size, to.size)));
  return binary(scaled, "+", unary("-", exactly(to.offset ?? real.ZERO)));
}

function lastSentence(question: string): string {
  return (
    question
      .trim()
      .split(/[.?!]\s/)
      .findLast((sentence) => /how|what|find|give/i.test(sentence)) ?? ""
  );
}

/** Beside a temperature, "30 degrees" and "30 C" are temperatures too; beside pounds sterling, so are "pounds". */
function unitBeside(quantity: Quantity, other: Quantity): Unit | undefined {
  const { unit, suffix = "" } = quantity;
  if (other.unit?.offset && measures(unit, "degree")) return other.unit;
  if (measures(other.unit, "K") && /^[CF]$/.test(suffix)) return simpleUnit(`°${suffix}`);
  return measures(other.unit, "sterling") && /^pounds?$/.test(suffix) ? other.unit : unit;
}

/** "200 mg/day" is "200 mg" if the question asks how much a day. */
function differByAskedRate(unit: Unit, trueUnit: Unit, question: string): boolean {
  return [...lastSentence(question).matchAll(RATE)].some(([, name = "day"]) => {
    const period = simpleUnit(name) as Unit;
    const isRate = (rate: Unit, amount: Unit): boolean => isSameUnit(times(rate, period, 1), amount);
    return isRate(unit, trueUnit) || (name === "day" && isRate(trueUnit, unit));
  });
}

/** If the question states the truth in another unit, converting it is the whole task. */
function asksForConversion(truth: Quantity, trueUnit: Unit, context: Context): boolean {
  const stated = plainNotation(context.question).match(STATED_QUANTITY) ?? [];
  return stated.slice(0, MAX_QUESTION_QUANTITIES).some((text) => {
    const { value, unit } = parseQuantity(text) ?? {};
    const inTrueUnit = value && unit && !isSameUnit(unit, trueUnit) && converted(value, unit, trueUnit);
    return inTrueUnit && compareExpressions(inTrueUnit, truth.value, context) === "same";
  });
}

function compareWithUnits(given: Quantity, truth: Quantity, context: Context): Verdict {
  const mayBeAngle = given.unit?.offset && measures(truth.unit, "degree");
  if (mayBeAngle && !/temperature|celsius|fahrenheit/i.test(context.question)) return "unsure";
  const [unit, trueUnit] = [unitBeside(given, truth), unitBeside(truth, given)] as [Unit, Unit];
  const value = differByAskedRate(unit, trueUnit, context.question)
    ? given.value
    : converted(given.value, unit, trueUnit);
  // A year is no exact number of days, but may pass for one.
  if (!value)
    return [unit, trueUnit].every((one) => measures(one, "year") || measures(one, "s"))
      ? "unsure"
      : "different";
  const verdict = compareExpressions(value, truth.value, context);
  const isEcho = verdict === "same" && value !== given.value && asksForConversion(truth, trueUnit, context);
  return isEcho ? "different" : verdict;
}

/** Whether the question asks for another unit of the same kind: "120 hours" does not answer "How many minutes?". */
function asksForOtherUnit(unit: Unit, question: string): boolean {
  const names = [
    ...question.matchAll(
      /\b(?:how many|in|number of) (?=((?:square |cubic )?[\p{L}/]{2,20}(?: per \p{L}+)?))/giu,
    ),
  ];
  const asked = names.slice(-MAX_QUESTION_QUANTITIES).flatMap(([, name = ""]) => parseUnit(name) ?? []);
  const comparable = asked.filter((other) => measuresSame(other, unit));
  return comparable.length > 0 && !comparable.some((other) => isSameUnit(other, unit));
}

/** 75% is 0.75. It is also 75, but 0.5% is not taken for a truth of 0.5 unless per cents were asked for. */
function comparePercent(given: Quantity, truth: Quantity, context: Context): Verdict {
  const plain = realValue((given.unit ? truth : given).value, context);
  const isShare = plain !== undefined && real.compare(real.absolute(plain), real.ONE) <= 0;
  const asWritten = compareExpressions(given.value, truth.value, context);
  const scaled = binary(given.value, given.unit ? "/" : "*", number(100));
  const asShare = compareExpressions(scaled, truth.value, context);
  if (!given.unit) return any([asWritten, isShare ? asShare : "different"]);
  const asking = lastSentence(context.question);
  const namesPercent = /percent|per cent|%/i.test(asking);
  if (namesPercent && !isShare) return asWritten;
  if (!namesPercent && /\bhow many\b/i.test(asking)) return "different";
  const isAsked = /percent|per cent/i.test(context.question);
  return any([asShare, isShare && !isAsked ? "different" : asWritten]);
}

/** A number without a unit is taken to be in the other's unit. */
function compareWithOneUnit(given: Quantity, truth: Quantity, context: Context): Verdict {
  const [measured, bare] = given.unit ? [given, truth] : [truth, given];
  if (measures(measured.unit, "percent")) return comparePercent(given, truth, context);
  const isRadians = nodesOf(bare.value).some((node) => node.type === "symbol" && node.name === "π");
  const verdict = compareExpressions(given.value, truth.value, context);
  if (
    verdict !== "same" &&
    isRadians &&
    measures(measured.unit, "degree") &&
    !/degree|radian/i.test(context.question)
  ) {
    const inRadians = { ...bare, unit: simpleUnit("rad") };
    return given.unit
      ? compareWithUnits(given, inRadians, context)
      : compareWithUnits(inRadians, truth, context);
  }
  // The other's label may be a unit that is not in the table.
  if ((verdict === "same" && measured.isDoubtful) || (bare.label && !measured.label)) return "unsure";
  if (!given.unit || !asksForOtherUnit(given.unit, context.question)) return verdict;
  return verdict === "same" ? "different" : "unsure";
}

function stem(label: string): string {
  return label.replace(/e?s\b|e\b/g, "");
}

function compareAmounts(given: Quantity, truth: Quantity, context: Context): Verdict {
  if (given.unit && truth.unit) return compareWithUnits(given, truth, context);
  if (given.unit || truth.unit) return compareWithOneUnit(given, truth, context);
  return compareExpressions(given.value, truth.value, context);
}

export function compareQuantities(given: Quantity, truth: Quantity, context: Context): Verdict {
  const verdict = compareAmounts(given, truth, context);
  // 2 kg of feathers are not 2 kg of steel.
  const isRenamed = given.label && truth.label && stem(given.label) !== stem(truth.label);
  // "5 mg per dose" is "5 mg" only if the question speaks of doses.
  const per = /\b(?:per|an?|each) (\S+)/.exec((truth.label ? "" : given.label) ?? "")?.[1];
  const isOtherRate = per !== undefined && truth.unit && !context.question.toLowerCase().includes(per);
  const lacksDirection = !given.label && DIRECTION.test(truth.label ?? "");
  return isRenamed || (verdict === "same" && (isOtherRate || lacksDirection)) ? "unsure" : verdict;
}
