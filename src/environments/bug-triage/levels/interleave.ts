import type { Random } from "../../../core/random.ts";

/** Mixes the lists at random, and keeps the order within each. */
export function interleave<T>(lists: readonly (readonly T[])[], random: Random): T[] {
  const remaining = lists.map((list) => [...list]);
  return random.shuffle(remaining.flatMap((list) => list.map(() => list))).map((list) => list.shift() as T);
}
