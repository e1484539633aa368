// Model-written. No two splits share a sentence.
import type { Split } from "../../src/core/environment.ts";

export interface PuzzleWording {
  rules: string;
  zeroIsEven: string;
  says(speaker: number): string;
  one(named: string, isTruthful: boolean): string;
  two(named: string, differ: boolean): string;
  /** The parity is that of the truthful among those named. */
  many(named: string, parity: string): string;
  ask: string;
}

export const PUZZLE_WORDING: Record<Split, PuzzleWording> = {
  train: {
    rules:
      "Each resident of a street is a knight, who always tells the truth, or a knave, who always lies. They go by their house numbers, and each speaks once.",
    zeroIsEven: "Zero is an even number.",
    says: (speaker) => `${speaker} says:`,
    one: (named, isTruthful) => `${named} is a ${isTruthful ? "knight" : "knave"}.`,
    two: (named, differ) => `${named} are of ${differ ? "different kinds" : "the same kind"}.`,
    many: (named, parity) => `An ${parity} number of ${named} are knights.`,
    ask: "What is the sum of the knights' house numbers?",
  },
  validation: {
    rules:
      "Sensors, known by their numbers, report on each other. A sound sensor's report is true, and a broken one's is false. Here are all the sensors.",
    zeroIsEven: "A count of none is even.",
    says: (speaker) => `Sensor ${speaker}:`,
    one: (named, isTruthful) => `Sensor ${named} is ${isTruthful ? "sound" : "broken"}.`,
    two: (named, differ) => `Sensors ${named} are in ${differ ? "different states" : "the same state"}.`,
    many: (named, parity) => `Among ${named}, the count of sound sensors is ${parity}.`,
    ask: "Total the numbers of the sound sensors.",
  },
  test: {
    rules:
      "Every witness at an inquiry wears a numbered badge and makes one statement. An honest witness's statement is true. All the others are liars, whose statements are false.",
    zeroIsEven: "Having none counts as an even number.",
    says: (speaker) => `Witness ${speaker} states,`,
    one: (named, isTruthful) => `Witness ${named} is ${isTruthful ? "honest" : "a liar"}.`,
    two: (named, differ) =>
      `Of witnesses ${named}, ${differ ? "exactly one is" : "both or neither are"} honest.`,
    many: (named, parity) => `${named} include an ${parity} number of honest witnesses.`,
    ask: "Add up the badge numbers of the honest witnesses. What do they come to?",
  },
};
