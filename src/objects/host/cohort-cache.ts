import { type Cached, release, weigh } from "./cache-memory.ts";
import { Cohort } from "./cohort.ts";
import { type CohortHeader, HEADER_FORMATS } from "./header.ts";
import { type Address, CLAIMED_COHORT, unknownEpisode } from "./ids.ts";
import { Journal } from "./journal.ts";
import { headerKey } from "./row-keys.ts";
import type { Entry } from "./write-batch.ts";

/** A host's cohorts. Memory is only a cache: any of them can be read again from the journal. */
export class CohortCache {
  readonly journal: Journal;
  readonly #cache = new Map<number, Cached & { cohort: Cohort }>();
  #lastNumber: number | undefined;

  constructor(storage: DurableObjectStorage) {
    this.journal = new Journal(storage, () => {
      for (const number of this.#cache.keys()) this.forget(number);
    });
  }

  /** The cache may hold steps that are not stored yet, so even a read or a refusal waits for the commit. */
  async durably<T>(work: () => T | Promise<T>, writer?: unknown): Promise<T> {
    try {
      return work();
    } finally {
      await this.journal.written(writer);
    }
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

  erase(): Promise<void> {
    for (const number of this.#cache.keys()) this.forget(number);
    return this.journal.erase();
  }

  forget(number: number): void {
    const cached = this.#cache.get(number);
    if (cached) release(cached);
    this.#cache.delete(number);
  }

  #keep(cohort: Cohort): Cohort {
    const { number } = cohort;
    this.forget(number);
    const cached = { cohort, counted: 0, used: true, evict: () => this.#cache.delete(number) };
    this.#cache.set(number, cached);
    cohort.onWeight = (weight) => this.#cache.get(number) === cached && weigh(cached, weight);
    weigh(cached, cohort.weight);
    return cohort;
  }
}
