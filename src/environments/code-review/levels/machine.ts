import {
  type Cell,
  COUNTER_MODULUS,
  type Column,
  type Condition,
  type Input,
  type Job,
  type LoopState,
  PARAMETER,
  type Statement,
} from "./program.ts";

/** How many lines a statement counts for in `steps`. */
function stepsOf(kind: Statement["kind"]): number {
  if (kind === "branch" || kind === "call") return 0;
  if (kind === "turn") return 3;
  return kind === "convert" ? 2 : 1;
}

/** What is known of a number in a list, whatever the input. */
export interface Value {
  input: Input;
  /** It counts units of 10 to this power of the base unit. */
  power: number;
  mayBeNegative: boolean;
}

export function isSameValue(a: Value, b: Value | undefined): boolean {
  return a.input === b?.input && a.power === b.power && a.mayBeNegative === b.mayBeNegative;
}

/** Runs statements on `Value`s in place of numbers. Control never depends on the input, so one run tells all. */
export class Machine {
  readonly #width: number;
  #lists = new Map<string, Value[]>();
  #switches: Map<string, boolean>;
  #cache = new Map<string, Value>();
  #cursor = 0;
  #counter: number;
  #backlog: number[];
  #powers: number[];
  /** How many lines of the printed program have run, calls and conditions aside. */
  steps = 0;

  constructor(width: number, switches: ReadonlyMap<string, boolean>, loopState?: Omit<LoopState, "names">) {
    this.#width = width;
    this.#switches = new Map(switches);
    this.#counter = loopState?.counter ?? 0;
    this.#backlog = [...(loopState?.backlog ?? [])];
    this.#powers = [...(loopState?.powers ?? [])];
  }

  static start({ records, views, switches, width, loopState }: Job): Machine {
    const machine = new Machine(width, switches, loopState);
    for (const [name, inputs] of records) {
      const values = inputs.map((input) => ({
        input,
        power: input.unit.power,
        mayBeNegative: input.mayBeNegative,
      }));
      machine.#lists.set(name, values);
    }
    for (const [target, source] of views) machine.run({ kind: "alias", target, source });
    return machine;
  }

  /** Names that share an array here share one in the clone. */
  clone(): Machine {
    const clone = new Machine(this.#width, this.#switches, {
      counter: this.#counter,
      backlog: this.#backlog,
      powers: this.#powers,
    });
    const copies = new Map<Value[], Value[]>();
    for (const [name, list] of this.#lists) {
      const copy = copies.get(list) ?? [...list];
      copies.set(list, copy);
      clone.#lists.set(name, copy);
    }
    clone.#cache = new Map(this.#cache);
    clone.#cursor = this.#cursor;
    return clone;
  }

  /** The array itself, which later statements may change. */
  list(name: string, row?: Value[]): Value[] {
    return (name === PARAMETER ? row : this.#lists.get(name)) as Value[];
  }

  lists(): Iterable<Value[]> {
    return this.#lists.values();
  }

  cached(key: string | undefined): Value | undefined {
    return key === undefined ? undefined : this.#cache.get(key);
  }

  #index(column: Column): number {
    if (typeof column === "number") return column;
    return column === "cursor" ? this.#cursor : this.#counter % this.#width;
  }

  read({ list, column }: Cell, row?: Value[]): Value {
    return this.list(list, row)[this.#index(column)] as Value;
  }

  #write({ list, column }: Cell, value: Value, row?: Value[]): void {
    this.list(list, row)[this.#index(column)] = value;
  }

  #scale(cell: Cell, by: number, row?: Value[]): void {
    const { input, power, mayBeNegative } = this.read(cell, row);
    this.#write(cell, { input, power: power - by, mayBeNegative }, row);
  }

  #turn(): void {
    const backlog = this.#backlog[this.#cursor] as number;
    this.#counter = (this.#counter + backlog) % COUNTER_MODULUS;
    this.#backlog[this.#cursor] = (backlog + this.#counter) % COUNTER_MODULUS;
    this.#cursor = (this.#cursor + this.#counter + 1) % this.#width;
  }

  #holds(condition: Condition): boolean | undefined {
    return condition.kind === "switch" ? this.#switches.get(condition.name) : this.#counter < condition.below;
  }

  /** `row` is the argument of the routine that the statement is in. */
  run(statement: Statement, row?: Value[]): void {
    const { kind } = statement;
    this.steps += stepsOf(kind);
    switch (kind) {
      case "scale":
        this.#scale(statement.cell, statement.power, row);
        break;
      case "convert":
        this.#scale(statement.cell, this.#powers[0] as number, row);
        move(this.#powers, 0, this.#powers.length - 1);
        break;
      case "turn":
        this.#turn();
        break;
      case "check":
        this.#write(statement.cell, { ...this.read(statement.cell, row), mayBeNegative: false }, row);
        break;
      case "swap": {
        const first = this.read(statement.first, row);
        this.#write(statement.first, this.read(statement.second, row), row);
        this.#write(statement.second, first, row);
        break;
      }
      case "move":
        move(this.list(statement.list, row), statement.from, statement.to);
        break;
      case "rotate_left":
        move(this.list(statement.list, row), 0, this.#width - 1);
        break;
      case "rotate_right":
        move(this.list(statement.list, row), this.#width - 1, 0);
        break;
      case "reverse":
        this.list(statement.list, row).reverse();
        break;
      case "alias":
        this.#lists.set(statement.target, this.list(statement.source, row));
        break;
      case "copy":
        this.#lists.set(statement.target, [...this.list(statement.source, row)]);
        break;
      case "reversed_copy":
        this.#lists.set(statement.target, this.list(statement.source, row).toReversed());
        break;
      case "trade": {
        const first = this.list(statement.first);
        this.#lists.set(statement.first, this.list(statement.second));
        this.#lists.set(statement.second, first);
        break;
      }
      case "flip":
        this.#switches.set(statement.name, !this.#switches.get(statement.name));
        break;
      case "advance":
        this.#cursor = (this.#cursor + statement.by) % this.#width;
        break;
      case "remember":
        this.#cache.set(statement.key, this.read(statement.cell, row));
        break;
      case "forget":
        this.#cache.delete(statement.key);
        break;
      case "branch":
        this.run(this.#holds(statement.condition) ? statement.whenOn : statement.whenOff, row);
        break;
      case "call": {
        const argument = this.list(statement.list, row);
        for (let period = 0; period < (statement.periods ?? 1); period++)
          for (const inner of statement.routine.body) this.run(inner, argument);
      }
    }
  }
}

/** Without splice, which makes an array each time. */
function move<T>(list: T[], from: number, to: number): void {
  const moved = list[from] as T;
  const step = from < to ? 1 : -1;
  for (let index = from; index !== to; index += step) list[index] = list[index + step] as T;
  list[to] = moved;
}
