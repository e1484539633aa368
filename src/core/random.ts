import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";

type Label = string | number;

/** A private stream of random numbers. Its labels are hashed, so neighbouring seeds are unrelated. */
export class Random {
  readonly #labels: readonly Label[];
  #generator: RandomGenerator | undefined;

  constructor(...labels: Label[]) {
    this.#labels = labels;
  }

  // Seeded on first use: most steps are handed a stream and never draw from it.
  get #source(): RandomGenerator {
    if (!this.#generator) {
      const hash = new DataView(sha256(utf8ToBytes(JSON.stringify(this.#labels))).buffer);
      this.#generator = xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => hash.getInt32(offset)));
    }
    return this.#generator;
  }

  /** An independent stream, the same however much has been drawn from this one. */
  branch(...labels: Label[]): Random {
    return new Random(...this.#labels, ...labels);
  }

  /** From 0, up to but not including 1. */
  float(): number {
    return uniformFloat64(this.#source);
  }

  /** Both ends are included. */
  int(min: number, max: number): number {
    return uniformInt(this.#source, min, max);
  }

  chance(probability: number): boolean {
    return this.float() < probability;
  }

  pick<T>(choices: readonly T[]): T {
    if (choices.length === 0) throw new RangeError("Cannot pick from an empty list");
    return choices[this.int(0, choices.length - 1)] as T;
  }

  weighted<T>(choices: readonly T[], weightOf: (choice: T) => number): T {
    let remaining = this.float() * choices.reduce((sum, choice) => sum + weightOf(choice), 0);
    for (const choice of choices) {
      remaining -= weightOf(choice);
      if (remaining < 0) return choice;
    }
    return this.pick(choices);
  }

  /** Up to `count` different choices, in random order. */
  sample<T>(choices: readonly T[], count: number): T[] {
    const pool = [...choices];
    const size = Math.min(count, pool.length);
    for (let place = 0; place < size; place++) {
      const other = this.int(place, pool.length - 1);
      [pool[place], pool[other]] = [pool[other] as T, pool[place] as T];
    }
    return pool.slice(0, size);
  }

  shuffle<T>(choices: readonly T[]): T[] {
    return this.sample(choices, choices.length);
  }
}
