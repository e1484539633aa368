import { sum } from "../../../core/numbers.ts";
import { approximate, computed, type Tiers, tidy } from "./template.ts";

const ATOMIC_MASSES: Record<string, number> = {
  H: 1,
  C: 12,
  N: 14,
  O: 16,
  Na: 23,
  Mg: 24,
  P: 31,
  S: 32,
  K: 39,
  Ca: 40,
};
const COMPOUNDS =
  "H2O CO2 NH3 CH4 H2SO4 HNO3 NaOH CaCO3 C2H6O C6H12O6 H3PO4 KNO3 MgSO4 Na2CO3 C3H8 C2H4O2 NaHCO3 K2SO4 C8H18 N2O4 C6H6 CH4N2O C12H22O11 C9H8O4".split(
    " ",
  );

function atomsOf(formula: string): [element: string, count: number][] {
  return [...formula.matchAll(/([A-Z][a-z]?)(\d*)/g)].map(([, element = "", count]) => [
    element,
    Number(count || 1),
  ]);
}

/** Easy applies one law, medium a law with a conversion or a power, and hard several laws in turn. */
export const SCIENCE: Tiers = {
  easy: {
    speed(random) {
      const [speed, seconds] = [random.int(2, 15), random.int(2, 10)];
      return computed(
        `A cart rolls ${speed * seconds} m in ${seconds} s. What is its speed in m/s?`,
        speed,
        "m/s",
      );
    },
    force(random) {
      const [mass, gain] = [random.int(2, 12), random.int(2, 10)];
      return computed(`What force in newtons accelerates ${mass} kg at ${gain} m/s^2?`, mass * gain, "N");
    },
    voltage(random) {
      const [amps, ohms] = [random.int(2, 9), random.int(2, 20)];
      return computed(
        `${amps} A flows through ${ohms} ohms. What is the voltage in volts?`,
        amps * ohms,
        "V",
      );
    },
    neutrons(random) {
      const protons = random.int(3, 30);
      const neutrons = protons + random.int(0, Math.ceil(protons / 6));
      return computed(
        `An atom has ${protons} protons and mass number ${protons + neutrons}. How many neutrons has it?`,
        neutrons,
      );
    },
    atoms(random) {
      const formula = random.pick(COMPOUNDS);
      const atoms = sum(atomsOf(formula).map(([, count]) => count));
      return { question: `How many atoms are in the formula ${formula}?`, answer: String(atoms) };
    },
    metres(random) {
      const metres = random.int(2, 40);
      return computed(`How many centimetres are in ${metres} m?`, 100 * metres, "cm");
    },
  },
  medium: {
    kinetic_energy(random) {
      const [grams, speed] = [200 * random.int(1, 12), random.int(3, 25)];
      return computed(
        `A ${grams} g ball moves at ${speed} m/s. What is its kinetic energy in joules?`,
        (grams * speed ** 2) / 2000,
        "J",
      );
    },
    moles(random) {
      const [formula, moles] = [random.pick(COMPOUNDS), random.int(2, 9)];
      const atoms = atomsOf(formula);
      const masses = [...new Set(atoms.map(([element]) => `${element} ${ATOMIC_MASSES[element]}`))].join(
        ", ",
      );
      const molarMass = sum(atoms.map(([element, count]) => count * (ATOMIC_MASSES[element] as number)));
      return computed(
        `What is the mass in grams of ${moles} mol of ${formula}? Atomic masses: ${masses}.`,
        moles * molarMass,
        "g",
      );
    },
    half_life(random) {
      const [left, halvings, days] = [random.int(3, 25), random.int(2, 6), random.int(3, 15)];
      return computed(
        `An isotope has a half-life of ${days} days. How many grams of ${left * 2 ** halvings} g are left after ${halvings * days} days?`,
        left,
        "g",
      );
    },
    heating(random) {
      const [grams, from, rise] = [50 * random.int(1, 12), random.int(5, 30), random.int(8, 60)];
      return computed(
        `How many joules warm ${grams} g of water from ${from} °C to ${from + rise} °C, at 4.2 J per gram per degree?`,
        4.2 * grams * rise,
        "J",
      );
    },
    dilution(random) {
      const [volume, weak, factor] = [10 * random.int(2, 25), random.int(1, 8) / 10, random.int(2, 9)];
      return computed(
        `How many mL of water must be added to ${volume} mL of a ${tidy(weak * factor)} mol/L solution to make it ${weak} mol/L?`,
        volume * (factor - 1),
        "mL",
      );
    },
    energy_use(random) {
      const [watts, minutes] = [20 * random.int(2, 60), random.int(2, 45)];
      return computed(
        `How many kilojoules does a ${watts} W heater use in ${minutes} minutes?`,
        (watts * minutes * 60) / 1000,
        "kJ",
      );
    },
  },
  hard: {
    circuit(random) {
      const [volts, series, first, second] = [
        random.int(40, 240),
        random.int(2, 15),
        random.int(6, 30),
        random.int(31, 70),
      ];
      const pair = (first * second) / (first + second);
      return approximate(
        `A ${volts} V source feeds a ${series} ohm resistor in series with a parallel pair of ${first} and ${second} ohms. How many watts does the smaller of the pair use?`,
        ((volts * pair) / (series + pair)) ** 2 / first,
        "W",
      );
    },
    combustion(random) {
      const [grams, carbons] = [random.int(15, 400), random.int(2, 12)];
      const hydrogens = 2 * carbons + 2;
      return approximate(
        `How many grams of oxygen burn ${grams} g of C${carbons}H${hydrogens} completely? Atomic masses: C 12, H 1, O 16.`,
        (grams / (12 * carbons + hydrogens)) * (carbons + hydrogens / 4) * 32,
        "g",
      );
    },
    collision(random) {
      const [moving, speed, still] = [random.int(2, 19), random.int(4, 30), random.int(2, 19)];
      return approximate(
        `A ${moving} kg cart at ${speed} m/s hits a resting ${still} kg cart, and they stick. How many joules of kinetic energy are lost?`,
        (moving * still * speed ** 2) / (2 * (moving + still)),
        "J",
      );
    },
    melting(random) {
      const [ice, water, warm] = [random.int(15, 70), 10 * random.int(25, 80), random.int(40, 90)];
      return approximate(
        `${ice} g of ice at 0 °C melts in ${water} g of water at ${warm} °C. Melting takes 334 J/g, and water 4.2 J per gram per degree. No heat escapes. What is the final temperature in °C?`,
        (water * 4.2 * warm - ice * 334) / (4.2 * (water + ice)),
        "°C",
      );
    },
    stopping(random) {
      const [speed, reaction, braking] = [random.int(35, 130), random.int(6, 18) / 10, random.int(4, 9)];
      return approximate(
        `A driver at ${speed} km/h takes ${reaction} s to react, then brakes at ${braking} m/s^2. How many metres does the car go in all before it stops?`,
        (speed / 3.6) * reaction + (speed / 3.6) ** 2 / (2 * braking),
        "m",
      );
    },
    gas(random) {
      const [litres, before, cold] = [random.int(12, 90), random.int(95, 180), random.int(5, 35)];
      const [after, hot] = [random.int(200, 450), random.int(60, 250)];
      return approximate(
        `An ideal gas fills ${litres} L at ${before} kPa and ${cold} °C. How many litres does it fill at ${after} kPa and ${hot} °C? Take 0 °C as 273 K.`,
        (litres * before * (hot + 273)) / (after * (cold + 273)),
        "L",
      );
    },
  },
};
