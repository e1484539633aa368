import { folded } from "./spelling.ts";
import { type Unit, unitOf } from "./units.ts";

const ROUNDING_NOISE = 1e-12;
const MAX_LABEL_WORDS = 5;

const SMALL_NUMBERS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";
const NUMBER_WORDS = new Map([
  ...SMALL_NUMBERS.split(" ").map((word, value): [string, number] => [word, value]),
  ...TENS.split(" ").map((word, place): [string, number] => [word, 20 + 10 * place]),
]);
const SCALES = new Map(
  Object.entries({ dozen: 12, hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9 }),
);

const PREAMBLE =
  /^(?:(?:about|approximately|approx\.?|roughly|around|exactly|in|ad|[~≈]) ?|(?:[a-z]+ ?|[-\d +*/×÷x().$]+)= ?)/;
const SIGN_AND_CURRENCY = /^(-|minus |negative |\+)?([$€£¥]?) ?(-?)/;
const FRACTION = /^(?:(\d+) )?(\d+) ?\/ ?(\d+)/;
const DECIMAL = /^((?:\d{1,3}(?:[, ]\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)(?:(?:e| ?[x×*] ?10\^)([+-]?\d+))?/;
/** What may follow a number: a unit, or the name of what was counted. */
const LABEL = /^(?:[\p{L}%°$€£¥¢'][\p{L}%°/.' -]*(?:\^[23])?)?$/u;
/** These make another number of it, or more than one. */
const QUALIFIER =
  /\b(?:or|and|to|not|plus|minus|than|least|most|maybe|squared|cubed|factorial|pi|half|halves|thirds?|quarters?(?= of)|fourths?|fifths?|tenths?|bce?)\b|π/;

export interface Quantity {
  value: number;
  unit: Unit | undefined;
  /** The words after the number. */
  label: string;
}

type Leading = [value: number, rest: string];

function leadingDigits(text: string): Leading | undefined {
  const fraction = FRACTION.exec(text);
  if (fraction) {
    const [written, whole = 0, top, bottom] = fraction;
    return [Number(whole) + Number(top) / Number(bottom), text.slice(written.length)];
  }
  const [written, digits, exponent = 0] = DECIMAL.exec(text) ?? [];
  if (written === undefined) return undefined;
  return [Number(`${digits?.replace(/[, ]/g, "")}e${exponent}`), text.slice(written.length)];
}

/** "two hundred and six". It stops where a second number begins, as in "five six". */
function leadingWords(text: string): Leading | undefined {
  const words = text.replace(/(hundred|thousand) and /g, "$1 ").split(/[ -]/);
  let [total, group, room, taken] = [0, 0, 100, 0];
  for (const word of words) {
    const [small, scale] = [NUMBER_WORDS.get(word), SCALES.get(word)];
    if (small !== undefined && small < room) [group, room] = [group + small, small >= 20 ? 10 : 0];
    else if (scale === undefined || group === 0) break;
    else if (scale <= 100) [group, room] = [group * scale, 100];
    else [total, group, room] = [total + group * scale, 0, 100];
    taken++;
  }
  return taken > 0 ? [total + group, words.slice(taken).join(" ")] : undefined;
}

function isLabel(label: string): boolean {
  const words = label.split(/[ -]/);
  const namesNumber = words.some((word) => NUMBER_WORDS.has(word) || SCALES.has(word));
  return words.length <= MAX_LABEL_WORDS && LABEL.test(label) && !QUALIFIER.test(label) && !namesNumber;
}

/** Reads text that is one number and no more: "$1,250.00", "3/4", "1.2e3 kg", "twelve eggs". */
export function quantityOf(text: string): Quantity | undefined {
  const stated = folded(text)
    .replace(/^["'](.+)["']$/, "$1")
    .replace(PREAMBLE, "");
  const [prefix = "", sign = "+", currency, lateSign] = SIGN_AND_CURRENCY.exec(stated) ?? [];
  const unsigned = stated.slice(prefix.length);
  const [size, rest] = leadingDigits(unsigned) ?? leadingWords(unsigned) ?? [];
  if (size === undefined || rest === undefined || !Number.isFinite(size)) return undefined;
  const [firstWord = "", ...otherWords] = rest.trim().split(" ");
  const scale = SCALES.get(firstWord);
  const label = scale ? otherWords.join(" ") : rest.trim();
  if (!isLabel(label)) return undefined;
  const value = size * (scale ?? 1) * (sign !== "+" || lateSign ? -1 : 1);
  return { value, unit: unitOf(currency || label), label };
}

/** A number without a unit is taken to be in the other's unit. A percentage also equals its fraction. */
export function sameQuantity(given: Quantity, truth: Quantity, tolerance: number): boolean {
  const isNear = (value: number): boolean =>
    Math.abs(value - truth.value) <= tolerance + ROUNDING_NOISE * Math.abs(truth.value);
  const [stuff, trueStuff] = [given, truth].map(({ label }) => label.split(" of ")[1]);
  // 2 kg of feathers are not 2 kg of steel.
  if (stuff && trueStuff && stuff !== trueStuff) return false;
  if (given.unit && truth.unit) {
    return (
      given.unit.measures === truth.unit.measures && isNear((given.value * given.unit.size) / truth.unit.size)
    );
  }
  if (given.unit?.measures === "share" && isNear(given.value / 100)) return true;
  if (truth.unit?.measures === "share" && given.value < 1 && isNear(given.value * 100)) return true;
  return isNear(given.value);
}
