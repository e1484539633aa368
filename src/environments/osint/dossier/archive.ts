import { FAMILY_ENDINGS, WORDINGS, type Wording } from "../../../../data/osint/wording.ts";
import { times } from "../../../core/generating.ts";
import { Random } from "../../../core/random.ts";
import type { ArchiveSpec } from "./schema.ts";

export const KINDS = ["shares", "forum", "travel"] as const;
const MIN_NAMES = 160;
const FIRST_ID = 1000;

export type Kind = (typeof KINDS)[number];

export interface Person {
  id: string;
  name: string;
}

/** The people of one file. Each of them is shown the same file. */
export interface Group {
  label: string;
  members: Person[];
}

/**
 * A population, cut into groups once for each kind of file. A file is drawn from its group's own stream
 * and knows nothing of the question, so one off the trail looks just like one on it.
 */
export class Archive {
  readonly spec: ArchiveSpec;
  readonly wording: Wording;
  readonly byName = new Map<string, Person[]>();
  readonly byId = new Map<string, Person>();
  readonly #orders = new Map<Kind, Person[]>();

  constructor(spec: ArchiveSpec) {
    this.spec = spec;
    this.wording = WORDINGS[spec.split];
    const random = this.stream("people");
    const { givenNames, familyStems } = this.wording;
    const families = familyStems.flatMap((stem) => FAMILY_ENDINGS.map((ending) => stem + ending));
    const everyName = givenNames.flatMap((given) => families.map((family) => `${given} ${family}`));
    // A multiple of both sizes of group, so that no one is left over.
    let count = spec.accounts * Math.ceil(MIN_NAMES / spec.accounts);
    while (count % spec.people > 0) count += spec.accounts;
    const names = random.sample(everyName, count);
    const ids = random.shuffle(times(names.length * spec.namesakes, (index) => `user_${FIRST_ID + index}`));
    for (const name of names) {
      const bearers = ids.splice(-spec.namesakes).map((id) => ({ id, name }));
      this.byName.set(name, bearers);
      for (const person of bearers) this.byId.set(person.id, person);
    }
  }

  stream(...labels: string[]): Random {
    return new Random("osint", "archive", this.spec.split, this.spec.seed, ...labels);
  }

  namesakesOf({ name }: Person): Group {
    return { label: name, members: this.byName.get(name) ?? [] };
  }

  groupOf(kind: Kind, person: Person): Group {
    const order = this.#orders.get(kind) ?? this.#drawOrder(kind);
    const size = kind === "forum" ? this.spec.accounts : this.spec.people;
    const index = Math.floor(order.indexOf(person) / size);
    return { label: String(index + 1), members: order.slice(index * size, (index + 1) * size) };
  }

  /** Everyone, in the order that is cut into groups. Each round has one bearer of every name, so no group has two. */
  #drawOrder(kind: Kind): Person[] {
    const random = this.stream("seating", kind);
    const dealt = [...this.byName.values()].map((bearers) => random.shuffle(bearers));
    const order: Person[] = [];
    for (let round = 0; round < this.spec.namesakes; round++)
      order.push(...random.shuffle(dealt.map((bearers) => bearers[round] as Person)));
    this.#orders.set(kind, order);
    return order;
  }
}
