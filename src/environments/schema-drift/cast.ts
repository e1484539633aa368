import {
  FAMILY_NAMES,
  FIRMS,
  GIVEN_NAMES,
  MEETINGS,
  NOTES,
  TRADES,
} from "../../../data/schema-drift/office.ts";
import type { Split } from "../../core/environment.ts";
import { twoDigits } from "../../core/generating.ts";
import type { Random } from "../../core/random.ts";

const HELD_OUT: Split[] = ["train", "train", "train", "train", "validation", "test"];

/** A split's own part of a list: two thirds for training, a sixth each for the others. */
export function partOf<T>(list: readonly T[], split: Split): T[] {
  return list.filter((_, at) => HELD_OUT[at % HELD_OUT.length] === split);
}

export interface Firm {
  name: string;
  domain: string;
}

export interface Person {
  name: string;
  email: string;
  company: string;
}

/** Deals out the people, firms, days, titles and ids of one item, none of them twice. */
export class Cast {
  readonly random: Random;
  readonly office: Firm;
  readonly #split: Split;
  readonly #dealt = new Set<unknown>();

  constructor(random: Random, split: Split) {
    this.random = random;
    this.#split = split;
    this.office = this.firm();
  }

  #fresh<T>(draw: () => T): T {
    let value = draw();
    while (this.#dealt.has(value)) value = draw();
    this.#dealt.add(value);
    return value;
  }

  #deal<T>(list: readonly T[]): T {
    return this.#fresh(() => this.random.pick(list));
  }

  firm(): Firm {
    const stem = this.#deal(partOf(FIRMS, this.#split));
    const name = `${stem} ${this.random.pick(TRADES)}`;
    this.#dealt.add(name);
    return { name, domain: `${stem.toLowerCase()}.example` };
  }

  /** Phrases that between them name every firm that could have been dealt, and was not. */
  absentFirms(): string[] {
    return partOf(FIRMS, this.#split)
      .flatMap((stem) => (this.#dealt.has(stem) ? TRADES.map((trade) => `${stem} ${trade}`) : [stem]))
      .filter((phrase) => !this.#dealt.has(phrase));
  }

  name(): string {
    return `${this.#deal(GIVEN_NAMES)} ${this.random.pick(partOf(FAMILY_NAMES, this.#split))}`;
  }

  /** The address does not follow from the name, so it has to be looked up. */
  person(firm = this.office, name = this.name()): Person {
    const [given = "", family = ""] = name.toLowerCase().split(" ");
    const stem = this.random.pick([
      `${given}.${family}`,
      `${given[0]}${family}`,
      `${family}.${given[0]}`,
      given,
    ]);
    return {
      name,
      email: `${stem}${this.#fresh(() => this.random.int(10, 99))}@${firm.domain}`,
      company: firm.name,
    };
  }

  id(prefix: string): string {
    return prefix + this.#fresh(() => this.random.int(1000, 9999));
  }

  day(): string {
    return this.#fresh(
      () => `2027-${twoDigits(this.random.int(2, 12))}-${twoDigits(this.random.int(1, 28))}`,
    );
  }

  slot(day = this.day()): { start: string; end: string } {
    const hour = this.random.int(8, 16);
    const minutes = this.random.pick(["00", "15", "30", "45"]);
    return {
      start: `${day}T${twoDigits(hour)}:${minutes}`,
      end: `${day}T${twoDigits(hour + this.random.int(1, 2))}:${minutes}`,
    };
  }

  title(): string {
    return this.#deal(MEETINGS);
  }

  note(): { subject: string; phrase: string } {
    const [subject, phrase] = this.#deal(NOTES);
    return { subject, phrase };
  }
}
