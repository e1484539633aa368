import { LONG_WORDS, SHORT_WORDS } from "../../../../data/calibration/words.ts";
import { times } from "../../../core/generating.ts";
import { sum } from "../../../core/numbers.ts";
import type { Random } from "../../../core/random.ts";
import type { Draft, Tiers } from "./template.ts";

function list(values: readonly number[]): string {
  return `[${values.join(", ")}]`;
}

function prints(output: string | number, ...lines: string[]): Draft {
  const code = lines.join("\n");
  return { question: `What does this Python print?\n${code}`, answer: String(output), key: code };
}

function numbers(random: Random, length: number, max: number): number[] {
  return times(length, () => random.int(1, max));
}

/** Easy is one expression, medium a short loop, and hard a long trace with state. */
export const CODING: Tiers = {
  easy: {
    precedence(random) {
      const [a, b, c] = [random.int(1, 9), random.int(2, 6), random.int(2, 6)];
      return prints(a + b * c, `print(${a} + ${b} * ${c})`);
    },
    length(random) {
      const word = random.pick([...SHORT_WORDS, ...LONG_WORDS]);
      return prints(word.length, `print(len("${word}"))`);
    },
    index(random) {
      const [values, at] = [numbers(random, 4, 50), random.int(0, 3)];
      return prints(values[at] as number, `print(${list(values)}[${at}])`);
    },
    smallest(random) {
      const values = numbers(random, 3, 60);
      return prints(Math.min(...values), `print(min(${values.join(", ")}))`);
    },
    join(random) {
      const [a, b] = random.sample(SHORT_WORDS, 2);
      return prints(`${a}${b}`, `print("${a}" + "${b}")`);
    },
    reassign(random) {
      const [start, added] = [random.int(1, 20), random.int(1, 9)];
      return prints(start + added, `x = ${start}`, `x += ${added}`, "print(x)");
    },
  },
  medium: {
    range_sum(random) {
      const [from, step, count] = [random.int(1, 15), random.int(2, 6), random.int(4, 7)];
      const stop = from + step * count - random.int(0, step - 1);
      return prints(
        sum(times(count, (n) => from + n * step)),
        `print(sum(range(${from}, ${stop}, ${step})))`,
      );
    },
    comprehension(random) {
      const [values, factor] = [numbers(random, 6, 20), random.int(2, 5)];
      const odd = values.filter((value) => value % 2 === 1);
      return prints(
        list(odd.map((value) => value * factor)),
        `print([x * ${factor} for x in ${list(values)} if x % 2])`,
      );
    },
    slice(random) {
      const [word, from, cut] = [random.pick(LONG_WORDS), random.int(1, 2), random.int(1, 2)];
      return prints(
        [...word.slice(from, -cut)].reverse().join(""),
        `print("${word}"[${from}:-${cut}][::-1])`,
      );
    },
    distinct(random) {
      const values = numbers(random, 8, 9);
      return prints(list([...new Set(values)].sort().slice(1)), `print(sorted(set(${list(values)}))[1:])`);
    },
    branches(random) {
      const [values, limit] = [numbers(random, 5, 20), random.int(6, 14)];
      return prints(
        sum(values.map((value) => (value > limit ? value : -1))),
        "total = 0",
        `for x in ${list(values)}:`,
        `    total += x if x > ${limit} else -1`,
        "print(total)",
      );
    },
    division(random) {
      const [a, b] = [random.int(30, 300), random.int(4, 13)];
      return prints(Math.floor(a / b) + (a % b), `print(${a} // ${b} + ${a} % ${b})`);
    },
  },
  hard: {
    rolling_hash(random) {
      const [values, factor, modulus] = [
        numbers(random, 9, 99),
        random.int(11, 47),
        random.pick([251, 509, 1009]),
      ];
      return prints(
        values.reduce((hash, value) => (hash * factor + value) % modulus, 0),
        "h = 0",
        `for x in ${list(values)}:`,
        `    h = (h * ${factor} + x) % ${modulus}`,
        "print(h)",
      );
    },
    hailstone(random) {
      const start = random.int(25, 400);
      let steps = 0;
      for (let n = start; n > 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
      return prints(
        steps,
        `n, steps = ${start}, 0`,
        "while n > 1:",
        "    n = 3 * n + 1 if n % 2 else n // 2",
        "    steps += 1",
        "print(steps)",
      );
    },
    recursion(random) {
      const [weight, offset, depth] = [random.int(2, 5), random.int(1, 9), random.int(9, 14)];
      const values = [0, 1, 2];
      for (let n = 3; n <= depth; n++)
        values.push((values[n - 1] as number) + weight * (values[n - 3] as number) + offset);
      return prints(
        values[depth] as number,
        "def f(n):",
        `    return n if n < 3 else f(n - 1) + ${weight} * f(n - 3) + ${offset}`,
        `print(f(${depth}))`,
      );
    },
    bits(random) {
      const [start, rounds] = [random.int(17, 250), random.int(4, 7)];
      const result = times(rounds, Number).reduce((x, i) => ((x << 1) ^ (x >> 2) ^ i) & 255, start);
      return prints(
        result,
        `x = ${start}`,
        `for i in range(${rounds}):`,
        "    x = ((x << 1) ^ (x >> 2) ^ i) & 255",
        "print(x)",
      );
    },
    shuffle_in_place(random) {
      const [start, step] = [random.sample(times(20, Number), 7), random.int(2, 5)];
      const values = [...start];
      values.forEach((value, i) => {
        const j = (value + step * i) % values.length;
        [values[i], values[j]] = [values[j] as number, value];
      });
      return prints(
        list(values),
        `a = ${list(start)}`,
        "for i in range(7):",
        `    j = (a[i] + ${step} * i) % 7`,
        "    a[i], a[j] = a[j], a[i]",
        "print(a)",
      );
    },
  },
};
