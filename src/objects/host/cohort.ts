import { tooLarge } from "../../core/errors.ts";
import { digest } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import { type Head, headOf, lightHead, type PreparedAction, type PreparedStep } from "./entries.ts";
import type { CohortHeader } from "./header.ts";
import { fitsRows, type Journal } from "./journal.ts";
import { blockRange, headerKey, keyOf, SHARED_SLOT, stepOfKey } from "./row-keys.ts";
import type { Entry } from "./write-batch.ts";

const REQUEST_ID_WEIGHT = 150;
const REWARD_WEIGHT = 8;
/** In characters. Past this a cohort reads its members' texts from storage each time. */
const HEADS_WEIGHT = 6_000_000;

/** Episodes made together on one item: a single one, a group, or the forks of one call. */
export class Cohort {
  readonly number: number;
  readonly header: CohortHeader;
  /** Roughly the memory that it holds, in characters. */
  weight: number;
  onWeight: ((weight: number) => void) | undefined;
  #headsWeight = 0;
  readonly #journal: Journal;
  readonly #initialState: string;
  readonly #headerChars: number;
  readonly #heads: (Head | undefined)[] = [];
  readonly #requests: (Map<string, number> | undefined)[] = [];
  readonly #rewards: (number[] | undefined)[] = [];
  #unstored: Map<number, { key: string; prepared: PreparedAction; weight: number }> | undefined;
  /** The head that all members began with. Set only if the cohort was made in this object's present life. */
  #startingHead: Head | undefined;

  constructor(
    journal: Journal,
    number: number,
    stored: Entry,
    header: CohortHeader = JSON.parse(stored.body),
  ) {
    this.#journal = journal;
    this.number = number;
    this.header = header;
    this.#initialState = stored.state;
    this.#headerChars = stored.body.length;
    this.weight = 2 * stored.body.length + stored.state.length;
  }

  /** `inherited` are a fork's steps so far. Only the last needs its state for the fork to go on. */
  static create(
    journal: Journal,
    number: number,
    header: CohortHeader,
    state: string,
    inherited: Entry[] = [],
  ): Cohort {
    const stored = { body: JSON.stringify(header), state };
    if (!fitsRows(stored)) throw tooLarge("The start of this episode", LIMITS.episodeBytes);
    journal.append(headerKey(number), stored);
    for (const [before, entry] of inherited.entries())
      journal.append(keyOf(number, before + 1, SHARED_SLOT), entry);
    const cohort = new Cohort(journal, number, stored, header);
    cohort.#startingHead = cohort.#headFrom(inherited.length, inherited.at(-1) ?? cohort.entryAt(0, 0));
    return cohort;
  }

