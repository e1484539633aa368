import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import * as z from "zod";
import { digest } from "../core/json.ts";
import type { Row } from "./datasets.ts";
import { roundFolder } from "./folder.ts";
import { CheckpointSchema, isSameCheckpoint, type Models, type Role, type RunOptions } from "./options.ts";
import type { Run } from "./setup.ts";

export type Phase = "answerer_pre" | Role;

/** Kept for commands written against 0.1.0. It shows the judge no links; a rollout's `judge_prompt` does. */
const BLIND_JUDGE_PROMPT =
  'Question: {question}\n\nReply with one JSON object and nothing else: {"answer": "<id>"}';

const Metrics = z.record(z.string(), z.unknown());
const ResultSchema = CheckpointSchema.extend({ metrics: Metrics.optional() });

const TrainingSchema = z.object({
  /** Of the command, the limit on tokens, the models and the rows. */
  input_digest: z.string(),
  seconds: z.number(),
  /** Null if the command wrote no result, and so left the model as it was. */
  trained: CheckpointSchema.nullable(),
  metrics: Metrics,
});

export type Training = z.infer<typeof TrainingSchema>;

interface TrainingJob {
  round: number;
  phase: Phase;
  models: Models;
  /** The name of the file that holds `rows`. */
  dataset: string;
  rows: Row[];
}

export function roleIn(phase: Phase): Role {
  return phase === "generator" ? "generator" : "answerer";
}

/** The command line is the user's own and goes to the shell as it is. All else reaches it in `env`. */
async function runCommand(command: string, env: NodeJS.ProcessEnv): Promise<void> {
  // A group of its own lets us end the shell's children too. Its output must not mix with our results.
  const detached = process.platform !== "win32";
  const child = spawn(command, {
    shell: true,
    detached,
    env: { ...process.env, ...env },
    stdio: ["ignore", 2, 2],
  });
  const end = (): void => void (child.pid && process.kill(detached ? -child.pid : child.pid));
  process.once("exit", end);
  const [code, signal] = await once(child, "exit").finally(() => process.off("exit", end));
  if (code !== 0) throw new Error(`--train-command ended with ${signal ?? `exit code ${code}`}`);
}

function variablesOf(
  players: NonNullable<RunOptions["players"]>,
  { round, phase, models }: TrainingJob,
): NodeJS.ProcessEnv {
  const role = roleIn(phase);
  const urlOf = (of: Role): string =>
    (models[of].base_url ?? players[of].base_url).replace(/(\/chat\/completions)?\/*$/, "");
  return {
    SELFPLAY_ROUND: String(round),
    SELFPLAY_PHASE: phase,
    SELFPLAY_ROLE: role,
    SELFPLAY_MODEL: models[role].model,
    SELFPLAY_BASE_URL: urlOf(role),
    SELFPLAY_MAX_TOKENS: String(players[role].max_tokens),
    SELFPLAY_JUDGE_MODEL: models.answerer.model,
    SELFPLAY_JUDGE_BASE_URL: urlOf("answerer"),
    SELFPLAY_JUDGE_API_KEY: players.answerer.api_key,
    SELFPLAY_JUDGE_PROMPT: BLIND_JUDGE_PROMPT,
  };
}

/** Runs the command, if there is one, unless an interrupted round already did with the same input. */
export async function train({ given, folder, log }: Run, job: TrainingJob): Promise<Training | undefined> {
  const { train_command: command, players, gym } = given;
  if (!command || !players) return undefined;
  const { round, phase, models, dataset, rows } = job;
  const stem = `${roundFolder(round)}/${phase}`;
  const record = `${stem}_training.json`;
  const result = `${stem}_result.json`;
  const output = `${stem}_model`;
  const input_digest = digest([command, players[roleIn(phase)].max_tokens, models, rows]);
  const earlier = await folder.read(record, TrainingSchema);
  if (earlier?.input_digest === input_digest) {
    log(`Round ${round}: the ${phase} phase is already trained`);
    return earlier;
  }

  log(`Round ${round}: training the ${phase} phase on ${rows.length} rows`);
  await Promise.all([folder.remove(record), folder.remove(result)]);
  await mkdir(folder.path(output), { recursive: true });
  const startedAt = Date.now();
  await runCommand(command, {
    ...variablesOf(players, job),
    ...(gym && { EDGE_GYM_URL: gym.url, EDGE_GYM_KEY: gym.key }),
    SELFPLAY_DATASET: folder.path(dataset),
    SELFPLAY_OUTPUT: folder.path(output),
    SELFPLAY_RESULT: folder.path(result),
  });
  const seconds = (Date.now() - startedAt) / 1000;

  const before = models[roleIn(phase)];
  const written = await folder.read(result, ResultSchema);
  const trained = written ? { model: written.model, base_url: written.base_url ?? before.base_url } : null;
  if (trained && isSameCheckpoint(trained, before)) {
    throw new Error(
      `${folder.path(result)} names the model it started from. New weights need a new name or base_url, since resuming and the evaluation ask for the old ones`,
    );
  }
  if (!trained) log(`The command wrote nothing to SELFPLAY_RESULT, so ${before.model} stays as it was`);
  const training = { input_digest, seconds, trained, metrics: written?.metrics ?? {} };
  await folder.write(record, training);
  return training;
}
