import * as z from "zod";
import { Usage } from "../outside/calls.ts";
import { Identifier } from "../reset.ts";
import { Fields, RequestId } from "./fields.ts";
import { RunRequest, RunSummary } from "./runs.ts";
import { UsageTotals } from "./usage.ts";

const MAX_SUITE_ENTRIES = 50;
const MAX_CONCURRENCY = 256;
const MAX_SAMPLES = 32;

const Concurrency = z.int().min(1).max(MAX_CONCURRENCY);

export const SuiteEntry = RunRequest.pick({ env: true, reset: true, tasks: true }).extend({
  episodes: z.int().min(1).nullish().describe("Items; by default the task's count, the bank's size or 100"),
});

export const Budget = z.strictObject({
  tokens: z.int().min(1).nullish().describe("In and out, the judges' included"),
  usd: z.number().positive().nullish(),
});

export const EvaluationRequest = z.strictObject({
  model: Identifier.nullish().describe("A name in ENDPOINTS, or NAME/MODEL for another model there"),
  policy: Identifier.nullish().describe("A built-in policy, in place of a model"),
  suite: z.array(SuiteEntry).min(1).max(MAX_SUITE_ENTRIES).nullish().describe("Required without `like`"),
  name: Identifier.nullish(),
  epochs: RunRequest.shape.epochs,
  sealed: z.boolean().nullish(),
  tools: z.boolean().nullish().describe("Play by tool calls instead of text"),
  system: RunRequest.shape.system.describe("A system message"),
  sampling: RunRequest.shape.sampling.describe("Fields for each request, such as `temperature`"),
  samples: z.int().min(1).max(MAX_SAMPLES).nullish().describe("Replies for each step, sent as `{samples}`"),
  concurrency: Concurrency.nullish().describe("Episodes at once; by default 8"),
  budget: Budget.nullish(),
  like: Identifier.nullish().describe("An evaluation whose settings and items to take"),
  request_id: RequestId,
});

export const ResumeRequest = z.strictObject({
  budget: Budget.nullish().describe("New totals. A limit that is left out stays, and null lifts it"),
  concurrency: Concurrency.nullish(),
});

export const Evaluation = z.object({
  evaluation_id: z.string(),
  status: z.enum(["running", "paused", "complete", "cancelled"]),
  reason: z.string().optional().describe("Why it is paused, or is about to be"),
  name: z.string().nullable(),
  model: z.string().nullable().describe("As it was asked for"),
  policy: z.string().nullable(),
  created_at: z.string(),
  suite: z.array(SuiteEntry),
  epochs: z.int(),
  sealed: z.boolean(),
  tools: z.boolean(),
  system: z.string().nullable(),
  sampling: Fields.nullable(),
  samples: z.int(),
  concurrency: z.int(),
  budget: Budget,
  like: z.string().nullable(),
  progress: z.object({
    episodes: z.int().describe("Of all runs and epochs"),
    ended: z.int(),
    playing: z.int(),
    set_aside: z.int().describe("Could not be played so far"),
    concurrency: z.int().describe("The limit for now, which falls on 429s"),
  }),
  usage: Usage.describe("Of every reply, also those that became no step"),
  judge_usage: UsageTotals.shape.judge_usage,
  warnings: z.array(z.string()),
  errors: z.array(z.object({ message: z.string(), count: z.int() })).describe("What set episodes aside"),
  runs: z.array(RunSummary).describe("In the suite's order, without any that was deleted"),
});

export const EvaluationPage = z.object({ evaluations: z.array(Evaluation), next_cursor: z.int().nullable() });

export type SuiteEntry = z.infer<typeof SuiteEntry>;
export type Budget = z.infer<typeof Budget>;
export type EvaluationRequest = z.infer<typeof EvaluationRequest>;
export type ResumeRequest = z.infer<typeof ResumeRequest>;
export type Evaluation = z.infer<typeof Evaluation>;
export type EvaluationPage = z.infer<typeof EvaluationPage>;
