import { sum } from "../../core/numbers.ts";

export interface Payment {
  reward: number;
  breakdown: Record<string, number>;
}

/** A reward that is the sum of its parts. */
export function pay(parts: Record<string, number>): Payment {
  // Adding 0 turns the −0 of a part that weighs nothing into 0, which survives JSON.
  const breakdown = Object.fromEntries(Object.entries(parts).map(([name, value]) => [name, value + 0]));
  return { reward: sum(Object.values(parts)), breakdown };
}
