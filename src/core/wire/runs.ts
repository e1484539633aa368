import * as z from "zod";
import { Usage } from "../outside/calls.ts";
import { Identifier, SeedSchema } from "../reset.ts";
import { AnyReset, BankVersion, Fields, Interval, RequestId } from "./fields.ts";
import { UsageTotals } from "./usage.ts";

const MAX_SYSTEM_CHARS = 100_000;
const MAX_EPOCHS = 256;
const MAX_TASKS = 100;
const MAX_SAMPLING_CHARS = 20_000;

export const RunRequest = z.strictObject({
  env: Identifier,
  name: Identifier.nullish(),
  model: Identifier.nullish(),
  system: z.string().max(MAX_SYSTEM_CHARS).nullish().describe("The model's system message, for the record"),
  sampling: Fields.refine(
    (fields) => JSON.stringify(fields).length <= MAX_SAMPLING_CHARS,
    `At most ${MAX_SAMPLING_CHARS} characters of JSON`,
  )
    .nullish()
    .describe("Such as `temperature`, for the record"),
  sealed: z.boolean().nullish(),
  locked: z.boolean().nullish().describe("Its episodes cannot pick their items or change its settings"),
  episodes: z.int().min(1).nullish().describe("The most episodes that the run takes in each epoch"),
  epochs: z.int().min(1).max(MAX_EPOCHS).nullish().describe("Deals every item this many times"),
  tasks: z.array(Identifier).min(1).max(MAX_TASKS).nullish().describe("Dealt in turn"),
  like: Identifier.nullish().describe("A run whose items to deal, secret ones too"),
  reset: AnyReset.nullish().describe("Defaults for its episodes' resets"),
  request_id: RequestId,
});

export const RegradeRequest = z.strictObject({
  name: Identifier.nullish().describe("By default the source's"),
  judge: Identifier.nullish().describe('Short for `endpoints: {"judge": …}`'),
  endpoints: z
    .record(Identifier, Identifier)
    .nullish()
    .describe("For a name that the environment asks, the entry of ENDPOINTS that answers afresh"),
  request_id: RequestId,
});

export const Unfollowed = z.object({ step: z.int(), reason: z.string() });

export const Figures = z.object({
  count: z.int(),
  items: z.int(),
  mean_score: z.number().nullable(),
  ci95: Interval,
  mean_return: z.number().nullable(),
  return_ci95: Interval,
  pass_rate: z.number().nullable(),
});

export const Level50 = z.object({
  level: z.number().describe("The fitted level at which half the episodes pass, or the end of the scale"),
  bound: z.enum(["below", "above"]).nullable().describe("Set when it lies off the scale, beyond `level`"),
  ci95: z
    .tuple([z.number().nullable(), z.number().nullable()])
    .describe("An end is null where the episodes set no limit"),
});

/** How the model replied, and at what cost. A figure is null where it is not known. */
export const ReplyFigures = UsageTotals.extend({
  usage_claimed: z.boolean().describe("An agent key gave some of `usage`, so nobody has checked it"),
  usage_share: z.number().nullable().describe("The share of turns that gave their usage"),
  mean_turns: z.number().nullable().describe("A turn is one reply, however many tools it calls"),
  unreadable_share: z.number().nullable().describe("Of turns"),
  cut_off_share: z.number().nullable().describe("Of the turns that gave a `finish_reason`"),
  context_overflows: z.int().describe("Episodes that ended because the model could take no more"),
  reward_breakdown: z.record(z.string(), z.number()).nullable().describe("Each part's mean an episode"),
});

