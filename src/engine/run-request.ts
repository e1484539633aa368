import { invalid } from "../core/errors.ts";
import type { JsonObject } from "../core/json.ts";
import { fieldsInJsonSchema } from "../core/json-schema.ts";
import { ORACLE } from "../core/play.ts";
import type { RunRequest, SuiteEntry } from "../core/wire.ts";
import { type PlayerSettings, promptOptions } from "./player.ts";

const DEFAULT_ITEMS = 100;

/** What is known of a suite's entry, from the environment and its bank. */
export interface EntryFacts {
  policies: readonly string[];
  actionSchema: JsonObject;
  tasks: readonly { task_id: string; episodes?: number }[];
  bank?: { name: string; version: number; count: number };
}

export interface SuiteOptions {
  name?: string | null;
  sealed?: boolean | null;
  epochs?: number | null;
}

/** Refuses a player that cannot play this environment, before any episode is begun. */
export function checkPlayer(
  { policy, samples, tools }: PlayerSettings,
  env: string,
  { policies, actionSchema }: EntryFacts,
  sealed: boolean,
): void {
  if (policy !== undefined && !policies.includes(policy))
    throw invalid(["policy"], `Unknown policy "${policy}"; ${env} has ${policies.join(", ")}`);
  if (sealed && policy === ORACLE)
    throw invalid(["policy"], "The oracle sees the truth, so it cannot play a sealed run");
  if (samples === 1) return;
  if (tools) throw invalid(["samples"], "Several samples are sent as text, so they do not go with tools");
  if (!fieldsInJsonSchema(actionSchema).includes("samples"))
    throw invalid(["samples"], `${env} takes one reply for each step; its action has no field "samples"`);
}

/** The run in which a player plays one entry of a suite. */
export function runRequestFor(
  entry: SuiteEntry,
  player: PlayerSettings,
  { name, sealed, epochs }: SuiteOptions,
  { tasks, bank }: EntryFacts,
): RunRequest {
  const { env, reset, episodes } = entry;
  const task = tasks.find(({ task_id }) => task_id === reset?.task_id);
  const { system, sampling, samples } = player;
  return {
    env,
    name,
    model: player.name,
    system,
    sampling: samples > 1 ? { ...sampling, n: samples } : sampling,
    sealed,
    locked: true,
    episodes: episodes ?? task?.episodes ?? bank?.count ?? DEFAULT_ITEMS,
    epochs: epochs ?? 1,
    tasks: entry.tasks,
    reset: {
      split: "test",
      rules: "strict",
      ...(!sealed && { seed: 0 }),
      ...reset,
      ...(bank && { bank: `${bank.name}@${bank.version}` }),
      ...promptOptions(player.tools),
    },
  };
}
