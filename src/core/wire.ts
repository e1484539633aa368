import * as z from "zod";
import { RULES, SPLITS } from "./environment.ts";
import { Level } from "./levels.ts";
import { LIMITS } from "./limits.ts";
import { OutsideCall } from "./outside/calls.ts";
import { Identifier, MAX_FIRST_SEED, SeedSchema } from "./reset.ts";
import { AnyReset, BankVersion, Fields, RequestId } from "./wire/fields.ts";
import { ReplyReport, StoredReport, UsageTotals } from "./wire/usage.ts";

// Types only, so that a Worker makes these schemas when a route first needs them.
export type * from "./wire/comparison.ts";
export type * from "./wire/evaluations.ts";
export type * from "./wire/runs.ts";
export * from "./wire/usage.ts";
export { AnyReset, BankVersion };

/** Stand-ins, which an environment's OpenAPI document replaces with its own schemas. */
export const AnyAction = z.unknown().describe("The environment's action object, `{text}` or `{message}`");
export const AnyObservation = z.unknown().describe("The environment's observation");

export const Failure = z.object({
  code: z.string(),
  detail: z.union([
    z.string(),
    z.array(z.object({ loc: z.array(z.union([z.string(), z.number()])), msg: z.string(), type: z.string() })),
  ]),
});

export const Deleted = z.object({ deleted: z.literal(true) });

const Parent = z.object({ episode_id: z.string(), step: z.int() });

export const FunctionTool = z.object({
  type: z.literal("function"),
  function: z.object({ name: z.string(), description: z.string(), parameters: Fields }),
});
export const ToolList = z.object({ tools: z.array(FunctionTool) });

export const ChatMessage = z.union([
  z.object({ role: z.literal("user"), content: z.string() }),
  z.object({ role: z.literal("tool"), tool_call_id: z.string(), content: z.string() }),
]);

export const Result = z.object({
  episode_id: z.string().nullable().describe("Null in a rollout"),
  step: z.int(),
  observation: AnyObservation,
  reward: z.number().nullable().describe("This step's own; null at reset"),
  done: z.boolean(),
  metadata: z.looseObject({
    episode_id: z.string().nullable(),
    step: z.int(),
    task_id: z.string(),
    rules: z.enum(RULES),
    level: z.int().optional(),
    seed: SeedSchema.optional(),
    item_id: z.string().optional(),
    bank: BankVersion.optional(),
    run_id: z.string().optional(),
    parent: Parent.optional(),
    truncated: z.boolean(),
    reward_breakdown: z.record(z.string(), z.number()),
    read: z
      .object({ action: z.unknown(), reason: z.string().optional() })
      .optional()
      .describe("After text or a tool call: the action that was read from it, or null and the reason"),
    prompt: z.string().optional(),
    messages: z.array(ChatMessage).optional().describe("With `chat`: what to append to the conversation"),
    tools: z.array(FunctionTool).optional().describe("With `chat`, at reset"),
    call_index: z
      .int()
      .optional()
      .describe("The step was a message's second call (1), its third (2) and so on"),
    ignored: z.array(z.string()).optional().describe("At reset: options that meant nothing"),
    score: z.number().optional().describe("At the end"),
    passed: z.boolean().optional().describe("At the end"),
    return: z.number().optional().describe("At the end"),
    step_credit: z.array(z.number()).optional().describe("At the end: each step's share of the return"),
  }),
});

export const EpisodeState = z.looseObject({
  episode_id: z.string().nullable(),
  step_count: z.int(),
  done: z.boolean(),
  task_id: z.string().optional(),
  rules: z.enum(RULES).optional(),
  cumulative_reward: z.number().optional(),
});

export const GradeReply = z.object({
  episode_id: z.string(),
  task_id: z.string(),
  score: z.number(),
  passed: z.boolean(),
  breakdown: Fields,
  return: z.number(),
});

const WithCalls = Result.extend({
  outside_calls: z
    .array(OutsideCall)
    .optional()
    .describe("What the environment asked, with the answers. Not shown to an agent key in a sealed run"),
});

export const Trajectory = z.object({
  episode_id: z.string(),
  env: z.string(),
  env_version: z.int(),
  format: z.int(),
  created_at: z.string(),
  reset: Fields.describe("The options that make this episode again"),
  parent: Parent.optional(),
  initial: WithCalls,
  steps: z.array(WithCalls.extend({ action: AnyAction, ...StoredReport.shape })),
  step_count: z.int(),
  settlement: Result.optional().describe("How the episode was ended, if not by an action"),
  done: z.boolean(),
  grade: GradeReply.omit({ episode_id: true, task_id: true }).optional(),
  usage: UsageTotals.shape.usage.optional().describe("The sum over the steps, if all of them are read"),
  judge_usage: UsageTotals.shape.judge_usage.optional(),
});

export const AtStep = z.int().min(0).nullish().describe("Step only if the episode is at this step; else 409");

export const StepRequest = z.object({
  episode_id: Identifier,
  action: AnyAction,
  request_id: RequestId,
  at_step: AtStep,
  ...ReplyReport.shape,
});

const MemberCount = z.int().min(1).max(LIMITS.groupMembers);

