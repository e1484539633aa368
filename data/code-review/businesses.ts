// Model-written. What a generated program is about. Splits share no business.

export interface Unit {
  name: string;
  /** One of it is 10 to this power of the base unit. */
  power: number;
}

export interface Business {
  title: string;
  units: readonly Unit[];
  /** The input has a record for each of some of these, */
  records: readonly string[];
  /** and each record has an amount for each of some of these. */
  amounts: readonly string[];
}

function units(powers: Record<string, number>): Unit[] {
  return Object.entries(powers).map(([name, power]) => ({ name, power }));
}

const VOLUME = units({ millilitres: -3, centilitres: -2, litres: 0, hectolitres: 2 });
const MASS = units({ grams: -3, kilograms: 0, tonnes: 3 });
const LENGTH = units({ millimetres: -3, centimetres: -2, metres: 0, kilometres: 3 });
const ENERGY = units({ "watt-hours": -3, "kilowatt-hours": 0, "megawatt-hours": 3 });

function business(title: string, units: Unit[], records: string, amounts: string): Business {
  return { title, units, records: records.split(" "), amounts: amounts.split(" ") };
}

export const BUSINESSES: Record<"train" | "validation" | "test", readonly Business[]> = {
  train: [
    business(
      "a dairy's daily volumes",
      VOLUME,
      "morning midday evening night",
      "skim whole cream whey kefir yoghurt buttermilk rinse",
    ),
    business(
      "a grain terminal's loads",
      MASS,
      "rail road barge ship",
      "wheat barley oats rye maize millet spelt chaff",
    ),
    business(
      "a cable works' output",
      LENGTH,
      "lineA lineB lineC lineD",
      "copper fibre coax ribbon armoured flex earth offcut",
    ),
    business(
      "a campus's electricity use",
      ENERGY,
      "library gym labs halls",
      "lighting heating cooling lifts servers kitchen pumps chargers",
    ),
  ],
  validation: [
    business(
      "a fuel depot's deliveries",
      VOLUME,
      "harbour airfield motorway town",
      "diesel petrol kerosene ethanol propane additive lubricant slops",
    ),
    business(
      "a quarry's shipments",
      MASS,
      "upperPit lowerPit crusher yard",
      "gravel sand granite slate lime clay ballast spoil",
    ),
  ],
  test: [
    business(
      "a brewery's cellar book",
      VOLUME,
      "cask keg bottle tank",
      "lager stout porter bitter mild saison cider ullage",
    ),
    business(
      "a recycling centre's weighings",
      MASS,
      "kerbside trade dropOff skips",
      "glass paper card steel tins timber textiles rubble",
    ),
    business(
      "a weaving mill's production",
      LENGTH,
      "looms dyehouse finishing stockroom",
      "linen denim tweed satin canvas velvet muslin selvedge",
    ),
    business(
      "a power company's metering",
      ENERGY,
      "north south east west",
      "solar wind hydro tidal biogas battery imported losses",
    ),
  ],
};
