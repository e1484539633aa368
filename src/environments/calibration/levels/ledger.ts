import { LEDGER_WORDING, type LedgerWording } from "../../../../data/calibration/ledgers.ts";
import type { Split } from "../../../core/environment.ts";
import { times } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import { type Computation, type Lottery, type Result, rangeOfDigits } from "./computation.ts";
import type { LedgerKnobs } from "./knobs.ts";

const FRACTIONS = ["half", "a third", "a quarter", "a fifth", "a sixth", "a seventh"];
const MAX_AMOUNT = 99;
const DIVISORS = [53, 59, 61, 67, 71, 73, 79, 83, 89, 97];

type Stocks = Map<string, number>;

/** What a transfer is made of. The three depots differ. */
interface Parts {
  from: string;
  to: string;
  watched: string;
  /** The most that a stated amount may be. */
  largest: number;
  wording: LedgerWording;
  random: Random;
}

interface Transfer {
  text: string;
  run(stocks: Stocks): void;
}

const stockOf = (stocks: Stocks, depot: string): number => stocks.get(depot) as number;

function move(stocks: Stocks, from: string, to: string, wanted: number): void {
  const amount = Math.min(wanted, stockOf(stocks, from));
  stocks.set(from, stockOf(stocks, from) - amount);
  stocks.set(to, stockOf(stocks, to) + amount);
}

function share({ from, to, wording, random }: Parts): Transfer {
  const index = random.int(0, FRACTIONS.length - 1);
  return {
    text: random.pick(wording.share)(from, FRACTIONS[index] as string, to),
    run: (stocks) => move(stocks, from, to, Math.floor(stockOf(stocks, from) / (index + 2))),
  };
}

function fixed({ from, to, largest, wording, random }: Parts): Transfer {
  const amount = random.int(2, largest);
  return {
    text: random.pick(wording.fixed)(from, amount, to),
    run: (stocks) => move(stocks, from, to, amount),
  };
}

function conditional({ from, to, watched, largest, wording, random }: Parts): Transfer {
  const [ifEven, ifOdd] = [random.int(2, largest), random.int(2, largest)];
  return {
    text: random.pick(wording.conditional)(watched, from, ifEven, to, ifOdd),
    run: (stocks) =>
      stockOf(stocks, watched) % 2 === 0 ? move(stocks, from, to, ifEven) : move(stocks, to, from, ifOdd),
  };
}

/** Shares make an error fade. With a remainder, a stock that is off by one moves a very different amount. */
function remainder({ from, to, watched, wording, random }: Parts): Transfer {
  const [factor, divisor] = [random.int(7, 39), random.pick(DIVISORS)];
  return {
    text: random.pick(wording.remainder)(watched, factor, divisor, from, to),
    run: (stocks) => move(stocks, from, to, (stockOf(stocks, watched) * factor) % divisor),
  };
}

/** In the order in which levels add them. */
const TRANSFER_KINDS = [share, fixed, remainder, conditional, remainder, share];

/** Depots pass goods round in a daily routine. Each kind of transfer forms a ring, so that no depot runs dry. */
export function drawLedger(knobs: LedgerKnobs, split: Split, random: Random): Computation {
  const wording = LEDGER_WORDING[split];
  const depots = random.sample(wording.depots, knobs.depots);
  const [smallest, largest] = rangeOfDigits(knobs.digits);
  const startRange = [2 * smallest, largest] as const;
  const openingStocks = depots.map(() => random.int(...startRange));
  const rings = times(knobs.transfers, (index) => {
    const ring = index === 0 ? depots : random.shuffle(depots);
    const kind = TRANSFER_KINDS[index % TRANSFER_KINDS.length] as (parts: Parts) => Transfer;
    return ring.map((from, stop) => {
      const to = ring[(stop + 1) % ring.length] as string;
      const watched = random.pick(depots.filter((depot) => depot !== from && depot !== to));
      const parts = { from, to, watched, largest: Math.min(MAX_AMOUNT, smallest), wording, random };
      return { ...kind(parts), from, to, watched };
    });
  });
  // A lone ring stays in order, so that each transfer depends on the one before.
  const routine = rings.length > 1 ? random.shuffle(rings.flat()) : rings.flat();
  const { to: receiver, from: sender, watched: parityClue } = routine.at(-1) as (typeof routine)[number];
  // A stock that has settled near its usual size could be guessed; a product of two cannot.
  const asked = knobs.days > 1 ? [receiver, sender] : [receiver];

  function run(start: number): Result {
    const stocks: Stocks = new Map(depots.map((depot, index) => [depot, openingStocks[index] as number]));
    stocks.set(depots[0] as string, start);
    for (let day = 0; day < knobs.days; day++) for (const transfer of routine) transfer.run(stocks);
    const answer = asked.reduce((product, depot) => product * stockOf(stocks, depot), 1);
    return { answer, parity: stockOf(stocks, parityClue) % 2 };
  }

  function question(start: number | Lottery): string {
    const isKnown = typeof start === "number";
    const opening = depots.map((depot, index) => `${depot} ${index === 0 ? start : openingStocks[index]}`);
    const setting = [wording.opening(opening.slice(isKnown ? 0 : 1).join(", "))];
    const ending = [asked.length > 1 ? wording.askProduct(receiver, sender) : wording.ask(receiver)];
    if (!isKnown) {
      const lots = start.starts.map((stock, index) => `${start.weights[index]} marked ${stock}`);
      setting.push(wording.lottery(depots[0] as string, lots.join(", ")));
      ending.unshift(wording.evidence(parityClue, start.parity === 0 ? "even" : "odd"));
    }
    return [
      ...setting,
      `${knobs.days > 1 ? wording.daily(knobs.days) : wording.once} ${wording.shortage}`,
      ...routine.map(({ text }, index) => `${index + 1}. ${text}`),
      ending.join(" "),
    ].join("\n");
  }

  return { startRange, run, question };
}