export const GroupRequest = z.strictObject({
  size: MemberCount,
  reset: AnyReset.nullish(),
  request_id: RequestId,
});
export const GroupReply = z.object({ group_id: z.string(), results: z.array(Result) });
export const GroupStepRequest = z.object({
  actions: z.array(AnyAction).max(LIMITS.groupMembers).describe("One for each member; null leaves it be"),
  request_id: RequestId,
  at_step: z
    .union([AtStep, z.array(AtStep).max(LIMITS.groupMembers)])
    .optional()
    .describe("The step that the members with an action must be at, or one for each member; else 409"),
});
export const GroupStepReply = z.object({
  results: z.array(z.union([Result, Failure, z.null()])),
  advantages: z.array(z.number().nullable()).optional().describe("Once all members are done"),
  step_advantages: z.array(z.array(z.number()).nullable()).optional().describe("Likewise, for each step"),
});

export const ForkRequest = z.strictObject({
  at_step: z.int().min(0).nullish().describe("By default the latest step"),
  count: MemberCount.nullish(),
  request_id: RequestId,
});

export const RolloutsRequest = z.object({
  rollouts: z
    .array(z.object({ reset: AnyReset, actions: z.array(AnyAction).max(LIMITS.episodeSteps) }))
    .min(1)
    .max(LIMITS.batchEpisodes),
  run_id: Identifier.nullish().describe("An unsealed run, which counts the rollouts that have actions"),
  request_id: Identifier.nullish().describe("Makes the run count a retry only once"),
  brief: z.boolean().nullish().describe("Leaves the observations out of the reply"),
});
export const Rollout = z.object({
  reset: Fields.optional().describe("In a run, with no actions: the options that make this item again"),
  initial: WithCalls.optional().describe("With `prompt` or `chat`, with no actions, or if the start asked"),
  steps: z.array(WithCalls),
  return: z.number(),
  normalized_return: z.number().describe("The return divided by the steps taken"),
  score: z.number(),
  passed: z.boolean(),
  done: z.boolean().describe("False if the actions ran out and the episode was settled"),
  unused_actions: z.int().describe("Actions left over after the end"),
  advantage: z.number(),
  step_credit: z.array(z.number()).describe("Each step's share of the return"),
  step_advantages: z.array(z.number()),
});
export const RolloutsReply = z.object({ rollouts: z.array(Rollout), stats: Fields });

export const BaselineRequest = z.strictObject({
  policy: Identifier.nullish(),
  episodes: z.int().min(1).max(LIMITS.batchEpisodes).nullish().describe("For each task; by default 10"),
  seed: z.int().min(0).max(MAX_FIRST_SEED).nullish().describe("The first of consecutive seeds; by default 0"),
  task_id: Identifier.nullish(),
  split: z.enum(SPLITS).nullish(),
  rules: z.enum(RULES).nullish(),
  level: Level.nullish(),
  bank: Identifier.nullish(),
});
export const BaselineReply = z.object({
  policy: z.string(),
  mean_score: z.number(),
  results: z.array(
    z.object({
      task_id: z.string(),
      episodes: z.int(),
      mean_score: z.number(),
      min_score: z.number(),
      max_score: z.number(),
      mean_return: z.number(),
    }),
  ),
});

export const TaskInfo = z.object({
  task_id: z.string(),
  name: z.string(),
  description: z.string(),
  difficulty: z.string(),
  episodes: z.int().optional(),
  levels: z.boolean().optional().describe("Set if the task has levels 1 to 10"),
  default_level: z.int().optional().describe("The task exists only at levels, and has this one by default"),
});
export const EnvironmentInfo = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  version: z.int(),
  revision: z.int().describe("Scores of different revisions are not comparable"),
  url: z.string(),
  tasks: z.array(TaskInfo),
  policies: z.array(z.string()),
});
export const Schemas = z.object({
  action: Fields,
  observation: Fields,
  state: Fields,
  reset: Fields,
  item: Fields,
});

export const BankInfo = BankVersion.extend({ count: z.int(), created_at: z.string() });

export type Failure = z.infer<typeof Failure>;
export type BankInfo = z.infer<typeof BankInfo>;
export type FunctionTool = z.infer<typeof FunctionTool>;
export type ChatMessage = z.infer<typeof ChatMessage>;
export type Result = z.infer<typeof Result>;
export type EpisodeState = z.infer<typeof EpisodeState>;
export type GradeReply = z.infer<typeof GradeReply>;
export type Trajectory = z.infer<typeof Trajectory>;
/** What keeps a step that is sent twice from being taken twice. */
export type StepGuards = Pick<z.infer<typeof StepRequest>, "request_id" | "at_step">;
export type GroupRequest = z.infer<typeof GroupRequest>;
export type GroupReply = z.infer<typeof GroupReply>;
export type GroupStepRequest = z.infer<typeof GroupStepRequest>;
export type GroupStepReply = z.infer<typeof GroupStepReply>;
export type ForkRequest = z.infer<typeof ForkRequest>;
export type RolloutsRequest = z.infer<typeof RolloutsRequest>;
export type Rollout = z.infer<typeof Rollout>;
export type RolloutsReply = z.infer<typeof RolloutsReply>;
export type BaselineRequest = z.infer<typeof BaselineRequest>;
export type BaselineReply = z.infer<typeof BaselineReply>;
export type EnvironmentInfo = z.infer<typeof EnvironmentInfo>;
export type Schemas = z.infer<typeof Schemas>;
