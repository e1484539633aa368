import * as z from "zod";
import { RULES } from "../core/environment.ts";

/** Each prompt's row lists every question to avoid, so a round's data set grows with the square of this. */
export const MOST_TASKS = 256;
export const MAX_TOKENS = { generator: 1024, answerer: 128 };

export type Role = keyof typeof MAX_TOKENS;

const Json = z.record(z.string(), z.unknown());
const count = (min: number, byDefault: number) => z.int().min(min).max(MOST_TASKS).default(byDefault);

/** A model's weights, by the name under which they are served. Without `base_url`, they are at the role's endpoint. */
export const CheckpointSchema = z.object({
  model: z.string().min(1),
  base_url: z.url({ protocol: /^https?$/ }).optional(),
});

const player = (role: Role) =>
  CheckpointSchema.required().extend({
    api_key: z.string().optional(),
    max_tokens: z.int().min(1).default(MAX_TOKENS[role]),
  });

/** These and the starting models decide a run's tasks, so they cannot change when a run is resumed. */
export const TaskSettings = z.object({
  mode: z.enum(["generate", "fixed"]).default("generate"),
  rules: z.enum(RULES).default("strict"),
  seed: z.int().min(0).default(7),
  prompts: count(1, 24),
  attempts: z.int().min(1).max(3).default(3),
  tasks: count(1, 24),
  base_tasks: count(0, 16),
  pretrain_answerer: z.boolean().default(false),
  shared_model: z.boolean().default(false),
  /** The reset options of `osint-proposer` that were given. */
  reset: Json.default({}),
});

export const RunOptions = TaskSettings.extend({
  out: z.string(),
  rounds: z.int().min(1).default(3),
  eval_tasks: count(1, 24),
  /** A dry run has none. */
  players: z.object({ generator: player("generator"), answerer: player("answerer") }).optional(),
  extra_body: Json.optional(),
  concurrency: count(1, 8),
  retries: z.int().min(0).default(4),
  timeout_s: z.number().positive().default(600),
  train_command: z.string().optional(),
  /** The server whose `/rollouts` pays the training command's rewards. */
  gym: z.object({ url: z.string(), key: z.string().optional() }).optional(),
}).strict();

export interface Listener {
  log(message: string): void;
  progress(label: string, total: number): { advance(): void; end(): void };
}

export type RunOptions = z.output<typeof RunOptions>;
export type SelfPlayOptions = z.input<typeof RunOptions>;
export type Checkpoint = z.infer<typeof CheckpointSchema>;
export type Models = Record<Role, Checkpoint>;

export function isSameCheckpoint(a: Checkpoint, b: Checkpoint): boolean {
  return a.model === b.model && a.base_url === b.base_url;
}
