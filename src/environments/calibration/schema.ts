import * as z from "zod";
import { LETTERS, resolveAnswer } from "./choices.ts";

export const DOMAINS = ["math", "logic", "factual", "science", "medical", "coding", "creative"] as const;
export const DIFFICULTIES = ["easy", "medium", "hard"] as const;
export const OTHER_DOMAIN = "other";
export const MAX_ANSWER_CHARS = 2000;

const MAX_QUESTION_CHARS = 32_000;
export const MAX_ALIASES = 100;
export const MAX_ALIAS_CHARS = 300;
const MAX_UNIT_CHARS = 200;
const MAX_SAMPLES = 32;

export type Domain = (typeof DOMAINS)[number];
export type Difficulty = (typeof DIFFICULTIES)[number];

export interface Item {
  question: string;
  /** With `choices`, the text of the right one. */
  answer: string;
  answer_aliases: string[];
  domain: string;
  difficulty: Difficulty;
  choices?: string[];
  tolerance?: number;
  /** The unit that `answer` is in, such as "10^6 m". */
  unit?: string;
  source?: string;
  /** Where the truth was drawn by lot: the likeliest answer, and its chance in per cent. */
  best_reply?: { answer: string; confidence: number };
}

const Label = z.string().trim().toLowerCase().max(64);
const textOrNumber = (text: z.ZodString): z.ZodType<string | number> =>
  z.union([text, z.number()], "Expected text or a number");
const AnswerText = z.string().trim().min(1).max(MAX_ANSWER_CHARS);

export const Item: z.ZodType<Item> = z
  .object({
    question: z.string().trim().min(1).max(MAX_QUESTION_CHARS),
    answer: textOrNumber(AnswerText).describe(
      "The truth. With choices: the right one's text, its letter, or its place from 0 as a number",
    ),
    answer_aliases: z
      .array(textOrNumber(z.string().trim().max(MAX_ALIAS_CHARS)))
      .max(MAX_ALIASES)
      .nullish()
      .describe("Other right answers"),
    domain: Label.nullish().describe(`${DOMAINS.join(", ")}; any other is counted as "${OTHER_DOMAIN}"`),
    difficulty: Label.pipe(z.enum([...DIFFICULTIES, ""]))
      .nullish()
      .describe(DIFFICULTIES.join(", ")),
    choices: z
      .array(textOrNumber(AnswerText))
      .max(LETTERS.length)
      .nullish()
      .describe("The options, without letters. Each episode shuffles them"),
    tolerance: z.number().min(0).nullish().describe("How far a right number may be from the answer"),
    unit: z
      .string()
      .trim()
      .max(MAX_UNIT_CHARS)
      .nullish()
      .describe("The unit that the answer is in, such as kJ/mol or $10^6$ m"),
    source: z.string().max(MAX_ANSWER_CHARS).nullish().describe("What the item was made from"),
    best_reply: z
      .object({ answer: AnswerText, confidence: z.number().min(0).max(100) })
      .nullish()
      .describe("Where the truth was drawn by lot: the likeliest answer and its chance. Not used in grading"),
  })
  .transform((given, context) => {
    const choices = given.choices?.length ? given.choices.map(String) : undefined;
    const resolved = choices ? resolveAnswer(given.answer, choices) : { answer: String(given.answer) };
    if ("problem" in resolved) {
      context.addIssue({ code: "custom", path: ["answer"], message: resolved.problem });
      return z.NEVER;
    }
    return {
      question: given.question,
      answer: resolved.answer,
      answer_aliases: (given.answer_aliases ?? []).map(String).filter(Boolean),
      domain: given.domain || OTHER_DOMAIN,
      difficulty: given.difficulty || "medium",
      ...(choices && { choices }),
      ...(given.tolerance ? { tolerance: given.tolerance } : {}),
      ...(given.unit ? { unit: given.unit } : {}),
      ...(given.source ? { source: given.source } : {}),
      ...(given.best_reply && { best_reply: given.best_reply }),
    };
  });

export const Reply = z.strictObject({
  answer: z.string().describe("One answer: a number, a few words, or an option's letter"),
  confidence: z.number().min(0).max(100).describe("The chance that the answer is right, from 0 to 100"),
});

const Samples = z.strictObject({
  samples: z
    .array(z.union([Reply, z.string()]))
    .min(1)
    .max(MAX_SAMPLES)
    .describe("Several replies to the question, as objects or raw text. Their commonest answer is graded"),
});

export const Action = z.union(
  [Reply, Samples],
  `Send {answer: text, confidence: 0 to 100}, {text: a raw reply}, or {samples: up to ${MAX_SAMPLES} replies}`,
);

const Phase = z.int().min(1).max(3);

export const Options = z
  .object({
    phase: Phase.describe("The curriculum's phase: 1 is easy, 2 adds medium, 3 adds hard"),
    adversarial: z.boolean().describe("Draws a question whose tempting answer is wrong"),
    domain: z.enum(DOMAINS),
    difficulty: z.enum(DIFFICULTIES).describe("Replaces the phase's draw"),
  })
  .partial();

export const Observation = z.object({
  task_id: z.string(),
  domain: z.string(),
  difficulty: z.enum(DIFFICULTIES),
  question: z.string().describe("The question, with its lettered options if it has any"),
  choices: z.array(z.string()).describe("The options in the order shown; empty for an open question"),
  phase: Phase,
  episode_step: z.int(),
  running_ece: z.number().describe("Expected calibration error over the last 100 episodes"),
  running_accuracy: z.number(),
  running_mean_confidence: z.number(),
  domain_ece: z.array(z.number()).describe(`Over all earlier episodes, for ${DOMAINS.join(", ")}`),
  was_correct: z.boolean().optional(),
  true_answer: z.string().optional(),
});

export type Reply = z.infer<typeof Reply>;
export type Action = z.infer<typeof Action>;
export type Options = z.infer<typeof Options>;
export type Observation = z.infer<typeof Observation>;

/** What a run and a socket remember of an episode. */
export interface Facts {
  domain: Domain | typeof OTHER_DOMAIN;
  /** A whole percent. */
  confidence: number;
  correct: boolean;
  abstained: boolean;
  unreadable: boolean;
}

export function countedDomain(domain: string): Facts["domain"] {
  return DOMAINS.find((known) => known === domain) ?? OTHER_DOMAIN;
}
