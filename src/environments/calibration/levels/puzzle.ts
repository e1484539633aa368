// Each statement is an equation modulo 2: it fixes whether an odd or even number of its speaker and those
// it names are truthful. The statements are independent, so the puzzle has exactly one solution.
import { PUZZLE_WORDING, type PuzzleWording } from "../../../../data/calibration/puzzles.ts";
import type { Split } from "../../../core/environment.ts";
import { times } from "../../../core/generating.ts";
import { IndependentEquations } from "../../../core/independent-equations.ts";
import { sum } from "../../../core/numbers.ts";
import type { Random } from "../../../core/random.ts";
import type { Problem } from "./computation.ts";
import type { PuzzleKnobs } from "./knobs.ts";

const MIN_STREET_LENGTH = 99;
const NUMBERS_PER_HOUSE = 4;

interface Resident {
  house: number;
  index: number;
  isTruthful: boolean;
}

function claimOf(speaker: Resident, named: readonly Resident[], wording: PuzzleWording): string {
  const isOdd = named.filter(({ isTruthful }) => isTruthful).length % 2 === 1;
  const claimsOdd = isOdd === speaker.isTruthful;
  const houses = named.map(({ house }) => house).sort((a, b) => a - b);
  const last = houses.pop();
  if (houses.length === 0) return wording.one(`${last}`, claimsOdd);
  const listed = `${houses.join(", ")} and ${last}`;
  return houses.length === 1
    ? wording.two(listed, claimsOdd)
    : wording.many(listed, claimsOdd ? "odd" : "even");
}

/** Knights and knaves, on a street of any length. */
export function drawPuzzle(knobs: PuzzleKnobs, split: Split, random: Random): Problem | undefined {
  const wording = PUZZLE_WORDING[split];
  const numbers = times(Math.max(MIN_STREET_LENGTH, NUMBERS_PER_HOUSE * knobs.houses), (index) => index + 1);
  const residents = random
    .sample(numbers, knobs.houses)
    .sort((a, b) => a - b)
    .map((house, index) => ({ house, index, isTruthful: random.chance(0.5) }));
  const answer = sum(residents.filter(({ isTruthful }) => isTruthful).map(({ house }) => house));
  // Otherwise 0 would be the commonest answer on short streets.
  if (answer === 0) return undefined;

  const equations = new IndependentEquations();
  const statements = residents.map((speaker) => {
    const others = residents.filter((resident) => resident !== speaker);
    for (;;) {
      // Both an odd and an even count can be drawn, so some draw is independent.
      const named = random.sample(others, knobs.named - random.int(0, 1));
      if (!equations.add([speaker, ...named].map(({ index }) => index))) continue;
      return `${wording.says(speaker.house)} "${claimOf(speaker, named, wording)}"`;
    }
  });
  const rules = knobs.named > 2 ? `${wording.rules} ${wording.zeroIsEven}` : wording.rules;
  return { question: [rules, ...statements, wording.ask].join("\n"), answer: String(answer) };
}
