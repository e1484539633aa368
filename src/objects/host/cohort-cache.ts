import { Cohort } from "./cohort.ts";
import { type CohortHeader, HEADER_FORMATS } from "./header.ts";
import { type Address, CLAIMED_COHORT, unknownEpisode } from "./ids.ts";
import { Journal } from "./journal.ts";
import { headerKey } from "./row-keys.ts";
import type { Entry } from "./write-batch.ts";

/** In characters. Objects share an isolate's 128 MB, so one host takes a small part of it. */
const CACHE_WEIGHT = 12_000_000;

/** A host's cohorts. Memory is only a cache: any of them can be read again from the journal. */
export class CohortCache {
  readonly journal: Journal;
  readonly #cache = new Map<number, { cohort: Cohort; counted: number; used: boolean }>();
  #weight = 0;
  #lastNumber: number | undefined;

  constructor(storage: DurableObjectStorage) {
    this.journal = new Journal(storage, () => {
      this.#cache.clear();
      this.#weight = 0;
    });
  }

  reserveNumber(): number {
    this.#lastNumber ??= this.journal.lastCohort() ?? CLAIMED_COHORT;
    return ++this.#lastNumber;
  }

  create(number: number, header: CohortHeader, state: string, inherited?: Entry[]): Cohort {
    return this.#keep(Cohort.create(this.journal, number, header, state, inherited));
  }

  find(number: number): Cohort | undefined {
    const cached = this.#cache.get(number);
    if (cached) {
      cached.used = true;
      this.#weight += cached.cohort.weight - cached.counted;
      cached.counted = cached.cohort.weight;
      this.#trim(number);
      return cached.cohort;
    }
    const stored = this.journal.entry(headerKey(number));
    if (!stored) return undefined;
    const cohort = new Cohort(this.journal, number, stored);
    HEADER_FORMATS.upgrade(cohort.header, cohort.header.format);
    cohort.header.format = HEADER_FORMATS.current;
    return this.#keep(cohort);
  }

  /** The cohort of an episode, if the id matches, secret included. */
  findEpisode({ id, cohort: number, member }: Address): Cohort | undefined {
    const cohort = this.find(number);
    return cohort?.header.ids[member] === id ? cohort : undefined;
  }

  /** As `findEpisode`, but the episode must exist, in `env` if one is named. */
  open(address: Address, env?: string): Cohort {
    const cohort = this.findEpisode(address);
    if (!cohort || (env !== undefined && cohort.header.env !== env)) throw unknownEpisode(cohort?.header.env);
    return cohort;
  }

  remove(number: number): void {
    this.journal.removeCohort(number);
    this.forget(number);
  }

  forget(number: number): void {
    this.#weight -= this.#cache.get(number)?.counted ?? 0;
    this.#cache.delete(number);
  }

  #keep(cohort: Cohort): Cohort {
    this.#cache.set(cohort.number, { cohort, counted: cohort.weight, used: false });
    this.#weight += cohort.weight;
    this.#trim(cohort.number);
    return cohort;
  }

  /** Second-chance eviction: the oldest go first, but one that was used since the last round moves to the back. */
  #trim(inUse: number): void {
    if (this.#weight <= CACHE_WEIGHT) return;
    for (const [number, cached] of this.#cache) {
      if (this.#weight <= CACHE_WEIGHT * 0.8) return;
      if (number === inUse) continue;
      this.#cache.delete(number);
      if (cached.used) this.#cache.set(number, { ...cached, used: false });
      else this.#weight -= cached.counted;
    }
  }
}
