import * as z from "zod";
import { LIMITS } from "../../core/limits.ts";

const MAX_QUESTION_CHARS = 100_000;
const MAX_REFERENCE_CHARS = 20_000;
const MAX_CRITERION_CHARS = 5000;
const MAX_UNIT_CHARS = 200;
const MAX_POINTS = 1e6;
const MAX_ALIASES = 100;
const MAX_VOTES = 9;

export const VERDICTS = ["right", "wrong", "not_attempted"] as const;
export type Verdict = (typeof VERDICTS)[number];

const Reference = z.union([z.string().trim().max(MAX_REFERENCE_CHARS), z.number().transform(String)]);

const Criterion = z.object({
  criterion: z.string().trim().min(1).max(MAX_CRITERION_CHARS),
  points: z.number().min(-MAX_POINTS).max(MAX_POINTS).describe("Negative for a fault"),
});

export const Item = z
  .object({
    question: z.string().trim().min(1).max(MAX_QUESTION_CHARS),
    answer: Reference.nullish().describe("The reference answer"),
    answer_aliases: z.array(Reference).max(MAX_ALIASES).nullish().describe("Other right answers"),
    unit: z.string().trim().max(MAX_UNIT_CHARS).nullish().describe("Of an answer that is a bare number"),
    rubric: z
      .array(Criterion)
      .max(LIMITS.stepCalls)
      .nullish()
      .describe("With a rubric, the criteria decide the score, and the answer only informs the judge"),
  })
  .refine(({ answer, rubric }) => answer || rubric?.length, "An item needs an answer or a rubric")
  .refine(({ rubric }) => !rubric?.length || rubric.some(({ points }) => points > 0), {
    path: ["rubric"],
    message: "A rubric needs a criterion with positive points",
  });

export const Options = z.object({
  judge: z.string().min(1).max(200).default("judge").describe("The judge's name in ENDPOINTS"),
  judge_votes: z
    .int()
    .min(1)
    .max(MAX_VOTES)
    .refine((votes) => votes % 2 === 1, "The votes must be an odd number")
    .default(1)
    .describe("How often each verdict is asked for: an odd number"),
  judge_temperature: z.number().min(0).max(2).optional().describe("By default the endpoint's own"),
  judge_schema: z.boolean().default(false).describe("Sends the verdict's JSON schema as response_format"),
  graded_by: z.enum(["answer", "rubric"]).default("answer").describe("Which of the built-in items are drawn"),
});

export const Action = z.object({
  answer: z.string().describe("Your whole answer, as the asker should read it"),
});

export const Observation = z.object({
  question: z.string(),
  verdict: z.enum(VERDICTS).optional(),
  decided_by: z.enum(["rule", "matcher", "judge"]).optional(),
  reason: z.string().optional(),
  true_answer: z.string().optional(),
  criteria: z.array(Criterion.extend({ met: z.boolean(), reason: z.string() })).optional(),
});

export type Item = z.infer<typeof Item>;
export type Options = z.infer<typeof Options>;
export type Action = z.infer<typeof Action>;
export type Observation = z.infer<typeof Observation>;

export interface Facts {
  verdict: Verdict;
  judged: boolean;
  /** Of a rubric's positive points. It may be negative. */
  share?: number;
}

export function referencesOf({ answer, answer_aliases }: Item): string[] {
  return answer ? [answer, ...(answer_aliases ?? []).filter(Boolean)] : [];
}

export function questionWithUnit({ question, unit }: Item): string {
  return unit ? `${question}\nUnit: ${unit}` : question;
}
