import type { Environment } from "../../core/environment.ts";
import { invalid, locating } from "../../core/errors.ts";
import type { JsonObject } from "../../core/json.ts";
import { type LevelOption, MIN_LEVEL } from "../../core/levels.ts";
import {
  checkHasLevels,
  checkTask,
  levelOf,
  MAX_FIRST_SEED,
  type Reset,
  readReset,
  takesChat,
  taskAtIndex,
} from "../../core/reset.ts";
import type { RunRequest } from "../../core/wire.ts";
import { findBank } from "../bank/lookup.ts";
import { environmentOf, type Gym } from "../bindings.ts";
import type { BankEntry } from "../catalogue/api.ts";
import { randomHex } from "../random.ts";
import { type ItemSettings, requestLike } from "./like.ts";
import { RUN_FORMATS } from "./schema.ts";

const DEFAULT_SEALED_EPISODES = 100;
const SECRET_BYTES = 32;
const SINGLE_EPISODE_OPTIONS = [
  "item",
  "item_id",
  "index",
  "episode_id",
  "resume",
  "request_id",
  "run_id",
] as const;

/** What is fixed when a run is made. */
export interface RunSettings extends ItemSettings {
  format: number;
  env_version: number;
  revision: number;
  name: string | null;
  model: string | null;
  system?: string;
  sampling?: JsonObject;
  locked?: boolean;
  /** The version that `reset.bank` meant when the run was made. */
  bank?: BankEntry;
  /** Set if the run is made from the episodes of the run `of`, up to the number `last`. */
  regrade?: { of: string; last: number; endpoints: Record<string, string> };
  /** Made by release 0.1.0, in which a keyed reset claims a host of its own. Its retries must go there too. */
  claims_hosts?: true;
  created_at: number;
  /** The digest of the request that made the run, to tell a retry from a reused request id. */
  digest: string;
}

function checkTasks(
  env: Environment,
  tasks: string[],
  { task_id, level, rules = "strict" }: Omit<Reset, "own" | "ignored">,
): void {
  if (task_id !== undefined) throw invalid(["tasks"], "Give tasks or reset.task_id, not both");
  for (const [index, task] of tasks.entries()) {
    locating(["tasks", index], () => {
      checkTask(env, task);
      if (level !== undefined) levelOf(env, task, rules, MIN_LEVEL);
    });
  }
}

export async function settingsFor(gym: Gym, asked: RunRequest, digest: string): Promise<RunSettings> {
  const { request, secret } = asked.like
    ? await requestLike(gym.bindings, asked, asked.like)
    : { request: asked, secret: randomHex(SECRET_BYTES) };
  const env = environmentOf(gym, request.env);
  const sealed = request.sealed ?? false;
  const { own, ignored, ...options } = locating(["reset"], () => readReset(env, request.reset ?? {}));
  const refuse = (key: string, why: string): never => {
    throw invalid(["reset", key], why);
  };
  if (ignored.includes("level")) locating(["reset"], () => checkHasLevels(env, options.bank));
  for (const key of ignored) refuse(key, `${env.id} has no such reset option`);
  for (const key of SINGLE_EPISODE_OPTIONS)
    if (key in options) refuse(key, "It belongs to one episode's reset");
  if (typeof options.seed === "string" || (options.seed ?? 0) > MAX_FIRST_SEED) {
    refuse("seed", "A run's seed is the first of consecutive whole numbers, at most 2^52");
  }
  if (sealed && options.seed !== undefined) refuse("seed", "A sealed run draws its own seeds");
  if (sealed && options.task_id === "auto") refuse("task_id", "A sealed run cannot follow a curriculum");
  if (sealed && options.level === "auto")
    refuse(
      "level",
      'A sealed run is ranked by its score, which "auto" holds near a half; give a range such as "1-10"',
    );
  if (request.tasks) checkTasks(env, request.tasks, options);
  if (options.level !== undefined) {
    const task_id =
      (options.task_id === "auto" ? undefined : options.task_id) ?? taskAtIndex(env, 0, options.level);
    locating(["reset"], () => levelOf(env, task_id, options.rules ?? "strict", MIN_LEVEL));
  }

  const bank = options.bank === undefined ? undefined : await findBank(gym.bindings, env.id, options.bank);
  const ofTask = env.tasks.find(({ task_id }) => task_id === options.task_id)?.episodes;
  const episodes = request.episodes ?? ofTask ?? (sealed ? (bank?.count ?? DEFAULT_SEALED_EPISODES) : null);
  if (sealed && bank && episodes !== null && episodes > bank.count) {
    throw invalid(["episodes"], `A sealed run plays each item once, and the bank has ${bank.count}`);
  }
  if (request.epochs && episodes === null)
    throw invalid(["episodes"], "With epochs, give the number of items", "missing");
  return {
    format: RUN_FORMATS.current,
    env: env.id,
    env_version: env.version,
    revision: env.revision,
    name: request.name ?? null,
    model: request.model ?? null,
    system: request.system ?? undefined,
    sampling: request.sampling ?? undefined,
    sealed,
    locked: request.locked ?? false,
    episodes: episodes && episodes * (request.epochs ?? 1),
    epochs: request.epochs ?? undefined,
    tasks: request.tasks ?? undefined,
    reset: {
      ...(sealed && { split: "test", rules: "strict" }),
      ...own,
      ...options,
      ...(bank && { bank: `${bank.name}@${bank.version}` }),
    },
    bank,
    secret,
    created_at: Date.now(),
    digest,
  };
}

/** What two sealed runs must share to be ranked together. */
export function comparedSettings(
  gym: Gym,
  { env, env_version, revision, episodes, epochs, tasks, reset, regrade }: RunSettings,
): JsonObject {
  const { tags: _tags, prompt: _prompt, on_invalid, ...compared } = reset;
  const known = gym.environments.get(env);
  if (!known || takesChat(known)) delete compared.chat;
  const task_id =
    !known || known.defaultTask ? undefined : taskAtIndex(known, 0, reset.level as LevelOption | undefined);
  // With `epochs`, even 1, an environment's history and curriculum stay at their start.
  const epochsMatter = epochs !== 1 || known?.history || known?.statistics?.plan;
  const otherJudges = Object.entries(regrade?.endpoints ?? {}).filter(
    ([asked, answering]) => asked !== answering,
  );
  return {
    env_version,
    revision,
    episodes,
    ...(epochs && epochsMatter && { epochs }),
    ...(tasks ? { tasks } : { task_id }),
    ...compared,
    ...(on_invalid === "score" && { on_invalid }),
    ...(otherJudges.length > 0 && { endpoints: Object.fromEntries(otherJudges) }),
  };
}
