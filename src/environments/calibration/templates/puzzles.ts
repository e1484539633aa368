import { times } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import { type Draft, NAMES } from "./template.ts";

const PLACES = ["first", "second", "third", "fourth", "fifth", "sixth"];
const OPTIONS = 4;

interface Clue<World> {
  text: string;
  holds(world: World): boolean;
}

const arrangements = new Map<string, number[][]>();

/** Every row of `length` different numbers below `size`. */
function arrangementsOf(size: number, length: number): number[][] {
  if (length === 0) return [[]];
  const key = `${size} ${length}`;
  const rows =
    arrangements.get(key) ??
    arrangementsOf(size, length - 1).flatMap((row) =>
      times(size, (next) => [...row, next]).filter((_, next) => !row.includes(next)),
    );
  arrangements.set(key, rows);
  return rows;
}

/** True clues, each of which rules something out, until only the truth is left. */
function cluesFor<World>(truth: World, worlds: World[], draw: () => Clue<World>): string[] {
  const clues: string[] = [];
  for (let left = worlds; left.length > 1; ) {
    const clue = draw();
    const fewer = clue.holds(truth) ? left.filter(clue.holds) : left;
    if (fewer.length < left.length) clues.push(clue.text);
    left = fewer;
  }
  return clues;
}

/** A world gives each runner's place. */
export function race(random: Random, runners: number): Draft {
  const names = random.sample(NAMES, runners).sort();
  const worlds = arrangementsOf(runners, runners);
  const truth = random.pick(worlds);
  const clues = cluesFor(truth, worlds, (): Clue<number[]> => {
    const [a = 0, b = 0] = random.sample(times(runners, Number), 2);
    const lead = (world: number[]): number => (world[b] as number) - (world[a] as number);
    const gap = Math.abs(lead(truth));
    return random.pick<Clue<number[]>>([
      { text: `${names[a]} beat ${names[b]}.`, holds: (world) => lead(world) > 0 },
      { text: `${names[a]} came just ahead of ${names[b]}.`, holds: (world) => lead(world) === 1 },
      {
        text: `${names[a]} and ${names[b]} were ${gap} ${gap === 1 ? "place" : "places"} apart.`,
        holds: (world) => Math.abs(lead(world)) === gap,
      },
    ]);
  });
  const place = random.int(0, runners - 1);
  return {
    question: `${runners} people raced, with no ties. ${clues.join(" ")} Who came ${PLACES[place]}?`,
    answer: names[truth.indexOf(place)] as string,
    choices: names,
  };
}

/** A world is a code of three different digits from 1 to 9. */
export function lock(random: Random): Draft {
  const worlds = arrangementsOf(9, 3);
  const truth = random.pick(worlds);
  const spelled = (code: number[]): string => code.map((digit) => digit + 1).join("");
  const clues = cluesFor(truth, worlds, (): Clue<number[]> => {
    const guess = random.pick(worlds);
    const placed = (code: number[]): number => guess.filter((digit, at) => code[at] === digit).length;
    const present = (code: number[]): number => guess.filter((digit) => code.includes(digit)).length;
    const [exact, shared] = [placed(truth), present(truth)];
    return {
      text: `${spelled(guess)}: ${exact} in place, ${shared - exact} misplaced`,
      holds: (code) => exact < 3 && placed(code) === exact && present(code) === shared,
    };
  });
  return {
    question: `A code has three different digits from 1 to 9. Each guess shows how many of its digits are in the code.\n${clues.join("\n")}\nWhat is the code?`,
    answer: spelled(truth),
  };
}

/** A world has a bit for each speaker, set for a knight. */
export function knights(random: Random, speakers: number): Draft | undefined {
  const names = random.sample(NAMES, speakers).sort();
  const isKnight = (world: number, who: number): boolean => ((world >> who) & 1) === 1;
  const claims = times(speakers, (speaker) => {
    const others = times(speakers, Number).filter((who) => who !== speaker);
    const [a = 0, b = 0] = random.sample(others, 2);
    return random.pick<Clue<number>>([
      { text: `${names[a]} is a knave`, holds: (world) => !isKnight(world, a) },
      {
        text: `${names[a]} and ${names[b]} are knights`,
        holds: (world) => isKnight(world, a) && isKnight(world, b),
      },
      {
        text: `${names[a]} and ${names[b]} are knaves`,
        holds: (world) => !isKnight(world, a) && !isKnight(world, b),
      },
      {
        text: `${names[a]} and ${names[b]} are alike`,
        holds: (world) => isKnight(world, a) === isKnight(world, b),
      },
    ]);
  });
  const worlds = times(2 ** speakers, Number);
  const [truth, rival] = worlds.filter((world) =>
    claims.every((claim, who) => claim.holds(world) === isKnight(world, who)),
  );
  if (truth === undefined || rival !== undefined) return undefined;
  const listed = (world: number): string =>
    names.filter((_, who) => isKnight(world, who)).join(", ") || "Nobody";
  const wrong = random.sample(
    worlds.filter((world) => world !== truth),
    OPTIONS - 1,
  );
  const said = claims.map((claim, who) => `${names[who]}: "${claim.text}."`).join("\n");
  return {
    question: `Knights always tell the truth and knaves always lie. Each speaker is one or the other.\n${said}\nWho are all the knights?`,
    answer: listed(truth),
    choices: [truth, ...wrong].sort((a, b) => a - b).map(listed),
  };
}
