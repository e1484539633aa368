import type { Backoff } from "../waiting.ts";

/** What a run gives one reset: `size` consecutive episode numbers, and the number of their item. */
export interface Deal {
  first: number;
  size: number;
  draw: number;
}

export interface RegradeProgress {
  /** Every episode up to this number has been counted. */
  cursor?: number;
  /** By number, the failed tries of episodes that have yet to be counted. */
  tries: Record<number, number>;
  /** The outside calls that were made afresh. */
  asked: number;
  error?: string;
  backoff?: Backoff;
}

/** How many episodes have begun. */
export interface RunCounters {
  /** The next episode's number. */
  numbered: number;
  /** The next item's number; a group's members share one. */
  drawn: number;
  begun: number;
  closed: boolean;
  /** Deals that did not start. They go to the next resets, so no item is lost. */
  returned?: Deal[];
  regrade?: RegradeProgress;
}

export function nextDeal({ numbered, drawn, returned }: RunCounters, size: number): Deal {
  return returned?.find((deal) => deal.size === size) ?? { first: numbered, size, draw: drawn };
}

/** Takes the deal that `nextDeal` gave. */
export function countDeal(counters: RunCounters, { first, size }: Deal): void {
  counters.begun += size;
  if (first < counters.numbered) {
    counters.returned = counters.returned?.filter((deal) => deal.first !== first);
  } else {
    counters.numbered += size;
    counters.drawn += 1;
  }
}

export function returnDeal(counters: RunCounters, deal: Deal): void {
  counters.begun -= deal.size;
  counters.returned = [...(counters.returned ?? []), deal].sort((a, b) => a.first - b.first);
}

export function isLastDeal({ numbered }: RunCounters, { first, size }: Deal): boolean {
  return first + size === numbered;
}

/** Forgets a deal. If it was the last, its numbers are used again, and with `redraw` its item too. */
export function dropDeal(counters: RunCounters, deal: Deal, { redraw }: { redraw: boolean }): void {
  counters.begun -= deal.size;
  if (!isLastDeal(counters, deal)) return;
  counters.numbered = deal.first;
  if (redraw) counters.drawn -= 1;
}