  get #inherited(): number {
    return this.header.parent?.step ?? 0;
  }

  #keyAt(member: number, index: number): number {
    return keyOf(this.number, index, index <= this.#inherited ? SHARED_SLOT : member);
  }

  #keys(member: number, first: number, last: number): number[] {
    return Array.from({ length: Math.max(0, last - first + 1) }, (_, offset) =>
      this.#keyAt(member, first + offset),
    );
  }

  #headFrom(index: number, entry: Entry): Head {
    return headOf(index, entry, index === 0 ? this.header.initial : JSON.parse(entry.body));
  }

  /** A member's indexes have no gaps, so binary search finds its last. The block's last is tried first. */
  #lastIndex(member: number): number {
    const [highest = 0] = this.#journal.highestKeys(...blockRange(this.number), 1);
    let [low, high] = [this.#inherited, stepOfKey(highest)];
    for (let probe = high; low < high; probe = Math.ceil((low + high) / 2)) {
      if (this.#journal.has(this.#keyAt(member, probe))) low = probe;
      else high = probe - 1;
    }
    return low;
  }

  #grow(weight: number): void {
    this.weight += weight;
    this.onWeight?.(this.weight);
  }

  #keepHead(member: number, head: Head): Head {
    const others = this.#headsWeight - (this.#heads[member]?.weight ?? 0);
    const fits = others === 0 || others + head.weight <= HEADS_WEIGHT;
    const kept = fits ? head : lightHead(head, this.#storedEntry.bind(this, member, head.index));
    this.#heads[member] = kept;
    this.#grow(others + kept.weight - this.#headsWeight);
    this.#headsWeight = others + kept.weight;
    return kept;
  }

  head(member: number): Head {
    const head = this.#heads[member] ?? this.#startingHead;
    if (head) return head;
    const index = this.#lastIndex(member);
    return this.#keepHead(member, this.#headFrom(index, this.#storedEntry(member, index)));
  }

  entryAt(member: number, index: number): Entry {
    const head = this.#heads[member];
    return head?.index === index ? head : this.#storedEntry(member, index);
  }

  #storedEntry(member: number, index: number): Entry {
    if (index === 0) return { body: JSON.stringify(this.header.initial), state: this.#initialState };
    const entry = this.#journal.entry(this.#keyAt(member, index));
    if (!entry) throw new Error(`Cohort ${this.number} has lost step ${index} of member ${member}`);
    return entry;
  }

  /** The bodies at indexes `first` to `last`, which are 1 or more. */
  bodies(member: number, first: number, last: number): string[] {
    return this.#journal.bodies(this.#keys(member, first, last));
  }

  /** The rewards of a member's steps. They are read from storage only if it began before this object woke. */
  rewards(member: number): readonly number[] {
    const { index } = this.head(member);
    if (index === 0) return [];
    return this.#rewards[member] ?? this.bodies(member, 1, index).map((body) => JSON.parse(body).reward ?? 0);
  }

  #requestsOf(member: number): Map<string, number> {
    let requests = this.#requests[member];
    if (!requests) {
      const keys = this.#startingHead ? [] : this.#keys(member, this.#inherited + 1, this.head(member).index);
      const rows = keys.length > 0 ? this.#journal.requests(keys) : [];
      requests = new Map(rows.map(({ key, request }) => [JSON.parse(request), stepOfKey(key)]));
      this.#requests[member] = requests;
      this.#grow(requests.size * REQUEST_ID_WEIGHT);
    }
    return requests;
  }

  /** The step that this request id made, if any. */
  stepOfRequest(member: number, requestId: string): number | undefined {
    return this.#requestsOf(member).get(requestId);
  }

  /** The steps are committed together, and the request id names the last. */
  appendAction(member: number, { steps }: PreparedAction, requestId?: string): void {
    for (const step of steps) this.append(member, step, step === steps.at(-1) ? requestId : undefined);
  }

  append(member: number, prepared: PreparedStep, requestId?: string): void {
    const { record } = prepared;
    const index = this.head(member).index + 1;
    const key = this.#keyAt(member, index);
    if (requestId === undefined) {
      // An episode expires after its last step, so a settlement is stored with no time.
      this.#journal.appendMember(key, prepared, record.settled ? 0 : undefined);
    } else {
      this.#requestsOf(member).set(requestId, index);
      this.#grow(REQUEST_ID_WEIGHT);
      // As JSON, because SQLite would corrupt a lone surrogate.
      this.#journal.append(key, prepared, JSON.stringify(requestId));
    }
    if (record.done && this.header.run) {
      const chars = this.#headerChars + (record.bytes ?? this.head(member).bytes) + prepared.body.length;
      this.#journal.appendMark(this.number, member, chars);
    }
    if (index === 1) this.#rewards[member] = [];
    if (this.#rewards[member]?.push(record.reward ?? 0)) this.#grow(REWARD_WEIGHT);
    this.#keepHead(member, headOf(index, prepared, record));
  }

  /** Remembers a step that was computed and not taken, as long as the cohort is cached. */
  keepUnstored(member: number, action: unknown, prepared: PreparedAction): void {
    const weight = prepared.steps.reduce((sum, { body, state }) => sum + 2 * body.length + state.length, 0);
    this.#unstored ??= new Map();
    this.#unstored.set(member, { key: digest([this.head(member).index, action]), prepared, weight });
    this.#grow(weight);
  }

  /** The remembered step, if it is of this action and the member has not moved since. */
  takeUnstored(member: number, action: unknown): PreparedAction | undefined {
    const kept = this.#unstored?.get(member);
    if (!kept) return undefined;
    this.#unstored?.delete(member);
    this.#grow(-kept.weight);
    return kept.key === digest([this.head(member).index, action]) ? kept.prepared : undefined;
  }

  saveHeader(): void {
    this.#journal.rewrite(headerKey(this.number), {
      body: JSON.stringify(this.header),
      state: this.#initialState,
    });
  }

  removeMember(member: number): void {
    const keys = this.#keys(member, this.#inherited + 1, this.head(member).index);
    for (const key of keys) this.#journal.removeEntry(key);
    this.header.ids[member] = null;
    this.saveHeader();
  }
}
