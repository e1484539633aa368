import type { Statistics } from "../../core/environment.ts";
import type { JsonObject } from "../../core/json.ts";
import { mean, populationDeviation } from "../../core/numbers.ts";
import type { Facts } from "./roles.ts";
import type { Options, Reason } from "./schema.ts";

const TOP_REASONS = 5;

interface Tally {
  valid: number;
  invalid: number;
  /** In the order of first appearance, which breaks ties. */
  reasons: Partial<Record<Reason, number>>;
}

export interface Counted {
  return: number;
  facts: Pick<Facts, "valid" | "reasons">;
}

function empty(): Tally {
  return { valid: 0, invalid: 0, reasons: {} };
}

function add(tally: Tally, { facts }: Counted): Tally {
  tally[facts.valid ? "valid" : "invalid"] += 1;
  for (const reason of facts.reasons) tally.reasons[reason] = (tally.reasons[reason] ?? 0) + 1;
  return tally;
}

function report({ valid, invalid, reasons }: Tally): JsonObject {
  return {
    valid_count: valid,
    invalid_count: invalid,
    valid_output_ratio: valid / Math.max(1, valid + invalid),
    top_invalid_reasons: Object.entries(reasons)
      .sort(([, a], [, b]) => b - a)
      .slice(0, TOP_REASONS),
  };
}

export const statistics: Statistics<Facts, Tally, Options> = { empty, add, report };

export function batchStatistics(outcomes: readonly Counted[]): JsonObject {
  const rewards = outcomes.map((outcome) => outcome.return);
  const centre = mean(rewards);
  const advantages = rewards.map((reward) => reward - centre).sort((a, b) => a - b);
  return {
    batch_rewards: rewards,
    batch_reward_mean: centre,
    batch_reward_std: populationDeviation(rewards),
    advantage_proxy_min: advantages[0] ?? 0,
    advantage_proxy_max: advantages.at(-1) ?? 0,
    advantage_proxy_std: populationDeviation(advantages),
    ...report(outcomes.reduce(add, empty())),
  };
}
