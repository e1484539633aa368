import { readFile } from "node:fs/promises";
import { parse } from "smol-toml";
import type { EnvironmentInfo, GymClient, SuiteEntry } from "../../client/index.ts";
import { validate } from "../../core/errors.ts";
import { standardTasks } from "../../core/levels.ts";
import { EvaluationRequest } from "../../core/wire/evaluations.ts";
import { type ResetFlags, resetOptionsOf } from "../flags.ts";
import { type ModelFlags, samplingOf } from "../model.ts";
import { messageOf } from "../terminal.ts";

/** The flags that say what to evaluate. */
export interface SuiteFlags extends ResetFlags, ModelFlags {
  suite?: string;
  policy?: string;
  tools?: boolean;
  samples?: number;
  episodes?: number;
  epochs?: number;
  task?: string[];
  sealed?: boolean;
  name?: string;
  like?: string;
  concurrency?: number;
  budgetTokens?: number;
  budgetUsd?: number;
}

/** PowerShell writes UTF-16, and Notepad may put a mark before UTF-8. */
function decoded(bytes: Buffer): string {
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}

/** A suite's file is the body of `POST /evaluations`, written as TOML. */
async function readSuite(file: string): Promise<EvaluationRequest> {
  try {
    const table = parse(decoded(await readFile(file)));
    return validate(EvaluationRequest, JSON.parse(JSON.stringify(table)));
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`);
  }
}

function tasksOf(env: EnvironmentInfo, hasLevel: boolean, named: string[]): string[] {
  const known = env.tasks.map(({ task_id }) => task_id);
  const playable =
    hasLevel && env.tasks.some(({ levels }) => levels)
      ? env.tasks.filter(({ levels }) => levels)
      : standardTasks(env.tasks);
  const all = playable.map(({ task_id }) => task_id);
  const tasks = named.flatMap((name) => (name === "all" && !known.includes(name) ? all : [name]));
  const unknown = tasks.find((task) => !known.includes(task));
  if (unknown !== undefined) throw new Error(`Unknown task "${unknown}"; ${env.id} has ${known.join(", ")}`);
  return [...new Set(tasks)];
}

export function withoutUndefined<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Partial<Fields>;
}

function unlessEmpty<Fields extends object>(fields: Fields): Fields | undefined {
  return Object.keys(fields).length > 0 ? fields : undefined;
}

/** An entry with the flags applied, and "all" expanded to task ids. */
export async function entryWithFlags(
  client: GymClient,
  entry: SuiteEntry,
  flags: SuiteFlags,
): Promise<SuiteEntry> {
  const reset = { ...entry.reset, ...resetOptionsOf(flags) };
  const named = flags.task ?? entry.tasks;
  const tasks = named ? tasksOf(await client.environment(entry.env), reset.level !== undefined, named) : [];
  if (flags.sealed && tasks.length > 1) throw new Error("A sealed run has one task; name one with --task");
  if (named) reset.task_id = tasks.length === 1 ? tasks[0] : undefined;
  return {
    env: entry.env,
    episodes: flags.episodes ?? entry.episodes,
    tasks: tasks.length > 1 ? tasks : undefined,
    reset: unlessEmpty(withoutUndefined(reset)),
  };
}

/** What the command asks for: its file, if it names one, overridden by its flags. */
export async function requestOf(target: string | undefined, flags: SuiteFlags): Promise<EvaluationRequest> {
  if (target !== undefined && flags.suite !== undefined)
    throw new Error("Give an environment or --suite, not both");
  const file = flags.suite ?? (/\.toml$/i.test(target ?? "") ? target : undefined);
  const base =
    file === undefined ? { suite: target === undefined ? null : [{ env: target }] } : await readSuite(file);
  const { model, policy, name, epochs, sealed, tools, system, samples, concurrency, like } = flags;
  const request: EvaluationRequest = {
    ...base,
    ...((model ?? policy) !== undefined && { model, policy }),
    ...withoutUndefined({ name, epochs, sealed, tools, system, samples, concurrency, like }),
  };
  request.sampling = unlessEmpty({ ...request.sampling, ...samplingOf(flags) });
  request.budget = unlessEmpty({
    ...request.budget,
    ...withoutUndefined({ tokens: flags.budgetTokens, usd: flags.budgetUsd }),
  });
  if (request.model && request.policy) throw new Error("Give --policy or --model, not both");
  if (request.policy && samples) throw new Error("--samples needs a model");
  // A file's settings for a model are left aside when a policy plays it as a baseline.
  return request.policy ? { ...request, system: null, sampling: null, samples: null } : request;
}
