import { checkFormat } from "../sql.ts";
import type { Entry } from "./batch.ts";
import { Cohort, type Header } from "./cohort.ts";
import { CLAIMED, type Place, unknownEpisode } from "./ids.ts";
import { Journal } from "./journal.ts";
import { headerKey } from "./keys.ts";

/** In characters. Objects share an isolate's 128 MB, so one host takes a small part of it. */
const CACHE_WEIGHT = 12_000_000;

/** A host's cohorts. Memory is only a cache: any of them can be read again from the journal. */
export class Cohorts {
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
    this.#lastNumber ??= this.journal.lastCohort() ?? CLAIMED;
    return ++this.#lastNumber;
  }

  create(number: number, header: Header, state: string, inherited?: Entry[]): Cohort {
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
    checkFormat(cohort.header.format, "episode");
    return this.#keep(cohort);
  }

  /** The cohort of an episode, if its id is truly this member's. */
  holding({ id, cohort: number, member }: Place): Cohort | undefined {
    const cohort = this.find(number);
    return cohort?.header.ids[member] === id ? cohort : undefined;
  }

  /** As `holding`, but the episode must exist, in `env` if one is named. */
  open(place: Place, env?: string): Cohort {
    const cohort = this.holding(place);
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

  /** Drops the oldest, but gives one more turn to each that was used since it was last passed. */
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
