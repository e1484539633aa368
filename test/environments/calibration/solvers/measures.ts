import { groupsIn, only, reaching, repeated, upTo } from "./searching.ts";

const atomsIn = (formula) =>
  formula.replace(/([A-Z][a-z]?)(\d+)/g, (_, atom, count) => atom.repeat(count)).match(/[A-Z][a-z]?/g);
const MASS_NUMBERS = { H: 1, C: 12, N: 14, O: 16, Na: 23, Mg: 24, P: 31, S: 32, K: 39, Ca: 40 };
const massOf = (formula) => atomsIn(formula).reduce((mass, atom) => mass + MASS_NUMBERS[atom], 0);
const energy = (kilograms, speed) => (kilograms * speed * speed) / 2;

/** Each solves a law backwards, or follows the process step by step, where its template has a closed form. */
export const SCIENCE = {
  speed: ([metres, seconds]) => reaching(metres, (speed) => repeated(seconds, speed)),
  force: ([mass, gain]) => reaching(gain, (force) => force / mass),
  voltage: ([amps, ohms]) => reaching(amps, (volts) => volts / ohms),
  neutrons: ([protons, nucleons]) => upTo(nucleons).slice(protons).length,
  atoms: (_, question) => atomsIn(/formula (\w+)/.exec(question)[1]).length,
  metres: ([metres]) => repeated(metres, 100),
  kinetic_energy: ([grams, speed]) => energy(grams / 1000, speed),
  moles([moles], question) {
    for (const [atom, mass] of groupsIn(question, /([A-Z][a-z]?) (\d+)[,.]/g)) {
      if (MASS_NUMBERS[atom] !== Number(mass)) throw new Error(`The mass of ${atom} is not ${mass}`);
    }
    return repeated(moles, massOf(/mol of (\w+)/.exec(question)[1]));
  },
  half_life: ([halfLife, grams, days]) => grams * Math.exp((-Math.LN2 * days) / halfLife),
  heating: ([grams, from, to, capacity]) => reaching(to, (joules) => from + joules / capacity / grams),
  dilution: ([volume, strong, weak]) => reaching(volume * strong, (water) => (volume + water) * weak),
  energy_use: ([watts, minutes]) => (watts / 1000) * (minutes / 60) * 3600,
  circuit([volts, series, first, second]) {
    const across = reaching(volts, (pair) => pair + series * (pair / first + pair / second));
    return across * (across / Math.min(first, second));
  },
  combustion([grams, carbons, hydrogens]) {
    const fuel = massOf(`C${carbons}H${hydrogens}`);
    const products = carbons * massOf("CO2") + (hydrogens / 2) * massOf("H2O");
    return (grams * products) / fuel - grams;
  },
  collision([moving, speed, still]) {
    const together = reaching(moving * speed, (after) => (moving + still) * after);
    return energy(moving, speed) - energy(moving + still, together);
  },
  melting: ([ice, , water, warm, latent, capacity]) =>
    reaching(0, (end) => ice * (latent + capacity * end) - water * capacity * (warm - end)),
  stopping([kmPerHour, reaction, braking]) {
    const speed = (kmPerHour * 1000) / 3600;
    const time = reaching(speed, (seconds) => braking * seconds);
    return speed * (reaction + time) - (braking * time * time) / 2;
  },
  gas([litres, before, cold, after, hot, , zero]) {
    const moles = (before * litres) / (8.314 * (cold + zero));
    return reaching(moles * 8.314 * (hot + zero), (volume) => after * volume);
  },
};

export const MEDICAL = {
  tablets: ([dose, strength]) => only(upTo(20), (tablets) => repeated(tablets, strength) === dose),
  daily_total: ([dose, doses]) => repeated(doses, dose),
  pulse: ([beats, seconds]) => repeated(upTo(60).filter((second) => second % seconds === 0).length, beats),
  milligrams: ([grams]) => Number(`${grams}e3`),
  fluid_balance: ([taken, passed]) => reaching(taken, (kept) => kept + passed),
  pulse_pressure: ([high, low]) => upTo(high, low + 1).length,
  divided_dose: ([kilograms, daily, hours]) =>
    reaching(daily, (dose) => (upTo(24).filter((hour) => hour % hours === 0).length * dose) / kilograms),
  syrup: ([strength, spoon, dose, days]) =>
    reaching(repeated(days, dose + dose), (volume) => (volume / spoon) * strength),
  body_mass_index: ([kilograms, height]) => reaching(kilograms * 10_000, (index) => index * height * height),
  drip: ([volume, hours, drops]) => reaching(volume, (rate) => repeated(hours, (60 * rate) / drops)),
  anion_gap: ([sodium, chloride, bicarbonate]) => reaching(sodium, (gap) => gap + chloride + bicarbonate),
  fever: ([fahrenheit]) => reaching(fahrenheit, (celsius) => (celsius * 9) / 5 + 32),
  infusion: ([kilograms, needed, drug, bag]) =>
    reaching(needed / 1e6, (rate) => ((rate / bag) * (drug / 1000)) / 60 / kilograms),
  clearance: ([age, kilograms, creatinine], question) =>
    reaching(
      (140 - age) * kilograms * (question.includes(" woman ") ? 85 : 100),
      (cleared) => cleared * 7200 * creatinine,
    ),
  predictive_value([prevalence, sensitivity, specificity]) {
    const odds = (prevalence / (100 - prevalence)) * (sensitivity / (100 - specificity));
    return (100 * odds) / (1 + odds);
  },
  accumulation: ([halfLife, dose, hours, doses]) =>
    upTo(doses).reduce((body) => body * Math.exp((-Math.LN2 * hours) / halfLife) + dose, 0),
  surface_dose: ([dose, height, kilograms]) =>
    reaching(height * kilograms, (total) => ((60 * total) / dose) * Math.abs((60 * total) / dose)),
};
