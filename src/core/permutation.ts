import { Random } from "./random.ts";

const ROUNDS = 4;

/**
 * The `place`th number of a secret shuffle of 0 to `size` − 1, without making the list: a Feistel
 * network over the next power of four, applied again until the number is in range.
 */
export function shuffledAt(secret: string, size: number, place: number): number {
  const half = 2 ** Math.max(1, Math.ceil(Math.log2(size) / 2));
  let value = place;
  do {
    let [left, right] = [Math.floor(value / half), value % half];
    for (let round = 0; round < ROUNDS; round++) {
      [left, right] = [right, left ^ new Random(secret, round, right).int(0, half - 1)];
    }
    value = left * half + right;
  } while (value >= size);
  return value;
}
