/** In characters. All the hosts in an isolate share this, as they share its 128 MB. */
const CACHE_WEIGHT = 12_000_000;

/** Something that is kept in memory, and can be read again from storage. */
export interface Cached {
  /** The weight that it was last counted with. */
  counted: number;
  used: boolean;
  evict(): void;
}

/** Oldest first. An entry that gets a second chance moves to the back. */
const entries = new Set<Cached>();
let totalWeight = 0;

export function release(entry: Cached): void {
  if (entries.delete(entry)) totalWeight -= entry.counted;
}

/** Second-chance eviction: the oldest go first, but one that was used since the last round moves to the back. */
function trim(inUse: Cached): void {
  for (const entry of entries) {
    if (totalWeight <= CACHE_WEIGHT * 0.8) return;
    if (entry === inUse) continue;
    if (entry.used) {
      entry.used = false;
      entries.delete(entry);
      entries.add(entry);
    } else {
      release(entry);
      entry.evict();
    }
  }
}

/** Counts an entry at its present weight, and evicts others, of any host, to make room. */
export function weigh(entry: Cached, weight: number): void {
  entries.add(entry);
  totalWeight += weight - entry.counted;
  entry.counted = weight;
  if (totalWeight > CACHE_WEIGHT) trim(entry);
}
