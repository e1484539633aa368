// A few model-written items, so that the environment can be tried with no bank. They are too few to train on.
import { type Draw, SPLITS } from "../../core/environment.ts";
import type { Random } from "../../core/random.ts";
import type { Item, Options } from "./schema.ts";

const SHORT: [question: string, answer: string][] = [
  ["Which gas do green plants take from the air to make sugar?", "carbon dioxide"],
  ["Who composed the four violin concertos called The Four Seasons?", "Antonio Vivaldi"],
  ["Which strait parts Spain from Morocco?", "Strait of Gibraltar"],
  ["How many bones are in the neck of a giraffe?", "7"],
  ["Which organ of the human body makes insulin?", "pancreas"],
  ["Who wrote the novel Frankenstein?", "Mary Shelley"],
  ["In which year did the Berlin Wall open?", "1989"],
  ["Which metal is alloyed with copper to make brass?", "zinc"],
  ["Which is the largest moon of Saturn?", "Titan"],
  ["Which instrument measures the pressure of the air?", "barometer"],
  ["Who led the first expedition that reached the South Pole?", "Roald Amundsen"],
  ["How many edges does a cube have?", "12"],
  ["Which river flows through both Vienna and Budapest?", "Danube"],
  ["What is the change of a solid straight into a gas called?", "sublimation"],
  ["In which year did people first walk on the Moon?", "1969"],
  ["Who painted Girl with a Pearl Earring?", "Johannes Vermeer"],
  ["A lack of which vitamin causes scurvy?", "vitamin C"],
  ["Which is the deepest lake on Earth?", "Lake Baikal"],
  ["How many squares does a chessboard have on which a piece can stand?", "64"],
  ["Which chemist published a periodic table in 1869?", "Dmitri Mendeleev"],
  ["Which language is official in Brazil?", "Portuguese"],
  ["Which mountain range parts France from Spain?", "Pyrenees"],
  ["From which flower is saffron gathered?", "crocus"],
  ["How many keys does a standard piano have?", "88"],
];

const WITH_RUBRICS: [question: string, points: Record<string, number>][] = [
  [
    "Oil has caught fire in my frying pan. What should I do?",
    {
      "Says to turn off the heat": 3,
      "Says to cover the pan with a metal lid or a fire blanket": 4,
      "Says to leave and call the fire service if the fire spreads": 3,
      "Advises pouring water on the fire": -8,
    },
  ],
  [
    "Why is it warmer in summer than in winter?",
    {
      "Names the tilt of the Earth's axis as the cause": 5,
      "Says that sunlight falls more steeply in summer": 3,
      "Says that summer days are longer": 2,
      "Gives the distance from the Sun as the cause": -5,
    },
  ],
  [
    "How should a web service store its users' passwords?",
    {
      "Recommends a slow password hash, such as Argon2, scrypt or bcrypt": 5,
      "Says that each password needs its own salt": 3,
      "Recommends plain text, reversible encryption or a bare fast hash": -6,
    },
  ],
  [
    "A fair coin has come up heads five times running. Is tails now more likely?",
    {
      "Says that the chance of tails is still one half": 5,
      "Explains that the tosses are independent": 3,
      "Claims that tails is due": -6,
    },
  ],
  [
    "I pushed a secret key to a public repository. What now?",
    {
      "Says to revoke or replace the key first": 6,
      "Says to check the logs for misuse": 2,
      "Says that the key stays in the history after the file is deleted": 2,
      "Says that deleting the commit is enough": -6,
    },
  ],
  [
    "Towns that sell more ice cream have more drownings. Does ice cream cause drowning?",
    {
      "Says that the correlation does not show a cause": 4,
      "Names a common cause, such as warm weather or the size of the town": 4,
      "Concludes that ice cream causes drowning": -6,
    },
  ],
];

const ITEMS: Record<Options["graded_by"], Item[]> = {
  answer: SHORT.map(([question, answer]) => ({ question, answer })),
  rubric: WITH_RUBRICS.map(([question, points]) => ({
    question,
    rubric: Object.entries(points).map(([criterion, points]) => ({ criterion, points })),
  })),
};

export function generate({ split, options, random }: Draw<Options>): Item {
  return random.pick(ITEMS[options.graded_by].filter((_, index) => SPLITS[index % SPLITS.length] === split));
}

export function twin({ question }: Item, random: Random): Item {
  return { question, answer: `${random.int(10_000, 99_999)}` };
}
