export interface Unit {
  measures: string;
  /** In the first unit listed for the same measure. */
  size: number;
}

/** Spellings are lower case and singular, with "per" as a slash. */
const SPELLINGS: Record<string, Record<string, number>> = {
  length: {
    "m metre meter": 1,
    "km kilometre kilometer": 1e3,
    "cm centimetre centimeter": 1e-2,
    "mm millimetre millimeter": 1e-3,
    "in inch inche": 0.0254,
    "ft foot feet": 0.3048,
    "mi mile": 1609.344,
  },
  mass: {
    "g gram": 1,
    "kg kilogram kilo": 1e3,
    "mg milligram": 1e-3,
    "mcg μg ug microgram": 1e-6,
    "lb pound": 453.59237,
  },
  time: { "s sec second": 1, "min minute": 60, "h hr hour": 3600, day: 86_400, week: 604_800 },
  years: { "year yr": 1, month: 1 / 12 },
  volume: { "l litre liter": 1, "ml millilitre milliliter cc cm^3": 1e-3, "m^3": 1e3 },
  area: { "m^2": 1, "cm^2": 1e-4, "km^2": 1e6 },
  money: { "$ dollar usd": 1, "cent ¢": 0.01 },
  euros: { "€ euro eur": 1 },
  sterling: { "£ gbp": 1 },
  yen: { "¥ yen": 1 },
  share: { "% percent": 1 },
  force: { "n newton": 1, "kn kilonewton": 1e3 },
  energy: { "j joule": 1, "kj kilojoule": 1e3 },
  power: { "w watt": 1, "kw kilowatt": 1e3 },
  pressure: { "pa pascal": 1, "kpa kilopascal": 1e3, mmhg: 133.322 },
  voltage: { "v volt": 1 },
  current: { "a amp ampere": 1, "ma milliamp": 1e-3 },
  resistance: { "ω ohm": 1 },
  frequency: { "hz hertz": 1, "khz kilohertz": 1e3 },
  amount: { "mol mole": 1, "mmol millimole": 1e-3 },
  celsius: { "°c c celsius": 1 },
  fahrenheit: { "°f f fahrenheit": 1 },
  kelvin: { "k kelvin": 1 },
};

const UNITS = new Map(
  Object.entries(SPELLINGS).flatMap(([measures, sizes]) =>
    Object.entries(sizes).flatMap(([names, size]) =>
      names.split(" ").map((name): [string, Unit] => [name, { measures, size }]),
    ),
  ),
);

function simpleUnit(name: string): Unit | undefined {
  return UNITS.get(name) ?? (name.length > 2 ? UNITS.get(name.replace(/s$/, "")) : undefined);
}

/** The unit that folded text starts with, as in "mg", "km per hour" or "litres of water". */
export function unitOf(text: string): Unit | undefined {
  const spelled = text
    .replace("per cent", "%")
    .replace(/^(?:degrees?|°) (?=[cf])/, "")
    .replace(/ ?(?:\/|\bper\b) ?/g, "/")
    .replace(/^mph\b/, "mi/h")
    .replace(/^kph\b/, "km/h");
  const [top, ...divisors] = (spelled.split(" ", 1)[0] ?? "").split("/").map(simpleUnit);
  return divisors.reduce(
    (unit, by) => unit && by && { measures: `${unit.measures}/${by.measures}`, size: unit.size / by.size },
    top,
  );
}
