import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";

export function randomHex(bytes: number): string {
  return bytesToHex(randomBytes(bytes));
}

export function drawSeed(): number {
  return crypto.getRandomValues(new Uint32Array(1))[0] as number;
}
