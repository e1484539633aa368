import * as z from "zod";
import { Usage } from "../outside/calls.ts";

/** Far above any one reply's, and low enough that a run's sums stay exact. */
const MAX_REPLY_TOKENS = 1e8;
const MAX_REPLY_USD = 1e6;

const Tokens = z.int().min(0).max(MAX_REPLY_TOKENS);

/** What a player may say of the model's reply that an action holds. It changes no reward. */
export const ReplyReport = z.object({
  usage: z
    .object({
      input_tokens: Tokens,
      output_tokens: Tokens.describe("Reasoning included"),
      reasoning_tokens: Tokens.nullish(),
      usd: z.number().min(0).max(MAX_REPLY_USD).nullish(),
    })
    .nullish()
    .describe("What the reply cost"),
  finish_reason: z.string().max(100).nullish().describe("The endpoint's; `length` counts as cut off"),
});

export const StoredReport = z.object({
  usage: Usage.optional(),
  usage_claimed: z.literal(true).optional().describe("An agent key gave `usage`"),
  finish_reason: z.string().optional(),
});

export const UsageTotals = z.object({
  usage: Usage.nullable().describe("The evaluated model's; null if no step gave any"),
  judge_usage: Usage.nullable().describe("Of the models that the environment asked"),
});

export const SettleRequest = z.object({
  reason: z
    .literal("context_overflow")
    .nullish()
    .describe("The model can take no more. A run counts the episode as finished, not as abandoned"),
});

export type ReplyReport = z.infer<typeof ReplyReport>;
export type StoredReport = z.infer<typeof StoredReport>;
export type UsageTotals = z.infer<typeof UsageTotals>;
export type SettleRequest = z.infer<typeof SettleRequest>;
