import { binary, type Expression, number, parseExpression, variablesOf } from "../math/expression.ts";
import * as real from "../math/real.ts";
import { TEXT_MARK } from "../notation.ts";
import { HEDGE } from "../words.ts";
import { leadingWordsAsDigits, namesNumber, ordinalsAsDigits, SCALES } from "./number-words.ts";
import { measuresSame, parseUnit, simpleUnit, times, type Unit } from "./units.ts";

export interface Quantity {
  value: Expression;
  unit?: Unit | undefined;
  /** What was counted or measured: "eggs", or the "feathers" of "2 kg of feathers". */
  label?: string | undefined;
  /** The unit as written. */
  suffix?: string;
  /** The unit could be something else: the m of "2m" a variable, the "Cent" of "50 Cent" a name. */
  isDoubtful?: boolean;
}

const MAX_LABEL_WORDS = 5;
const MAX_SPLITS = 4;
const PREAMBLE = /^(?:(?:about|approximately|approx\.?|roughly|around|exactly|in|AD|the)\s|[~≈]\s?)/i;
const CURRENCY = /^(-?)\s?(?:US)?([$€£¥₹])\s?/;
/** Where a number may end and its unit begin. */
const NUMBER_END = /(?<=[\d})π])(?=\s?(?:[\p{L}%°$€£¥₹¢]|\/\s?\p{L}|\\frac\{\s))/gu;
const PLAIN_NUMBER = /^-?[\d.]+(?:e[+-]?\d+|\s?\*\s?10\^\S+)?$/i;
const TWO_UNITS = /^(\d+)\s?(\p{L}+),?\s(?:and\s)?([\d.]+)\s?(\p{L}+)$/u;
/** These make another number of it, a bound or a sentence. */
const QUALIFIER =
  /\b(?:and|to|is|are|was|were|be|it|if|when|as|by|than|least|most|max(?:imum)?|min(?:imum)?|over|under|above|below|beyond|before|after|plus|minus|negative|less|fewer|more|off|short|ish|odd|something|probably|likely|unlikely|guess|unsure|nope|seems|fails|rejected|excluded|eliminated|ruled|times \w|mistake|error|invalid|impossible|squared?|cubed?|roots?|power|factorial|doubled?|tripled?|halved|twice|reversed|inverse|reciprocal|repeating|recurring|divided|multiplied|mod|modulo|pi|tau|theta|alpha|beta|gamma|lambda|sigma|omega|phi|infinity|imaginary|sqrt|sin|cos|tan|cot|sec|csc|log|ln|exp|abc|xyz|quarters? of|bce?|mil|mln|grand|lakhs?|crores?|gross|\w+illions?|\w+(?:dth|nth|tieth)s?|permille|mille|ppm|binary|octal|hex\w*)\b/i;

/** Whether the words only name or describe what the number counts. */
export function isLabel(text: string): boolean {
  const words = text.toLowerCase().split(/[\s/-]/);
  if (!/^[\p{L}'’\s/-]+$/u.test(text) || !/^(?=.{3}).*[aeiouy]/.test(words[0] ?? "")) return false;
  return (
    words.length <= MAX_LABEL_WORDS && !QUALIFIER.test(text) && !HEDGE.test(text) && !words.some(namesNumber)
  );
}

/** Splits "kg of feathers" or "years old" into its unit and the rest. */
function readSuffix(suffix: string): Pick<Quantity, "unit" | "label"> | undefined {
  const words = suffix.split(/\s/);
  if (words.length > 2 * MAX_LABEL_WORDS) return undefined;
  for (let count = words.length; count > 0; count--) {
    const unit = parseUnit(words.slice(0, count).join(" "));
    const label = words
      .slice(count)
      .join(" ")
      .replace(/^(?:of|in) /, "");
    if (unit && (!label || isLabel(label) || /^[A-Z][A-Za-z\d_{}]+$/.test(label))) {
      return { unit, label: label.toLowerCase() || undefined };
    }
  }
  if (/^(?:AD|CE|A\.D\.?)$/.test(suffix)) return {};
  // "12 Angry Men" and "4 July" are names, of which the number is only a part.
  const noun = suffix.replace(/^(?:square|sq\.?|cubic)\s(?=units?$)|(?<=^units?)\^\{?[23]\}?$/, "");
  return isLabel(noun) && !/^\p{Lu}/u.test(noun) ? { label: noun.replace(/\s/g, " ") } : undefined;
}

function constant(notation: string): Expression | undefined {
  // "12-13" is a range or a score, and "555-123-4567" a code.
  if (/^[\d.]+(?:-[\d.]+)+$/.test(notation)) return undefined;
  const expression = parseExpression(notation.replace(/(?<=\d)\s?x\s?(?=10\^)/, "*"));
  return expression && variablesOf(expression).length === 0 ? expression : undefined;
}

/** "5 ft 10 in", in the smaller unit. */
function inTwoUnits(text: string): Quantity | undefined {
  const [, whole = "", first = "", rest = "", second = ""] = TWO_UNITS.exec(text) ?? [];
  const [large, unit, extra] = whole ? [simpleUnit(first), simpleUnit(second), constant(rest)] : [];
  if (!large || !unit || !extra || !measuresSame(large, unit)) return undefined;
  const ratio = real.integerOf(real.divide(large.size, unit.size));
  if (ratio === undefined || Number(rest) >= ratio) return undefined;
  return { value: binary(binary(number(whole), "*", number(`${ratio}`)), "+", extra), unit, suffix: second };
}

function withSuffix(head: string, tail: string): Quantity | undefined {
  const [first = "", ...others] = tail.trim().split(/\s/);
  const scale = SCALES.get(first.toLowerCase());
  const suffix = scale ? others.join(" ") : tail.trim();
  const read = suffix ? readSuffix(suffix) : {};
  const size = read && constant(head);
  const isSpaced = /^\s/.test(tail);
  if (!size || (!read.unit && !isSpaced && !scale)) return undefined;
  const mayBeVariables =
    /^\/?\s?(?:[a-zA-Z]|mg)(?:\^\S+)?(?:\s|$)/.test(suffix) && !tail.startsWith(TEXT_MARK);
  const isDoubtful =
    (mayBeVariables && !(isSpaced && PLAIN_NUMBER.test(head))) ||
    /^(?:[A-Z][a-z]{3,}|[MB]$|pm$)/.test(suffix);
  return { value: scale ? binary(size, "*", number(scale)) : size, ...read, suffix, isDoubtful };
}

function withoutCurrency(text: string): Quantity | undefined {
  // The degrees of "tan 30°" belong to the angle.
  const splits = /(?:sin|cos|tan|cot|sec|csc).*°/.test(text)
    ? []
    : [...text.matchAll(NUMBER_END)].slice(0, MAX_SPLITS);
  for (const { index } of splits) {
    const quantity = withSuffix(text.slice(0, index), text.slice(index));
    if (quantity) return quantity;
  }
  const value = constant(text);
  return value ? { value } : inTwoUnits(text);
}

function inDigits(text: string): string {
  if (!/[a-z]{2}/i.test(text)) return text;
  const [, sign, size = text] = /^(minus|negative)\s(.+)$/i.exec(text) ?? [];
  const ordinal = /^\S+/.exec(size)?.[0] ?? "";
  const digits = leadingWordsAsDigits(size);
  const isOrdinal = ordinal === size || /^\d/.test(size) || /\s(?:place|position)$/.test(size);
  const position = isOrdinal && ordinalsAsDigits(ordinal);
  return (
    (sign ? "-" : "") + (position && /^\d+$/.test(position) ? position + size.slice(ordinal.length) : digits)
  );
}

/** Reads one number, with at most a unit and a label: "$1250", "3/4", "1.2e3 kg", "twelve eggs". */
export function parseQuantity(notation: string): Quantity | undefined {
  if (/^\d+$/.test(notation)) return { value: number(notation) };
  const stated = inDigits(notation.replace(PREAMBLE, ""));
  const [written, sign, symbol = ""] = CURRENCY.exec(stated) ?? [];
  const quantity = withoutCurrency(written ? sign + stated.slice(written.length) : stated);
  const currency = written && simpleUnit(symbol);
  if (!quantity || !currency) return quantity;
  const { unit, suffix = "" } = quantity;
  if (!unit || measuresSame(unit, currency)) return { ...quantity, unit: unit ?? currency };
  // "$5 per hour" is a rate; the m of "$5m" is no metre.
  return /^(?:\/|per|(?:an?|each|every)\s)/.test(suffix)
    ? { ...quantity, unit: times(currency, unit, 1) }
    : undefined;
}