export const RunSummary = Figures.extend({
  run_id: z.string(),
  env: z.string(),
  env_version: z.int(),
  revision: z.int().describe("The environment's, when the run was made"),
  mixed_revisions: z.boolean().describe("Some episodes ended under another revision"),
  name: z.string().nullable(),
  model: z.string().nullable(),
  system: z.string().nullable(),
  sampling: Fields.nullable(),
  sealed: z.boolean(),
  locked: z.boolean(),
  episodes: z.int().nullable().describe("Of all epochs"),
  epochs: z.int(),
  tasks: z.array(z.string()).nullable(),
  reset: Fields,
  created_at: z.string(),
  status: z.enum(["open", "closing", "closed", "complete"]),
  finished: z.int(),
  pending: z.int(),
  abandoned: z.int(),
  failed: z.int(),
  with_abandoned: z.object({ mean_score: z.number().nullable(), mean_return: z.number().nullable() }),
  pass_at_k: z.record(z.string(), z.number()),
  pass_hat_k: z
    .record(z.string(), z.number())
    .describe("pass^k: the chance that k tries of an item all pass"),
  ...ReplyFigures.shape,
  by_task: z.record(z.string(), Figures),
  by_level: z.record(z.string(), Figures),
  level_50: Level50.nullable().describe("Null until enough levels have been played"),
  by_tag: z.record(z.string(), Figures),
  more_tags: z.boolean().describe("There are tags beyond those in `by_tag`"),
  score_histogram: z.array(z.int()).describe("Ten bins of equal width"),
  curve: z.array(
    Figures.omit({ items: true }).extend({
      first: z.int(),
      last: z.int(),
      at: z.int().describe("When its last episode ended, in Unix milliseconds"),
    }),
  ),
  regrade: z
    .object({
      of: z.string().describe("The run whose replies it grades again"),
      endpoints: z.record(z.string(), z.string()),
      unfollowed: z
        .int()
        .describe("Episodes that went differently. They are abandoned, and in the mean as 0"),
      asked: z.int().describe("Outside calls that were answered afresh"),
      error: z.string().optional().describe("What it is waiting for, or why it stopped"),
    })
    .optional(),
  normalizer: z.object({ mean: z.number(), std: z.number(), n_episodes: z.int(), window_size: z.int() }),
  metrics: Fields,
});

export const EPISODE_STATUSES = ["finished", "abandoned", "failed"] as const;

export const EPISODE_ORDERS = ["asc", "desc", "lowest_score", "highest_score"] as const;

export const RunEpisode = z.object({
  number: z.int().describe("The order in which it began, from 0"),
  episode_id: z.string(),
  status: z.enum(EPISODE_STATUSES),
  task_id: z.string().nullable(),
  level: z.int().optional(),
  item_id: z.string().nullable(),
  bank: BankVersion.optional(),
  seed: SeedSchema.nullable(),
  tags: z.array(z.string()),
  step_count: z.int(),
  score: z.number().nullable(),
  passed: z.boolean().nullable(),
  return: z.number().nullable(),
  normalized_return: z.number().nullable(),
  turns: z.int().nullable(),
  unreadable: z.int().nullable().describe("Turns from which no action could be read"),
  cut_off: z.int().nullable().describe("Turns that met the token limit; null if none gave a `finish_reason`"),
  context_overflow: z.boolean(),
  ...UsageTotals.shape,
  unfollowed: Unfollowed.optional().describe("In a regrade: where and why the replies no longer fitted"),
  facts: z.unknown().optional(),
  ended_at: z.string(),
});

export const PendingRunEpisode = RunEpisode.pick({
  number: true,
  episode_id: true,
  level: true,
  tags: true,
}).extend({
  status: z.literal("pending"),
  task_id: z.string().nullable().describe("Null where the environment chose the task"),
});

export const Leaderboard = z.object({
  boards: z.array(
    z.object({
      env: z.string(),
      settings: Fields,
      entries: z.array(
        RunSummary.pick({
          run_id: true,
          name: true,
          model: true,
          created_at: true,
          mean_score: true,
          ci95: true,
          mean_return: true,
          finished: true,
          abandoned: true,
          failed: true,
        }).extend({
          rank: z.int(),
          rank_range: z
            .tuple([z.int(), z.int()])
            .describe("The best and worst rank that the intervals allow"),
          ranked_score: z.number().describe("The mean score with failed episodes as 0"),
          usage: Usage.nullable().describe("Only if an admin key gave it, for every turn"),
          regrade_of: z.string().optional(),
          claimed_usage: Usage.nullable().describe("What an agent key says that it used; nobody has checked"),
        }),
      ),
    }),
  ),
});

export type RunRequest = z.infer<typeof RunRequest>;
export type RegradeRequest = z.infer<typeof RegradeRequest>;
export type Unfollowed = z.infer<typeof Unfollowed>;
export type Figures = z.infer<typeof Figures>;
export type Level50 = z.infer<typeof Level50>;
export type ReplyFigures = z.infer<typeof ReplyFigures>;
export type RunSummary = z.infer<typeof RunSummary>;
export type RunEpisode = z.infer<typeof RunEpisode>;
export type PendingRunEpisode = z.infer<typeof PendingRunEpisode>;
export type Leaderboard = z.infer<typeof Leaderboard>;
