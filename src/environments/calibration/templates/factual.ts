import type { FactTable } from "../../../../data/calibration/fact.ts";
import { ELEMENTS, GENERAL } from "../../../../data/calibration/general.ts";
import { YEARS } from "../../../../data/calibration/history.ts";
import { CAPITALS, LANDMARKS } from "../../../../data/calibration/places.ts";
import { AUTHORS, COMPOSERS, PAINTERS } from "../../../../data/calibration/works.ts";
import type { Difficulty } from "../schema.ts";
import { type Draft, type Templates, type Tiers, withAliases } from "./template.ts";

function aboutPerson(question: string, names: string): Draft {
  const surname = names.split("|")[0]?.split(" ").at(-1);
  return withAliases(question, `${names}|${surname}`);
}

const RELATIONS: [FactTable, (subject: string, answers: string) => Draft][] = [
  [CAPITALS, (country, city) => withAliases(`What is the capital of ${country}?`, city)],
  [LANDMARKS, (place, country) => withAliases(`In which country is ${place}?`, country)],
  [AUTHORS, (title, names) => aboutPerson(`Who wrote "${title}"?`, names)],
  [PAINTERS, (title, names) => aboutPerson(`Who painted "${title}"?`, names)],
  [COMPOSERS, (title, names) => aboutPerson(`Who composed "${title}"?`, names)],
  [YEARS, (event, year) => withAliases(`In which year did ${event}?`, year)],
  [ELEMENTS, (symbol, name) => withAliases(`Which element has the symbol ${symbol}?`, name)],
  [GENERAL, withAliases],
];

export function factsOf(difficulty: Difficulty): Draft[] {
  return RELATIONS.flatMap(([table, draft]) =>
    Object.entries(table[difficulty]).map(([subject, answers]) => draft(subject, answers)),
  );
}

/** Every fact is as likely as any other of its difficulty, whatever the size of its table. */
function tier(difficulty: Difficulty): Templates {
  let facts: Draft[] | undefined;
  return {
    fact(random) {
      facts ??= factsOf(difficulty);
      return random.pick(facts);
    },
  };
}

/** The harder a fact, the more seldom it is written about. */
export const FACTUAL: Tiers = { easy: tier("easy"), medium: tier("medium"), hard: tier("hard") };
