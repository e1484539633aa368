import { approximate, computed, type Tiers } from "./template.ts";

/** Arithmetic about unnamed drugs, graded by its number of steps. None of it is clinical advice. */
export const MEDICAL: Tiers = {
  easy: {
    tablets(random) {
      const [tablets, strength] = [random.int(2, 8), random.pick([2, 5, 10, 20, 25, 40, 50, 100, 200, 250])];
      return computed(
        `A dose is ${tablets * strength} mg. Each tablet holds ${strength} mg. How many tablets is that?`,
        tablets,
      );
    },
    daily_total(random) {
      const [dose, doses] = [5 * random.int(1, 20), random.int(2, 4)];
      return computed(
        `A patient takes ${dose} mg ${doses} times a day. How many mg is that a day?`,
        dose * doses,
        "mg",
      );
    },
    pulse(random) {
      const [beats, seconds] = [random.int(14, 30), random.pick([15, 20])];
      return computed(
        `A nurse counts ${beats} heartbeats in ${seconds} seconds. How many is that a minute?`,
        (beats * 60) / seconds,
      );
    },
    milligrams(random) {
      const grams = random.int(1, 40) / 4;
      return computed(`How many mg are in a dose of ${grams} g?`, 1000 * grams, "mg");
    },
    fluid_balance(random) {
      const [passed, kept] = [100 * random.int(5, 18), 100 * random.int(1, 9)];
      return computed(
        `A patient takes in ${passed + kept} mL and passes ${passed} mL. How many mL are kept?`,
        kept,
        "mL",
      );
    },
    pulse_pressure(random) {
      const [high, low] = [5 * random.int(21, 32), 5 * random.int(12, 18)];
      return computed(
        `Blood pressure is ${high}/${low}. By how many mmHg does the systolic exceed the diastolic?`,
        high - low,
        "mmHg",
      );
    },
  },
  medium: {
    divided_dose(random) {
      const [kilograms, perKilogram, hours] = [
        random.int(8, 45),
        12 * random.int(1, 6),
        random.pick([6, 8, 12]),
      ];
      return computed(
        `A ${kilograms} kg child gets ${perKilogram} mg/kg a day, in equal doses every ${hours} hours. How many mg is one dose?`,
        (kilograms * perKilogram * hours) / 24,
        "mg",
      );
    },
    syrup(random) {
      const [strength, spoons, days] = [25 * random.int(2, 10), random.int(2, 4), random.int(3, 14)];
      return computed(
        `A syrup holds ${strength} mg in 5 mL. How many mL give ${strength * spoons} mg twice a day for ${days} days?`,
        10 * spoons * days,
        "mL",
      );
    },
    body_mass_index(random) {
      const [kilograms, centimetres] = [random.int(48, 115), random.int(150, 198)];
      return approximate(
        `What is the body mass index of a person of ${kilograms} kg and ${centimetres} cm?`,
        kilograms / (centimetres / 100) ** 2,
      );
    },
    drip(random) {
      const [volume, hours, drops] = [
        50 * random.int(5, 30),
        random.int(2, 12),
        random.pick([10, 15, 20, 60]),
      ];
      return approximate(
        `${volume} mL must run in over ${hours} hours, at ${drops} drops per mL. How many drops a minute is that?`,
        (volume * drops) / (hours * 60),
      );
    },
    anion_gap(random) {
      const [sodium, chloride, bicarbonate] = [random.int(132, 148), random.int(92, 104), random.int(10, 26)];
      return computed(
        `Sodium is ${sodium}, chloride ${chloride} and bicarbonate ${bicarbonate} mmol/L. What is the anion gap, without potassium?`,
        sodium - chloride - bicarbonate,
      );
    },
    fever(random) {
      const fahrenheit = random.int(950, 1060) / 10;
      return approximate(
        `A thermometer reads ${fahrenheit} °F. What is that in °C?`,
        (fahrenheit - 32) / 1.8,
        "°C",
      );
    },
  },
  hard: {
    infusion(random) {
      const [kilograms, rate, drug, bag] = [
        random.int(45, 115),
        random.int(2, 15),
        100 * random.int(2, 8),
        random.pick([100, 250, 500]),
      ];
      return approximate(
        `A patient of ${kilograms} kg needs ${rate} mcg/kg/min from a bag of ${drug} mg in ${bag} mL. What is the pump's rate in mL/h?`,
        (kilograms * rate * 60 * bag) / (1000 * drug),
        "mL/h",
      );
    },
    clearance(random) {
      const [age, kilograms, creatinine] = [random.int(30, 88), random.int(48, 95), random.int(7, 28) / 10];
      const sex = random.pick(["man", "woman"]);
      return approximate(
        `By Cockcroft-Gault, what is the creatinine clearance in mL/min of a ${sex} aged ${age}, of ${kilograms} kg, with a serum creatinine of ${creatinine} mg/dL?`,
        (((140 - age) * kilograms) / (72 * creatinine)) * (sex === "woman" ? 0.85 : 1),
        "mL/min",
      );
    },
    predictive_value(random) {
      const [prevalence, sensitivity, specificity] = [
        random.int(1, 20),
        random.int(70, 99),
        random.int(75, 98),
      ];
      const found = prevalence * sensitivity;
      return approximate(
        `A disease affects ${prevalence}% of people. A test has sensitivity ${sensitivity}% and specificity ${specificity}%. What percentage of those who test positive have it?`,
        (100 * found) / (found + (100 - prevalence) * (100 - specificity)),
        "%",
      );
    },
    accumulation(random) {
      const [halfLife, dose, interval, doses] = [
        random.int(5, 20),
        50 * random.int(2, 12),
        random.pick([6, 8, 12]),
        random.int(3, 6),
      ];
      const kept = 0.5 ** (interval / halfLife);
      return approximate(
        `A drug has a half-life of ${halfLife} hours. ${dose} mg is injected into a vein every ${interval} hours. How many mg are in the body just after dose ${doses}?`,
        (dose * (1 - kept ** doses)) / (1 - kept),
        "mg",
      );
    },
    surface_dose(random) {
      const [dose, centimetres, kilograms] = [
        5 * random.int(4, 30),
        random.int(150, 195),
        random.int(48, 110),
      ];
      return approximate(
        `A dose is ${dose} mg per square metre of body surface. By Mosteller's formula, unrounded, how many mg is that at ${centimetres} cm and ${kilograms} kg?`,
        dose * Math.sqrt((centimetres * kilograms) / 3600),
        "mg",
      );
    },
  },
};
