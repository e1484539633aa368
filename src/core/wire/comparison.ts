import * as z from "zod";
import { Interval } from "./fields.ts";

export const PairedFigures = z.object({
  pairs: z.int().describe("Items that have a score in both runs"),
  mean_a: z.number().nullable().describe("Over the paired items"),
  mean_b: z.number().nullable(),
  difference: z.number().nullable().describe("b − a; null without pairs"),
  ci95: Interval,
  p_value: z.number().nullable().describe("Of the paired permutation test, two-sided"),
  wins: z.int().describe("Items on which b scored higher"),
  losses: z.int(),
  ties: z.int(),
});

const FlippedSide = z.object({
  score: z.number().describe("The mean over its tries at the item"),
  number: z.int().describe("Of the winner's best episode, or the loser's worst"),
  episode_id: z.string(),
});

export const FlippedItem = z.object({
  item_id: z.string(),
  task_id: z.string(),
  difference: z.number(),
  a: FlippedSide,
  b: FlippedSide,
});

export const Comparison = PairedFigures.extend({
  by_task: z.record(z.string(), PairedFigures),
  warnings: z.array(z.string()),
  flipped: z.array(FlippedItem).describe("The 100 largest losses, then the 100 largest wins"),
});

export type PairedFigures = z.infer<typeof PairedFigures>;
export type FlippedItem = z.infer<typeof FlippedItem>;
export type Comparison = z.infer<typeof Comparison>;
