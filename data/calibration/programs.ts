// Model-written. No two splits share a name or a sentence.
import type { Split } from "../../src/core/environment.ts";

export interface ProgramWording {
  variables: string[];
  lists: string[];
  counters: string[];
  ask: string[];
  askGiven(firstLine: number): string;
}

export const PROGRAM_WORDING: Record<Split, ProgramWording> = {
  train: {
    variables: [
      "acc",
      "carry",
      "total",
      "left",
      "right",
      "state",
      "key",
      "mix",
      "low",
      "high",
      "base",
      "tag",
    ],
    lists: ["cells", "table", "buffer"],
    counters: ["i", "step"],
    ask: ["What does this Python program print?", "Give the output of this Python code."],
    askGiven: (line) =>
      `This Python program was run once, and first printed ${line}. What did it print next?`,
  },
  validation: {
    variables: ["first", "second", "pivot", "gain", "shift", "probe", "score", "rest"],
    lists: ["slots", "window"],
    counters: ["k", "turn"],
    ask: ["Trace the Python script below. Which number comes out?"],
    askGiven: (line) =>
      `In one run of the Python script below, line one of the output read ${line}. What did line two read?`,
  },
  test: {
    variables: ["head", "tail", "salt", "check", "offset", "weight", "cursor", "mark", "tally", "drift"],
    lists: ["ring", "pool", "bins"],
    counters: ["n", "tick"],
    ask: [
      "Which number is written when the following Python is run?",
      "Work out what the Python below outputs.",
    ],
    askGiven: (line) =>
      `Someone ran the following Python once. Of the two numbers that it wrote, the earlier was ${line}. Which was the later?`,
  },
};
