// Model-written. No two splits share a name or a sentence.
import type { Split } from "../../src/core/environment.ts";

export interface LedgerWording {
  depots: string[];
  opening(stocks: string): string;
  lottery(depot: string, lots: string): string;
  once: string;
  daily(days: number): string;
  shortage: string;
  share: ((from: string, fraction: string, to: string) => string)[];
  fixed: ((from: string, amount: number, to: string) => string)[];
  remainder: ((watched: string, factor: number, divisor: number, from: string, to: string) => string)[];
  conditional: ((watched: string, from: string, ifEven: number, to: string, ifOdd: number) => string)[];
  evidence(depot: string, parity: string): string;
  ask(depot: string): string;
  askProduct(first: string, second: string): string;
}

export const LEDGER_WORDING: Record<Split, LedgerWording> = {
  train: {
    depots: "Ashby Brill Corfe Dent Elham Frome Goole Hythe Ilkley Jarrow Kelso Louth".split(" "),
    opening: (stocks) => `Depots start with these numbers of crates: ${stocks}.`,
    lottery: (depot, lots) =>
      `${depot} starts with the number on a slip drawn at random, unseen, from a hat. The slips are: ${lots}.`,
    once: "These transfers are made in order.",
    daily: (days) => `These transfers are made in order every day, for ${days} days.`,
    shortage: "A depot with too few crates sends all it has.",
    share: [
      (from, fraction, to) => `${from} sends ${fraction} of its crates, rounded down, to ${to}.`,
      (from, fraction, to) => `From ${from}, ${fraction} of the crates (rounded down) go to ${to}.`,
    ],
    fixed: [
      (from, amount, to) => `${from} sends ${amount} crates to ${to}.`,
      (from, amount, to) => `From ${from}, ${amount} crates go to ${to}.`,
    ],
    remainder: [
      (watched, factor, divisor, from, to) =>
        `Multiply ${watched}'s stock by ${factor} and divide by ${divisor}. ${from} sends as many crates as the remainder to ${to}.`,
    ],
    conditional: [
      (watched, from, ifEven, to, ifOdd) =>
        `If ${watched}'s stock is even, ${from} sends ${ifEven} crates to ${to}. If not, ${to} sends ${ifOdd} to ${from}.`,
    ],
    evidence: (depot, parity) => `At the end, ${depot}'s stock turns out to be ${parity}.`,
    ask: (depot) => `How many crates does ${depot} have at the end?`,
    askProduct: (first, second) => `What is ${first}'s final stock multiplied by ${second}'s?`,
  },
  validation: {
    depots: "Alder Birch Cedar Elm Hazel Larch Maple Oak Rowan Willow".split(" "),
    opening: (stocks) => `Some libraries, named after trees, begin with this many books: ${stocks}.`,
    lottery: (depot, lots) =>
      `${depot} begins with as many as are on a card, cut blindly from a shuffled pack of these cards: ${lots}.`,
    once: "They go once through this list, from top to bottom.",
    daily: (days) => `They go through this list, from top to bottom, once a week for ${days} weeks.`,
    shortage: "One that is short of books hands over what it holds.",
    share: [(from, fraction, to) => `${from} hands ${fraction} of its books, rounding down, over to ${to}.`],
    fixed: [(from, amount, to) => `${from} hands ${amount} books over to ${to}.`],
    remainder: [
      (watched, factor, divisor, from, to) =>
        `Take the count at ${watched} times ${factor}, modulo ${divisor}: ${from} hands that many over to ${to}.`,
    ],
    conditional: [
      (watched, from, ifEven, to, ifOdd) =>
        `Should the count at ${watched} be even, ${from} hands ${ifEven} over to ${to}; should it be odd, ${to} hands ${ifOdd} over to ${from}.`,
    ],
    evidence: (depot, parity) => `Afterwards the count at ${depot} is seen to be ${parity}.`,
    ask: (depot) => `Find the count at ${depot} afterwards.`,
    askProduct: (first, second) => `Find the count at ${first} times the count at ${second} afterwards.`,
  },
  test: {
    depots: "Marlow Neath Oban Penryn Rhyl Selby Tenby Usk Ventnor Wick Yarm Zennor".split(" "),
    opening: (stocks) => `A grain merchant's stores open with this many sacks each: ${stocks}.`,
    lottery: (depot, lots) =>
      `The opening figure for ${depot} is kept secret. It was read off one ball, picked by chance from an urn of these balls: ${lots}.`,
    once: "The merchant carries out the steps below, one after another.",
    daily: (days) =>
      `On each of ${days} nights, the merchant carries out the steps below, one after another.`,
    shortage: "Where a store cannot supply the full amount, whatever is in it is moved.",
    share: [
      (from, fraction, to) =>
        `Of the sacks at ${from}, move ${fraction} to ${to}, rounding the number moved down.`,
      (from, fraction, to) =>
        `${from} ships ${fraction} of what it holds to ${to} (round the shipment down).`,
    ],
    fixed: [
      (from, amount, to) => `Of the sacks at ${from}, move ${amount} to ${to}.`,
      (from, amount, to) => `${from} ships ${amount} sacks to ${to}.`,
    ],
    remainder: [
      (watched, factor, divisor, from, to) =>
        `Find the remainder when the number at ${watched} times ${factor} is divided by ${divisor}, and move that many sacks from ${from} to ${to}.`,
    ],
    conditional: [
      (watched, from, ifEven, to, ifOdd) =>
        `When ${watched} holds an even number, ${from} ships ${ifEven} sacks to ${to}; otherwise ${to} ships ${ifOdd} to ${from}.`,
    ],
    evidence: (depot, parity) => `When all is done, a clerk finds an ${parity} number of sacks at ${depot}.`,
    ask: (depot) => `Give the closing number of sacks at ${depot}.`,
    askProduct: (first, second) =>
      `Give the product of the closing numbers of sacks at ${first} and ${second}.`,
  },
};
