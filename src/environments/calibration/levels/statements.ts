// Each statement can be undone, since it changes a value by others that it leaves alone.
// So two different states never meet: a slip lasts to the end, and no early round can be skipped.
import type { Random } from "../../../core/random.ts";

export interface Memory {
  /** The variables, by index. */
  values: number[];
  list: number[];
  round: number;
}

export interface Variable {
  name: string;
  index: number;
}

/** What a statement is made of. The three variables differ, and `source` is the one that changed last. */
export interface Parts {
  target: Variable;
  source: Variable;
  other: Variable;
  list: { name: string; size: number };
  counter: string;
  modulus: number;
  random: Random;
}

export interface Statement {
  /** In Python. */
  lines: string[];
  run(memory: Memory): void;
}

const read = ({ values }: Memory, { index }: Variable): number => values[index] as number;

/** Adds a term to the target. */
function adding({ target, modulus }: Parts, text: string, term: (memory: Memory) => number): Statement {
  return {
    lines: [`${target.name} = (${target.name} + ${text}) % ${modulus}`],
    run(memory) {
      memory.values[target.index] = (read(memory, target) + term(memory)) % modulus;
    },
  };
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `    ${line}`);
}

function multiple(parts: Parts): Statement {
  const { source, random } = parts;
  const factor = random.int(2, 9);
  return adding(parts, `${factor} * ${source.name}`, (memory) => factor * read(memory, source));
}

function quotient(parts: Parts): Statement {
  const { source, other, counter, random } = parts;
  const divisor = random.int(2, 7);
  return adding(
    parts,
    `${source.name} + ${other.name} // ${divisor} + ${counter}`,
    (memory) => read(memory, source) + Math.floor(read(memory, other) / divisor) + memory.round,
  );
}

function branch(parts: Parts): Statement {
  const { source, other } = parts;
  const [then, otherwise] = [multiple(parts), quotient(parts)];
  return {
    lines: [
      `if ${source.name} > ${other.name}:`,
      ...indented(then.lines),
      "else:",
      ...indented(otherwise.lines),
    ],
    run: (memory) => (read(memory, source) > read(memory, other) ? then : otherwise).run(memory),
  };
}

function lookup(parts: Parts): Statement {
  const { source, list } = parts;
  return adding(
    parts,
    `${list.name}[${source.name} % ${list.size}] + ${source.name}`,
    (memory) => (memory.list[read(memory, source) % list.size] as number) + read(memory, source),
  );
}

function product(parts: Parts): Statement {
  const { source, other } = parts;
  return adding(
    parts,
    `${source.name} * ${other.name}`,
    (memory) => read(memory, source) * read(memory, other),
  );
}

function swap({ target, source, list, modulus }: Parts): Statement {
  const cell = `${list.name}[${source.name} % ${list.size}]`;
  return {
    lines: [`${target.name}, ${cell} = (${cell} + ${source.name}) % ${modulus}, ${target.name}`],
    run(memory) {
      const index = read(memory, source) % list.size;
      const taken = memory.list[index] as number;
      memory.list[index] = read(memory, target);
      memory.values[target.index] = (taken + read(memory, source)) % modulus;
    },
  };
}

function queue({ target, source, list, modulus }: Parts): Statement {
  return {
    lines: [
      `${list.name}.append(${target.name})`,
      `${target.name} = (${list.name}.pop(0) + ${source.name}) % ${modulus}`,
    ],
    run(memory) {
      memory.list.push(read(memory, target));
      memory.values[target.index] = ((memory.list.shift() as number) + read(memory, source)) % modulus;
    },
  };
}

function innerLoop({ target, source, other, list, modulus, random }: Parts): Statement {
  const longest = random.int(2, 3);
  return {
    lines: [
      `for entry in ${list.name}[: 1 + ${other.name} % ${longest}]:`,
      ...indented([`${target.name} = (${target.name} + entry * ${source.name}) % ${modulus}`]),
    ],
    run(memory) {
      for (const entry of memory.list.slice(0, 1 + (read(memory, other) % longest))) {
        memory.values[target.index] = (read(memory, target) + entry * read(memory, source)) % modulus;
      }
    },
  };
}

/** From the simplest on. */
export const STATEMENT_KINDS = [multiple, quotient, branch, lookup, product, swap, queue, innerLoop];
