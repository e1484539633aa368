import * as real from "../math/real.ts";
import { PREFIX_ROWS, TEMPERATURE_OFFSETS, UNIT_ROWS } from "./unit-table.ts";

export interface Unit {
  /** In base units. */
  size: real.Real;
  /** The power of each base unit. */
  powers: Record<string, number>;
  offset?: real.Real | undefined;
}

const MAX_UNIT_CHARS = 80;
const FACTOR =
  /\s*(\/?)\s*(?:(\()|(\))|(°[CF]?|[%$€£¥₹¢]|\p{L}+)(?:\^\s?[{(]?([+-]?\d)[})]?|([23]))?|[*.-])/uy;

let table: { symbols: Map<string, Unit>; names: Map<string, Unit> } | undefined;

function wordsOf(list: string): string[] {
  return list.split(" ").filter(Boolean);
}

/** Built on first use, so that start-up does not pay for it. */
function buildTable(): NonNullable<typeof table> {
  const [symbols, names] = [new Map<string, Unit>(), new Map<string, Unit>()];
  const prefixed = new Map<string, Unit>();
  for (const [rowSymbols, rowNames, written, bases] of UNIT_ROWS) {
    const [numerator = "", denominator = "1"] = written.split("/");
    const size = real.divide(real.parseDecimal(numerator), real.parseDecimal(denominator));
    const powers = Object.fromEntries(
      wordsOf(bases).map((base) => [base.replace(/-?\d/, ""), Number(/-?\d/.exec(base)?.[0] ?? 1)]),
    );
    const offset = TEMPERATURE_OFFSETS[rowSymbols];
    const unit = { size, powers, offset: offset ? real.parseDecimal(offset) : undefined };
    const plainSymbols = wordsOf(rowSymbols.replaceAll("+", ""));
    for (const symbol of plainSymbols) symbols.set(symbol, unit);
    for (const name of wordsOf(rowNames)) names.set(name, unit);
    for (const [letters, prefix, exponent] of rowSymbols.startsWith("+") ? PREFIX_ROWS : []) {
      const scaled = { size: real.multiply(size, real.parseDecimal(`1e${exponent}`)), powers };
      for (const name of wordsOf(rowNames)) names.set(prefix + name, scaled);
      for (const symbol of plainSymbols.filter((one) => rowSymbols.includes(`+${one}`))) {
        for (const letter of wordsOf(letters)) prefixed.set(letter + symbol, scaled);
        // KJ and kj can only be kJ, whereas mJ and MJ differ by their case alone.
        if (prefix === "kilo") names.set(`k${symbol.toLowerCase()}`, scaled);
      }
    }
  }
  return { symbols: new Map([...prefixed, ...symbols]), names };
}

export function simpleUnit(word: string): Unit | undefined {
  table ??= buildTable();
  const name = word.toLowerCase();
  return table.symbols.get(word) ?? table.names.get(name) ?? table.names.get(name.replace(/(?<=..)s$/, ""));
}

export function times(a: Unit, b: Unit, exponent: number): Unit {
  const powers = { ...a.powers };
  for (const [base, power] of Object.entries(b.powers)) powers[base] = (powers[base] ?? 0) + power * exponent;
  return { size: real.multiply(a.size, real.integerPower(b.size, BigInt(exponent))), powers };
}

export function measuresSame(a: Unit, b: Unit): boolean {
  return Object.keys({ ...a.powers, ...b.powers }).every(
    (base) => (a.powers[base] ?? 0) === (b.powers[base] ?? 0),
  );
}

export function isSameUnit(a: Unit, b: Unit): boolean {
  return measuresSame(a, b) && real.compare(a.size, b.size) === 0 && Boolean(a.offset) === Boolean(b.offset);
}

/** Whether the unit is a multiple of this base unit. */
export function measures(unit: Unit | undefined, base: string): boolean {
  return unit !== undefined && measuresSame(unit, { size: real.ONE, powers: { [base]: 1 } });
}

function inSymbols(text: string): string {
  return text
    .replace(/\s/g, " ")
    .replace(/\\frac ?\{([^{}]*)\} ?\{((?:[^{}]|\{[^{}]*\})*)\}/, "$1/($2)")
    .replace(/per cent/i, "%")
    .replace(/(?:°|\bdeg(?:ree)?s?) ?(?:(C)(?:elsius|entigrade)?|(F)(?:ahrenheit)?)\b/gi, (_, c) =>
      c ? "°C" : "°F",
    )
    .replace(/(?:°|degrees?) ?(?=K\b|kelvin)/i, "")
    .replace(/μ (?=\p{L})|(?<=\b[kM]) (?=Ω)/gu, (prefix) => prefix.trim())
    .replace(/\bmm Hg\b/, "mmHg")
    .replace(/\b(?:square|sq\.?) (\p{L}+)|(\p{L}+) squared\b/giu, "$1$2^2")
    .replace(/\b(?:cubic|cu\.?) (\p{L}+)|(\p{L}+) cubed\b/giu, "$1$2^3")
    .replace(/ daily$/, "/day")
    .replace(/(?:^| )(?:per|an?|each|every) /g, "/")
    .replace(/\bNm\b/, "N m")
    .trim();
}

/** Reads "kJ mol^{-1}", "J/(mol K)" or "metres per second squared". All that follows a slash divides. */
export function parseUnit(text: string): Unit | undefined {
  if (text.length > MAX_UNIT_CHARS) return undefined;
  const spelled = inSymbols(text);
  const only = simpleUnit(spelled);
  if (only) return only;
  let unit: Unit | undefined;
  let direction = 1;
  for (FACTOR.lastIndex = 0; FACTOR.lastIndex < spelled.length; ) {
    const found = FACTOR.exec(spelled);
    if (!found) return undefined;
    const [, slash, , , word, power, tightPower] = found;
    if (slash) direction = -1;
    if (!word) continue;
    const factor = simpleUnit(word);
    if (!factor) return undefined;
    unit = times(
      unit ?? { size: real.ONE, powers: {} },
      factor,
      direction * Number(power ?? tightPower ?? 1),
    );
  }
  return unit;
}
