import { PROGRAM_WORDING } from "../../../../data/calibration/programs.ts";
import type { Split } from "../../../core/environment.ts";
import { times } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import { type Computation, type Lottery, type Result, rangeOfDigits } from "./computation.ts";
import type { ProgramKnobs } from "./knobs.ts";
import { indented, STATEMENT_KINDS, type Statement, type Variable } from "./statements.ts";

const LIST_SIZE = { least: 5, most: 9 };

/** A Python loop whose statements each take up the value that the one before changed. */
export function drawProgram(knobs: ProgramKnobs, split: Split, random: Random): Computation {
  const wording = PROGRAM_WORDING[split];
  const variables = random.sample(wording.variables, knobs.variables).map((name, index) => ({ name, index }));
  const inTurn = (turn: number): Variable => variables[turn % variables.length] as Variable;
  const [, largest] = rangeOfDigits(knobs.digits);
  const modulus = random.int(Math.ceil(largest / 4), (largest - 1) / 2) * 2 + 1;
  const list = { name: random.pick(wording.lists), size: random.int(LIST_SIZE.least, LIST_SIZE.most) };
  const counter = random.pick(wording.counters);
  const firstValues = variables.map(() => random.int(1, modulus - 1));
  const firstList = times(list.size, () => random.int(1, modulus - 1));

  // Dealt rather than drawn one by one, so that the programs of a level are about equally hard.
  const deck = random.shuffle(STATEMENT_KINDS.slice(0, knobs.kinds));
  const body = times(knobs.statements, (turn) => {
    const [source, target] = [inTurn(turn), inTurn(turn + 1)];
    const other = random.pick(variables.filter((variable) => variable !== source && variable !== target));
    return deck[turn % deck.length]?.({ target, source, other, list, counter, modulus, random }) as Statement;
  });
  const [high, low, parityClue] = [inTurn(body.length), inTurn(body.length - 1), inTurn(body.length - 2)];
  const loop = [`for ${counter} in range(${knobs.rounds}):`, ...indented(body.flatMap(({ lines }) => lines))];
  const usesList = loop.some((line) => line.includes(list.name));

  function run(start: number): Result {
    const memory = { values: firstValues.with(0, start), list: [...firstList], round: 0 };
    for (; memory.round < knobs.rounds; memory.round++) for (const statement of body) statement.run(memory);
    const final = ({ index }: Variable): number => memory.values[index] as number;
    return { answer: (largest + 1) * final(high) + final(low), parity: final(parityClue) % 2 };
  }

  function question(start: number | Lottery): string {
    const isKnown = typeof start === "number";
    const first = isKnown
      ? start
      : `random.choices([${start.starts.join(", ")}], weights=[${start.weights.join(", ")}])[0]`;
    return [
      isKnown ? random.pick(wording.ask) : wording.askGiven(start.parity),
      "",
      ...(isKnown ? [] : ["import random"]),
      ...variables.map(({ name, index }) => `${name} = ${index === 0 ? first : firstValues[index]}`),
      ...(usesList ? [`${list.name} = [${firstList.join(", ")}]`] : []),
      ...loop,
      ...(isKnown ? [] : [`print(${parityClue.name} % 2)`]),
      `print(${largest + 1} * ${high.name} + ${low.name})`,
    ].join("\n");
  }

  return { startRange: [1, modulus - 1], run, question };
}
