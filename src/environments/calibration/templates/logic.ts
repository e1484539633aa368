import { times } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import { knights, lock, race } from "./puzzles.ts";
import { computed, type Draft, NAMES, type Tiers } from "./template.ts";

const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const COMPASS = ["north", "east", "south", "west"];
const TURNS = ["right", "around", "left"];
const THINGS = ["key", "coin", "ring", "map", "bell", "shell"];
const KINDS = ["blicks", "dorps", "fenns", "glips", "murks", "plims", "tazes", "wugs"];
const SWITCHES = ["p", "q", "r", "s", "t"];

function weekday(random: Random, minDays: number, maxDays: number): Draft {
  const [today, days, sign] = [random.int(0, 6), random.int(minDays, maxDays), random.pick([1, -1])];
  const when = sign > 0 ? `will it be in ${days} days` : `was it ${days} days ago`;
  return {
    question: `Today is ${DAYS[today]}. Which day ${when}?`,
    answer: DAYS.at((today + sign * days) % 7) as string,
  };
}

function turning(random: Random, count: number): Draft {
  const [start, quarters] = [random.int(0, 3), times(count, () => random.int(1, 3))];
  const turns = quarters.map((quarter) => TURNS[quarter - 1]).join(", then ");
  return {
    question: `You face ${COMPASS[start]} and turn ${turns}. Which way do you face?`,
    answer: COMPASS[quarters.reduce((facing, quarter) => facing + quarter, start) % 4] as string,
    choices: COMPASS,
  };
}

function swapping(random: Random, people: number, swaps: number): Draft {
  const [names, things] = [random.sample(NAMES, people), random.sample(THINGS, people)];
  const held = [...things];
  const trades = times(swaps, () => {
    const [a = 0, b = 0] = random.sample(times(people, Number), 2);
    [held[a], held[b]] = [held[b] as string, held[a] as string];
    return `${names[a]} with ${names[b]}`;
  });
  const start = names.map((name, who) => `${name} has a ${things[who]}`).join(", ");
  const asked = random.int(0, people - 1);
  return {
    question: `${start}. They swap, in this order: ${trades.join(", ")}. What does ${names[asked]} have now?`,
    answer: held[asked] as string,
  };
}

/** Easy takes one or two inferences; medium and hard need a search, or many steps kept in mind. */
export const LOGIC: Tiers = {
  easy: {
    tallest(random) {
      const [a = "", b, c = ""] = random.sample(NAMES, 3);
      const facts = random.shuffle([`${a} is taller than ${b}.`, `${b} is taller than ${c}.`]);
      const [end, answer] = random.pick([
        ["tallest", a],
        ["shortest", c],
      ] as const);
      return { question: `${facts.join(" ")} Who is ${end}?`, answer };
    },
    near_weekday: (random) => weekday(random, 2, 6),
    two_turns: (random) => turning(random, 2),
    one_swap: (random) => swapping(random, 3, 1),
    syllogism(random) {
      const [a, b, c] = random.sample(KINDS, 3);
      const [premise, answer] = random.pick([
        [`All ${b} are ${c}.`, "Yes"],
        [`No ${b} are ${c}.`, "No"],
        [`${random.pick(["All", "Some"])} ${c} are ${b}.`, "Cannot tell"],
      ] as const);
      return {
        question: `There are ${a}, and all of them are ${b}. ${premise} Are all ${a} ${c}?`,
        answer,
        choices: ["Yes", "No", "Cannot tell"],
      };
    },
  },
  medium: {
    race_of_four: (random) => race(random, 4),
    three_knights: (random) => knights(random, 3),
    far_weekday: (random) => weekday(random, 20, 400),
    many_turns: (random) => turning(random, 6),
    four_swaps: (random) => swapping(random, 4, 4),
    overlap(random) {
      const [both, tea, coffee, neither] = times(4, () => random.int(2, 25)) as [
        number,
        number,
        number,
        number,
      ];
      return computed(
        `Of ${both + tea + coffee + neither} people, ${both + tea} drink tea, ${both + coffee} drink coffee and ${neither} drink neither. How many drink both?`,
        both,
      );
    },
  },
  hard: {
    race_of_six: (random) => race(random, 6),
    six_knights: (random) => knights(random, 6),
    lock,
    ten_swaps: (random) => swapping(random, 6, 10),
    satisfying(random) {
      const clauses = times(5, () =>
        random
          .sample(times(SWITCHES.length, Number), random.int(2, 3))
          .map((bit) => ({ bit, value: random.int(0, 1) })),
      );
      const satisfying = times(2 ** SWITCHES.length, Number).filter((world) =>
        clauses.every((clause) => clause.some(({ bit, value }) => ((world >> bit) & 1) === value)),
      );
      const formula = clauses
        .map(
          (clause) =>
            `(${clause.map(({ bit, value }) => `${value ? "" : "not "}${SWITCHES[bit]}`).join(" or ")})`,
        )
        .join(" and ");
      return {
        question: `In how many of the 32 ways to make p, q, r, s and t true or false is this true?\n${formula}`,
        answer: String(satisfying.length),
      };
    },
  },
};
