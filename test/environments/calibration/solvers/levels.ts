// Solves a levelled question from its prompt alone. It shares no code or wording with the generators.
import { linesPrintedBy } from "./python.ts";

const numbersIn = (text) => (text.match(/\d+/g) ?? []).map(Number);

/** Each possible answer's chance, from the runs that fit the evidence. */
function chancesOf(runs) {
  const total = runs.reduce((sum, { weight }) => sum + weight, 0);
  const chances = new Map();
  for (const { answer, weight } of runs)
    chances.set(`${answer}`, (chances.get(`${answer}`) ?? 0) + weight / total);
  return chances;
}

/** What CPython prints. */
export function runPython(code) {
  return linesPrintedBy(code).map(Number);
}

function solveProgram(question) {
  const [ask, code] = question.split("\n\n");
  const draw = /random\.choices\((\[.*?\]), weights=(\[.*?\])\)\[0\]/.exec(code);
  if (!draw) return chancesOf([{ answer: runPython(code)[0], weight: 1 }]);
  const runs = numbersIn(draw[1]).map((start, index) => {
    const [seen, answer] = runPython(code.replace(draw[0], start));
    return { seen, answer, weight: numbersIn(draw[2])[index] };
  });
  return chancesOf(runs.filter(({ seen }) => seen === numbersIn(ask)[0]));
}

const DENOMINATORS = { half: 2, third: 3, quarter: 4, fifth: 5, sixth: 6, seventh: 7 };

/** Gives `[from, to, amount]` for the stocks of the moment. */
function readTransfer(text, [first, second, third]) {
  const [a, b] = numbersIn(text);
  const denominator = DENOMINATORS[Object.keys(DENOMINATORS).find((word) => text.includes(word))];
  if (denominator) return (stocks) => [first, second, Math.floor(stocks[first] / denominator)];
  if (/remainder|modulo/.test(text)) return (stocks) => [second, third, (stocks[first] * a) % b];
  if (/\beven\b/.test(text)) return (stocks) => (stocks[first] % 2 ? [third, second, b] : [second, third, a]);
  return () => [first, second, a];
}

export function readLedger(question) {
  const lines = question.split("\n");
  const opening = Object.fromEntries(
    [...lines[0].matchAll(/([A-Z][a-z]+) (\d+)/g)].map(([, depot, stock]) => [depot, Number(stock)]),
  );
  const lots = [...lines[1].matchAll(/(\d+) marked (\d+)/g)];
  const hidden = lots.length > 0 && /(\w+) (?:starts|begins|is kept secret)/.exec(lines[1])[1];
  const namesIn = (text) => text.match(/[A-Z][a-z]+/g).filter((word) => word in opening || word === hidden);
  const steps = lines.filter((line) => /^\d+\. /.test(line)).map((line) => line.replace(/^\d+\. /, ""));
  const transfers = steps.map((text) => readTransfer(text, namesIn(text)));
  const [days = 1] = numbersIn(lines[hidden ? 2 : 1]);
  const named = namesIn(lines.at(-1));
  const witness = hidden && named.shift();
  return {
    days,
    starts: hidden
      ? lots.map(([, weight, stock]) => ({
          weight: Number(weight),
          stocks: { ...opening, [hidden]: Number(stock) },
        }))
      : [{ weight: 1, stocks: opening }],
    after(before, count) {
      const stocks = { ...before };
      for (let day = 0; day < count; day++) {
        for (const transfer of transfers) {
          const [from, to, wanted] = transfer(stocks);
          const amount = Math.min(wanted, stocks[from]);
          stocks[from] -= amount;
          stocks[to] += amount;
        }
      }
      return stocks;
    },
    fits: (stocks) => !witness || stocks[witness] % 2 === Number(/\bodd\b/.test(lines.at(-1))),
    answerOf: (stocks) => named.reduce((product, depot) => product * stocks[depot], 1),
  };
}

function solveLedger(question) {
  const { days, starts, after, fits, answerOf } = readLedger(question);
  const ends = starts.map(({ weight, stocks }) => ({ weight, stocks: after(stocks, days) }));
  return chancesOf(
    ends
      .filter(({ stocks }) => fits(stocks))
      .map(({ weight, stocks }) => ({ weight, answer: answerOf(stocks) })),
  );
}

/** Each statement claims that the truthful among those it names are odd in number, or that they are even. */
export function readPuzzle(question) {
  return question
    .split("\n")
    .slice(1, -1)
    .map((line) => {
      const [speaker, ...named] = numbersIn(line);
      return {
        speaker,
        named,
        claimsOdd: /\bodd\b|different|exactly one|is (?:a knight|sound|honest)/.test(line),
      };
    });
}

/** Gauss-Jordan elimination. It throws unless there is exactly one solution. */
function solvePuzzle(question) {
  const statements = readPuzzle(question);
  const houses = statements.map(({ speaker }) => speaker);
  const rows = statements.map(({ speaker, named, claimsOdd }) =>
    Uint8Array.from(
      [...houses.map((house) => house === speaker || named.includes(house)), !claimsOdd],
      Number,
    ),
  );
  houses.forEach((house, column) => {
    const found = rows.findIndex((row, index) => index >= column && row[column]);
    if (found < 0) throw new Error(`Nothing decides ${house}`);
    const pivot = rows[found];
    [rows[found], rows[column]] = [rows[column], pivot];
    for (const row of rows) {
      if (row !== pivot && row[column])
        for (let cell = column; cell < row.length; cell++) row[cell] ^= pivot[cell];
    }
  });
  const answer = houses.reduce((sum, house, index) => sum + house * rows[index].at(-1), 0);
  return chancesOf([{ answer, weight: 1 }]);
}

const SOLVERS = { coding: solveProgram, math: solveLedger, logic: solvePuzzle };

/** Each possible answer's chance. */
export function solve(prompt) {
  const [, topic] = /^Topic: (\w+)/m.exec(prompt);
  return SOLVERS[topic](prompt.slice(prompt.indexOf("\n\n") + 2));
}

export function likeliest(chances) {
  const [answer, chance] = [...chances].reduce((a, b) => (b[1] > a[1] ? b : a));
  return { answer, confidence: 100 * chance };
}
