import { sum } from "../../core/numbers.ts";

const TOLERANCE = 1e-9;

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

/** For a reward that was squashed or clamped: its parts, and what that changed, so that they add up again. */
export function scaledParts({
  reward,
  breakdown,
}: Payment): { reward_parts: Payment["breakdown"] } | undefined {
  const scaling = reward - sum(Object.values(breakdown));
  return Math.abs(scaling) > TOLERANCE ? { reward_parts: { ...breakdown, scaling } } : undefined;
}
