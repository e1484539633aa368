import * as z from "zod";
import { EPISODE_ORDERS, EPISODE_STATUSES } from "../../core/wire/runs.ts";

const Score = z.coerce.number().optional();

export const EpisodeFilter = z.object({
  tag: z.string().optional(),
  task_id: z.string().optional(),
  level: z.coerce.number().int().optional(),
  status: z
    .enum([...EPISODE_STATUSES, "pending"])
    .optional()
    .describe("By default, all that have ended"),
  passed: z.stringbool().optional(),
  unreadable: z.stringbool().optional().describe("Whether a reply held no action"),
  cut_off: z.stringbool().optional().describe("Whether a reply met the token limit"),
  unfollowed: z.stringbool().optional().describe("In a regrade, whether it could not be followed"),
  min_score: Score,
  max_score: Score,
  order: z.enum(EPISODE_ORDERS).default("asc"),
  cursor: z.coerce.number().int().min(0).optional().describe("The last page's `next_cursor`"),
});
export type EpisodeFilter = z.infer<typeof EpisodeFilter>;
