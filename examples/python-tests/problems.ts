import { type Random, SPLITS, type Split } from "edge-gym";

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

export function listProblem({ split, random }: { split: Split; random: Random }) {
  // Each split has its own bounds, so no test problem is ever trained on.
  const bound = SPLITS.length * random.int(5, 25) + SPLITS.indexOf(split);
  const { task, body, solve } = random.pick([
    {
      task: `the sum of the numbers above ${bound}`,
      body: `sum(n for n in numbers if n > ${bound})`,
      solve: (numbers: number[]) => sum(numbers.filter((n) => n > bound)),
    },
    {
      task: `the distinct numbers below ${bound}, the largest first`,
      body: `sorted({n for n in numbers if n < ${bound}}, reverse=True)`,
      solve: (numbers: number[]) => [...new Set(numbers)].filter((n) => n < bound).sort((a, b) => b - a),
    },
    {
      task: `the index at which the running total first passes ${bound}, or -1`,
      body: `next((i for i in range(len(numbers)) if sum(numbers[: i + 1]) > ${bound}), -1)`,
      solve: (numbers: number[]) => numbers.findIndex((_, i) => sum(numbers.slice(0, i + 1)) > bound),
    },
  ]);
  const drawn = Array.from({ length: 8 }, () => Array.from({ length: 10 }, () => random.int(-40, 99)));
  const cases = [[], [bound], [1, 1, bound + 1], ...drawn];
  return {
    prompt: `def solve(numbers: list[int]):\n    """Return ${task}."""\n`,
    entry_point: "solve",
    test: cases.map((given) => `assert solve([${given}]) == ${JSON.stringify(solve(given))}`).join("\n"),
    canonical_solution: `    return ${body}\n`,
  };
}
