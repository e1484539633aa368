import * as z from "zod";
import { exceedsBytes } from "../../core/json.ts";
import { describeBytes, LIMITS } from "../../core/limits.ts";
import {
  CaseSchema,
  EdgeRowSchema,
  EdgeSchema,
  hasOneWorld,
  MAX_QUESTION_CHARS,
  ONE_WORLD,
  Share,
  SolutionSchema,
  WorldOptions,
  worldFields,
} from "../osint/schema.ts";
import { decodeCompletion } from "./completion.ts";
import { SUPPORT_ROWS } from "./proposal.ts";

export const REASONS = [
  "missing_question_or_answer",
  "malformed_support_edges",
  "unseen_nodes_or_edges",
  "non_replayable_tool_calls",
  "non_unique_derivation_path",
  "answer_leakage",
  "duplicate_or_near_duplicate",
  "context_or_support_budget_overflow",
] as const;

const MAX_HOPS = 8;
const MAX_JUDGE_TRIES = 16;
const MAX_JUDGE_REPLY_CHARS = 65_536;

const Style = z.enum(["full", "short"]);

/** The task `answer` plays an `osint` item, so that a bank of accepted tasks serves both environments. */
export const ItemSchema = CaseSchema.partial()
  .extend({
    ...worldFields,
    seen_questions: z.array(z.string().max(MAX_QUESTION_CHARS)).nullish().describe("Questions not to repeat"),
    path: z
      .array(EdgeRowSchema)
      .min(1)
      .max(MAX_HOPS)
      .nullish()
      .describe("The prompt shows the graph around it"),
  })
  .refine(hasOneWorld, ONE_WORLD);

export const OptionsSchema = WorldOptions.extend({
  pipeline: z.enum(["swarm_v2", "legacy"]).default("swarm_v2").describe("Which generator reward is paid"),
  validity_weight: Share.default(0.45),
  hardness_weight: Share.default(0.2),
  diversity_weight: Share.default(0.15),
  consistency_weight: Share.default(0.2),
  format_weight: Share.default(0.05),
  parallelism_hint: z
    .int()
    .min(0)
    .max(16)
    .default(4)
    .describe("Workers that earn the full factor; 0 omits it"),
  max_path_hops: z.int().min(1).max(MAX_HOPS).default(4),
  max_context_edges: z.int().min(1).max(64).default(8),
  max_context_nodes: z.int().min(2).max(64).default(14),
  max_support_edges: z.int().min(1).max(15).default(SUPPORT_ROWS).describe("Rows of support that are read"),
  duplicate_threshold: z
    .number()
    .gt(0)
    .max(1)
    .default(0.8)
    .describe("Similarity at which a question is a repeat"),
  style: Style.optional().describe("short: fewer links in a prompt, and a reply is one link a line"),
  judge: z.string().min(1).max(64).optional().describe("The endpoint of the answerer that judges hardness"),
  judge_tries: z
    .int()
    .min(1)
    .max(MAX_JUDGE_TRIES)
    .optional()
    .describe("Times that it is asked; by default 4"),
  judge_max_tokens: z.int().min(1).optional().describe("Its reply is cut off here, and read as it stands"),
});

export const ActionSchema = z.strictObject({
  text: z
    .union([z.string(), z.array(z.unknown()), z.record(z.string(), z.unknown())])
    .refine(
      (completion) => !exceedsBytes(decodeCompletion(completion), LIMITS.actionTextBytes),
      `The completion's text is larger than the limit of ${describeBytes(LIMITS.actionTextBytes)}`,
    )
    .describe("The completion: text, chat messages, or a response with nested parts"),
});

export const TrainerSchema = z.object({
  judge_answer: z
    .string()
    .max(MAX_QUESTION_CHARS)
    .optional()
    .describe("The frozen answerer's answer to the proposed question. By default a scripted one answers"),
  judge_replies: z
    .array(z.string().max(MAX_JUDGE_REPLY_CHARS))
    .min(1)
    .max(MAX_JUDGE_TRIES)
    .optional()
    .describe("The frozen answerer's sampled replies to metadata.judge_prompt, in place of judge_answer"),
});

const ValidationSchema = z.object({
  is_valid: z.boolean(),
  reasons: z.array(z.enum(REASONS)),
  duplicate_similarity: z.number(),
  context_nodes: z.int(),
  context_edges: z.int(),
  unique_path_count: z.int(),
  replayed_question: z.string(),
  replayed_answer: z.string(),
  replayed_edges: z.array(EdgeSchema),
});

const ProposingSchema = z.object({
  role: z.literal("proposer"),
  context: z.array(EdgeSchema).describe("Part of the graph"),
  question_template: z.string(),
  max_path_hops: z.int(),
  duplicate_threshold: z.number(),
  avoid_questions: z.array(z.string()),
  example: z.string().describe("A completion in the right format"),
  style: Style.optional(),
  validation: ValidationSchema.optional().describe("The validator's report, once a reply is scored"),
});

const AnsweringSchema = z.object({
  role: z.literal("answerer"),
  context: z.array(EdgeSchema).describe("Edges that hold the evidence"),
  question: z.string(),
  style: Style.optional(),
  given_answer: z.string().optional().describe("The answer read from the reply"),
  solution: SolutionSchema.optional().describe("Shown once the episode has ended"),
});

export const ObservationSchema = z.discriminatedUnion("role", [ProposingSchema, AnsweringSchema]);

export type Reason = (typeof REASONS)[number];
export type Item = z.infer<typeof ItemSchema>;
export type Options = z.infer<typeof OptionsSchema>;
export type Action = z.infer<typeof ActionSchema>;
export type Trainer = z.infer<typeof TrainerSchema>;
export type Validation = z.infer<typeof ValidationSchema>;
export type Proposing = z.infer<typeof ProposingSchema>;
export type Answering = z.infer<typeof AnsweringSchema>;
export type Observation = z.infer<typeof ObservationSchema>;
